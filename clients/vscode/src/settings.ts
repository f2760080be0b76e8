import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import * as vscode from "vscode";

/**
 * Reads a setting from the user's own settings only. Workspace settings come from the repository, which must not choose
 * the server program or declare itself trusted.
 */
function userSetting<T>(name: string, fallback: T): T {
  return vscode.workspace.getConfiguration("fixwright").inspect<T>(name)?.globalValue ?? fallback;
}

export function bundledServer(extensionPath: string): string | undefined {
  const path = join(extensionPath, "bin", "fixwright");
  return existsSync(path) ? path : undefined;
}

export function serverPath(extensionPath: string): string {
  const chosen = userSetting<string>("serverPath", "").replace(/^~(?=\/)/, homedir());
  if (chosen.includes("/") && !isAbsolute(chosen)) {
    throw new Error("fixwright.serverPath must be an absolute path or a name on PATH");
  }
  return chosen || (bundledServer(extensionPath) ?? "fixwright");
}

export function commitsFixes(): boolean {
  return vscode.workspace.getConfiguration("fixwright").get("commit", true);
}

export function needsRestart(change: vscode.ConfigurationChangeEvent): boolean {
  return ["reports", "serverPath", "trusted"].some((name) => change.affectsConfiguration(`fixwright.${name}`));
}

export function initializationOptions(): { reports: string[]; trusted: boolean } {
  return {
    reports: vscode.workspace.getConfiguration("fixwright").get("reports", []),
    trusted: userSetting("trusted", false),
  };
}
