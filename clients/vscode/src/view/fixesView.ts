import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import type { Server } from "../lsp/server";
import type { PastFix } from "../protocol";
import { joined, shortCommit } from "../ui/text";

export interface FixNode {
  root: string;
  /** The name of the workspace folder. It is empty if there is only one. */
  folder: string;
  fix: PastFix;
}

/** The Fixes view: the fixes on this branch, newest first. They stay here after a scan has dropped their findings. */
export class FixesView implements vscode.TreeDataProvider<FixNode>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;

  private readonly view: vscode.TreeView<FixNode>;
  private nodes: FixNode[] = [];
  private outdated = true;
  private fetching = false;

  constructor(
    private readonly server: Server,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.view = vscode.window.createTreeView("fixwright.fixes", { treeDataProvider: this, canSelectMany: true });
    this.view.onDidChangeVisibility(() => {
      this.update();
    });
  }

  update(): void {
    this.outdated = true;
    void this.fetch();
  }

  getChildren(node?: FixNode): FixNode[] {
    return node ? [] : this.nodes;
  }

  getTreeItem(node: FixNode): vscode.TreeItem {
    const { subject, commit_hash: commit, finding_id: id, undone } = node.fix;
    // Fixes of one rule share their subject, and a narrow view cuts off the end of a row.
    const label = `${shortCommit(commit)} ${subject}`;
    const item = new vscode.TreeItem(label);
    item.description = joined(undone && "undone", id, node.folder);
    item.tooltip = `${label}\n${item.description}`;
    item.accessibilityInformation = { label: `Fix: ${label}, ${item.description}` };
    item.iconPath = undone
      ? new vscode.ThemeIcon("discard", new vscode.ThemeColor("disabledForeground"))
      : new vscode.ThemeIcon("git-commit");
    item.contextValue = undone ? "undone" : "standing";
    item.command = { command: "fixwright.ui.showPastFix", title: "Show Commit", arguments: [node] };
    return item;
  }

  dispose(): void {
    this.view.dispose();
    this.changed.dispose();
  }

  /** Two workspace folders may be in one repository, whose fixes are then listed once. */
  private async list(): Promise<FixNode[]> {
    const folders = vscode.workspace.workspaceFolders ?? [];
    const nodes = new Map<string, FixNode>();
    for (const { uri, name } of folders) {
      const root = uri.toString();
      const fixes = await this.server.history(root).catch((error: unknown) => {
        this.log.warn(`The fixes in ${name} could not be listed: ${String(error)}`);
        return [];
      });
      for (const fix of fixes) {
        nodes.set(`${fix.commit_hash} ${fix.finding_id}`, { root, folder: folders.length > 1 ? name : "", fix });
      }
    }
    return [...nodes.values()];
  }

  /** Fetches the fixes only while the view is visible, and only once for a burst of changes. */
  private async fetch(): Promise<void> {
    if (this.fetching) return;
    this.fetching = true;
    while (this.outdated && this.view.visible) {
      this.outdated = false;
      const nodes = await this.list();
      // VS Code loses a click that comes during a redraw, so the view is redrawn only if the fixes changed.
      if (isDeepStrictEqual(nodes, this.nodes)) continue;
      this.nodes = nodes;
      this.changed.fire(undefined);
    }
    this.fetching = false;
  }
}
