// Runs the server's code actions, and adds what only the editor knows: the `commit` setting and a dismissal's reason.
import * as vscode from "vscode";
import type { Server } from "../lsp/server";
import { commitsFixes } from "../settings";
import { withoutIcons } from "../ui/text";
import { askForReason } from "./dismissal";

interface QuickFixArgument {
  option?: string;
  reason?: string;
  undo?: boolean;
}

export async function runQuickFix(server: Server, command: string, argument: QuickFixArgument): Promise<boolean> {
  if (command === "fixwright.dismiss" && !argument.undo && argument.reason === undefined) {
    const reason = await askForReason("this finding");
    return reason !== undefined && server.execute(command, { ...argument, reason });
  }
  // A manual fix is already in the file and only needs committing, so the `commit` setting does not apply to it.
  const editsFiles = command.startsWith("fixwright.apply") && argument.option !== "manual";
  return server.execute(command, editsFiles ? { commit: commitsFixes(), ...argument } : argument);
}

async function fixesAt({ document, selection }: vscode.TextEditor) {
  const actions = await vscode.commands.executeCommand<vscode.CodeAction[]>(
    "vscode.executeCodeActionProvider",
    document.uri,
    selection,
    "quickfix.fixwright",
  );
  return actions.flatMap(({ title, command }) => {
    const argument = command?.arguments?.[0] as QuickFixArgument | undefined;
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
