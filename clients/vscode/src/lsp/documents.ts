// Answers the server's `fixwright/inspect` and `fixwright/save` requests.
import * as vscode from "vscode";

function findOpenDocument(uri: string): vscode.TextDocument | undefined {
  const wanted = vscode.Uri.parse(uri).toString();
  return vscode.workspace.textDocuments.find((document) => document.uri.toString() === wanted);
}

function columnOf(document: vscode.TextDocument): vscode.ViewColumn | undefined {
  const shows = ({ input }: vscode.Tab) =>
    input instanceof vscode.TabInputText && input.uri.toString() === document.uri.toString();
  return vscode.window.tabGroups.all.find((group) => group.tabs.some(shows))?.viewColumn;
}

export function inspect({ uri }: { uri: string }): { dirty: boolean; text: string } | null {
  const document = findOpenDocument(uri);
  return document ? { dirty: document.isDirty, text: document.getText() } : null;
}

/**
 * Saves a document without running formatters, which would make the file differ from the commit. `document.save()` runs
 * them. The only command that skips them works on the active editor, so the document is made active for a moment.
 */
export async function save({ uri }: { uri: string }): Promise<{ saved: boolean }> {
  const document = findOpenDocument(uri);
  if (!document?.isDirty) return { saved: document !== undefined };

  const previous = vscode.window.activeTextEditor;
  await vscode.window.showTextDocument(document, previous?.document === document ? undefined : columnOf(document));
  if (vscode.window.activeTextEditor?.document === document) {
    await vscode.commands.executeCommand("workbench.action.files.saveWithoutFormatting");
  }
  if (previous?.viewColumn !== undefined && previous.document !== document) {
    await vscode.window.showTextDocument(previous.document, previous.viewColumn);
  }
  return { saved: !findOpenDocument(uri)?.isDirty };
}
