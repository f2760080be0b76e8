import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import type { Workspace } from "./protocol";
import { isInUse } from "./repository";
import type { Server, ServerState } from "./server";
import { childrenOf, defaultGrouping, type Grouping, topNodes, type TreeNode } from "./tree";
import { treeItem } from "./treeItems";
import { counted } from "./wording";

/** With more findings than this, groups start closed. */
const mostToExpand = 60;

/** A message hides the empty view's advice, so a folder that has not begun to use Fixwright gets none. */
function problemOf(workspace: Workspace): string[] {
  return workspace.problem && isInUse(workspace) ? [`Cannot commit: ${workspace.problem}`] : [];
}

export class FindingsView implements vscode.TreeDataProvider<TreeNode>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;

  private readonly view: vscode.TreeView<TreeNode>;
  private state: ServerState = "loading";
  private workspaces: Workspace[] = [];
  private outdated = false;
  private fetching = false;

  constructor(
    private readonly server: Server,
    private readonly memory: vscode.Memento,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.view = vscode.window.createTreeView("fixwright.findings", { treeDataProvider: this, showCollapseAll: true });
    this.view.onDidChangeVisibility(() => void this.fetch());
  }

  get grouping(): Grouping {
    return this.memory.get<Grouping>("grouping") ?? defaultGrouping(this.workspaces);
  }

  async groupBy(grouping: Grouping): Promise<void> {
    await this.memory.update("grouping", grouping);
    this.changed.fire(undefined);
  }

  update(state: ServerState): void {
    this.state = state;
    const value = typeof state === "string" ? 0 : state.open + state.stale;
    this.view.badge = { value, tooltip: counted(value, "open finding") };
    this.outdated = true;
    void this.fetch();
  }

  getChildren(node?: TreeNode): TreeNode[] {
    return node ? childrenOf(node) : topNodes(this.workspaces, this.grouping);
  }

  getTreeItem(node: TreeNode): vscode.TreeItem {
    const total = this.workspaces.reduce((sum, { findings }) => sum + findings.length, 0);
    return treeItem(node, total <= mostToExpand);
  }

  dispose(): void {
    this.view.dispose();
    this.changed.dispose();
  }

  /** The list can be large: it is fetched only while on show, and once for a burst of changes. */
  private async fetch(): Promise<void> {
    if (this.fetching) return;
    this.fetching = true;
    while (this.outdated && this.view.visible) {
      this.outdated = false;
      const { state } = this;
      try {
        this.show(state, state === "loading" ? [] : await this.server.findings());
      } catch (error) {
        this.log.error(`The findings could not be listed: ${String(error)}`);
      }
    }
    this.fetching = false;
  }

  private show(state: ServerState, workspaces: Workspace[]): void {
    // VS Code loses a click that comes during a redraw, so there is none without cause.
    if (!isDeepStrictEqual(workspaces, this.workspaces)) {
      this.workspaces = workspaces;
      this.changed.fire(undefined);
    }
    this.view.message = workspaces.flatMap(problemOf).join("\n") || undefined;
    void vscode.commands.executeCommand("setContext", "fixwright.state", typeof state === "string" ? state : "loaded");
  }
}
