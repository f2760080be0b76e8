// Answers the server's `fixwright/inspect` and `fixwright/save` requests. Neither moves the focus or changes a tab,
// because the user may be typing.
import * as vscode from "vscode";
import type { Inspection } from "../protocol";

function findOpenDocument(uri: string): vscode.TextDocument | undefined {
  const wanted = vscode.Uri.parse(uri).toString();
  return vscode.workspace.textDocuments.find((document) => document.uri.toString() === wanted);
}

/** The active tab stays active while the focus is in the terminal or in a view. */
function isInActiveTab(document: vscode.TextDocument): boolean {
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  if (input instanceof vscode.TabInputTextDiff) return input.modified.toString() === document.uri.toString();
  return input instanceof vscode.TabInputText && input.uri.toString() === document.uri.toString();
}

/** A document in the background cannot be saved without formatters, but VS Code reloads it if its file changes. */
export function inspect({ uri }: { uri: string }): Inspection | null {
  const document = findOpenDocument(uri);
  return document ? { dirty: document.isDirty, text: document.getText(), prefersDisk: !isInActiveTab(document) } : null;
}

/** Replaces the text of a document's file, unless the file differs from the document or is not UTF-8. */
async function replaceOnDisk(document: vscode.TextDocument, text: string): Promise<void> {
  const onDisk = Buffer.from(await vscode.workspace.fs.readFile(document.uri)).toString();
  const byteOrderMark = onDisk.startsWith("\uFEFF") ? "\uFEFF" : "";
  if (document.isDirty || onDisk !== byteOrderMark + document.getText()) return;
  await vscode.workspace.fs.writeFile(document.uri, Buffer.from(byteOrderMark + text));
}

/**
 * Saves a background document that had unsaved typing before its fix. `document.save()` runs the formatters. If they
 * change the text, the earlier text is written to the file, and VS Code reloads it.
 * If the user has come to the document in the meantime, a change may be their typing, and all changes stay.
 */
async function saveInBackground(document: vscode.TextDocument): Promise<void> {
  const text = document.getText();
  const isInUse = () => vscode.window.activeTextEditor?.document === document;
  let wasInUse = isInUse();
  const listener = vscode.window.onDidChangeActiveTextEditor(() => {
    wasInUse ||= isInUse();
  });
  try {
    const saved = await document.save();
    if (saved && !wasInUse && document.getText() !== text) await replaceOnDisk(document, text);
  } finally {
    listener.dispose();
  }
}

/**
 * Saves a document without formatters, which would make the file differ from the commit. The only command that skips
 * them works on the active tab.
 */
export async function save({ uri }: { uri: string }): Promise<{ saved: boolean }> {
  const document = findOpenDocument(uri);
  if (!document?.isDirty) return { saved: document !== undefined };

  // The user may type on at once, so the document can be dirty again although it was saved.
  let saves = 0;
  const listener = vscode.workspace.onDidSaveTextDocument((each) => {
    if (each === document) saves += 1;
  });
  try {
    if (isInActiveTab(document)) await vscode.commands.executeCommand("workbench.action.files.saveWithoutFormatting");
    else await saveInBackground(document);
  } finally {
    listener.dispose();
  }
  return { saved: saves > 0 || !findOpenDocument(uri)?.isDirty };
}
