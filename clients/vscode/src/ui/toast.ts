import * as vscode from "vscode";
import { MessageType } from "vscode-languageclient/node";
import { withoutLinks } from "./text";

/** Shows a pop-up notification. Resolves to the button that was pressed, if any. */
export function toast(type: MessageType, message: string, buttons: string[]): Thenable<string | undefined> {
  // A toast does not show line breaks, so the lines are joined with a visible separator.
  const text = withoutLinks(message.trim().replace(/\s*\n\s*/g, " · "));
  if (type === MessageType.Error) return vscode.window.showErrorMessage(text, ...buttons);
  if (type === MessageType.Warning) return vscode.window.showWarningMessage(text, ...buttons);
  return vscode.window.showInformationMessage(text, ...buttons);
}
