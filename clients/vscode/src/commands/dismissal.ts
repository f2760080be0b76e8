import * as vscode from "vscode";

/** Asks why a finding is dismissed. Returns undefined if the user cancels. An empty reason is allowed. */
export async function askForReason(subject: string): Promise<string | undefined> {
  const reason = await vscode.window.showInputBox({
    title: `Dismiss ${subject}`,
    prompt: "Why does it need no fix?",
    placeHolder: "Reason",
    ignoreFocusOut: true,
  });
  return reason?.trim();
}
