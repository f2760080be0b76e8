import type * as vscode from "vscode";

/** Remembers, for each repository root, the revision whose findings are hidden, so that a restart keeps the choice. */
export class NewSinceMemory {
  constructor(private readonly workspaceState: vscode.Memento) {}

  get revisions(): Record<string, string | undefined> {
    return this.workspaceState.get("newSince", {});
  }

  /** Takes the argument of a `fixwright.setNewSince` command that has succeeded. */
  async remember({ root, rev }: { root?: string; rev?: string }): Promise<void> {
    if (root) await this.workspaceState.update("newSince", { ...this.revisions, [root]: rev });
  }
}
