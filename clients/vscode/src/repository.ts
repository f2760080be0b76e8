// What a repository's config files say about its use of Fixwright.
import { existsSync, readFileSync } from "node:fs";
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

export function hasSources(workspace: Workspace): boolean {
  return configFiles(workspace).some((file) => {
    try {
      return /^\s*\[\[\s*source\s*\]\]/m.test(readFileSync(file, "utf8"));
    } catch {
      return false; // The server tells of a config that cannot be read.
    }
  });
}
