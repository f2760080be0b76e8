// What a repository's config files say about its use of Fixwright.
import { existsSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import type { Workspace } from "./protocol";

function configFiles({ root }: Workspace): string[] {
  const folder = vscode.Uri.parse(root).fsPath;
  return ["fixwright.toml", "fixwright.local.toml"].map((name) => join(folder, name)).filter(existsSync);
}

export function isInUse(workspace: Workspace): boolean {
  return workspace.reports.length > 0 || configFiles(workspace).length > 0;
}
