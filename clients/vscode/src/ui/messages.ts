import * as vscode from "vscode";
import { MessageType } from "vscode-languageclient/node";
import type { Server } from "../lsp/server";
import type { Notice } from "../protocol";
import { toast } from "./toast";

/** Says how a command ended. */
export async function showNotice({ type, message, undo, log }: Notice, server: Server): Promise<void> {
  const buttons = new Map<string, () => Thenable<unknown>>();
  if (undo) buttons.set("Undo", () => server.execute("fixwright.undo", undo));
  if (log) buttons.set("Show Output", () => vscode.window.showTextDocument(vscode.Uri.parse(log)));
  // A toast with no button shows only its first line. A warning names one failure, and the log has them all.
  else if (!undo || type !== MessageType.Info)
    buttons.set("Show Log", () => vscode.commands.executeCommand("fixwright.ui.showLog"));
  const pressed = await toast(type, message, [...buttons.keys()]);
  if (pressed) await buttons.get(pressed)?.();
}
