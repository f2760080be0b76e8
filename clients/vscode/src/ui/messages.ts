import * as vscode from "vscode";
import { MessageType } from "vscode-languageclient/node";
import type { Server } from "../lsp/server";
import type { Notice } from "../protocol";
import { toast } from "./toast";

/** Shows the outcome of a command, with buttons to undo it or to read its output. */
export async function showNotice({ type, message, undo, log }: Notice, server: Server): Promise<void> {
  const buttons = new Map<string, () => Thenable<unknown>>();
  if (undo) buttons.set("Undo", () => server.execute("fixwright.undo", undo));
  if (log) {
    buttons.set("Show Output", () => vscode.window.showTextDocument(vscode.Uri.parse(log)));
  } else if (!undo || type !== MessageType.Info) {
    // A toast with no button shows only its first line. Also, a warning names only one failure, and the log has all.
    buttons.set("Show Log", () => vscode.commands.executeCommand("fixwright.ui.showLog"));
  }
  const pressed = await toast(type, message, [...buttons.keys()]);
  if (pressed) await buttons.get(pressed)?.();
}
