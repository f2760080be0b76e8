import * as vscode from "vscode";
import { type MessageActionItem, MessageType, type ShowMessageRequestParams } from "vscode-languageclient/node";
import type { Notice } from "./protocol";
import type { Server } from "./server";
import { withoutLinks } from "./wording";

function toast(type: MessageType, message: string, buttons: string[]): Thenable<string | undefined> {
  const text = withoutLinks(message);
  if (type === MessageType.Error) return vscode.window.showErrorMessage(text, ...buttons);
  if (type === MessageType.Warning) return vscode.window.showWarningMessage(text, ...buttons);
  return vscode.window.showInformationMessage(text, ...buttons);
}

/** Says how a command ended. */
export async function showNotice({ type, message, undo, log }: Notice, server: Server): Promise<void> {
  const pressed = await toast(type, message, [...(undo ? ["Undo"] : []), ...(log ? ["Show Output"] : [])]);
  if (undo && pressed === "Undo") await server.execute("fixwright.undo", undo);
  if (log && pressed === "Show Output") await vscode.window.showTextDocument(vscode.Uri.parse(log));
}

/**
 * Consent to run commands comes as a warning, and gets a dialog, since a toast would run its lines together. Other
 * questions must leave the editor free: the user may be reading a diff.
 */
export async function ask(question: ShowMessageRequestParams): Promise<MessageActionItem | null> {
  const { type, message, actions = [] } = question;
  if (type === MessageType.Warning) {
    const [heading = "", ...lines] = message.split("\n");
    const buttons = actions.map(({ title }, index) => ({ title, isCloseAffordance: index === actions.length - 1 }));
    const pressed = await vscode.window.showWarningMessage(
      heading,
      { modal: true, detail: lines.join("\n") },
      ...buttons,
    );
    return pressed ? { title: pressed.title } : null;
  }
  const titles = actions.map(({ title }) => title);
  const title = await toast(type, message, titles);
  return title === undefined ? null : { title };
}
