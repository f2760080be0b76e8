// The server's code actions, with what only the editor can add to them.
import * as vscode from "vscode";
import type { Server } from "../lsp/server";
import { commitsFixes } from "../settings";
import { withoutIcons } from "../ui/text";
import { askForReason } from "./dismissal";

interface Argument {
  option?: string;
  reason?: string;
  undo?: boolean;
}

export async function runQuickFix(server: Server, command: string, argument: Argument): Promise<boolean> {
  if (command === "fixwright.dismiss" && !argument.undo && argument.reason === undefined) {
    const reason = await askForReason("this finding");
    return reason !== undefined && server.execute(command, { ...argument, reason });
  }
  // The user's own fix is in the file already: to commit it is all there is to do.
  const edits = command.startsWith("fixwright.apply") && argument.option !== "manual";
  return server.execute(command, edits ? { commit: commitsFixes(), ...argument } : argument);
}

async function fixesAt({ document, selection }: vscode.TextEditor) {
  const actions = await vscode.commands.executeCommand<vscode.CodeAction[]>(
    "vscode.executeCodeActionProvider",
    document.uri,
    selection,
    "quickfix.fixwright",
  );
  return actions.flatMap(({ title, command }) => {
    const argument = command?.arguments?.[0] as Argument | undefined;
    const isFix = command?.command === "fixwright.apply" && argument?.option !== "manual";
    return isFix ? [{ label: withoutIcons(title), argument }] : [];
  });
}

export async function applyAtCursorWithoutCommit(server: Server): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  const fixes = editor ? await fixesAt(editor) : [];
  if (fixes.length === 0) {
    void vscode.window.showInformationMessage("There is no fix at the cursor. Put it on a finding's squiggle.");
    return;
  }
  const fix = await vscode.window.showQuickPick(fixes, { placeHolder: "Which fix should be applied, with no commit?" });
  if (fix) await server.execute("fixwright.apply", { ...fix.argument, commit: false });
}
