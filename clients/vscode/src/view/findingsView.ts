import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import type { Server, ServerState } from "../lsp/server";
import type { Workspace } from "../protocol";
import { counted, withoutLinks } from "../ui/text";
import { filtered } from "./filter";
import {
  childrenOf,
  countOf,
  defaultGrouping,
  type FindingNode,
  type Grouping,
  type OptionNode,
  topNodes,
  type TreeNode,
} from "./tree";
import { treeItem } from "./treeItems";

/** With more findings than this, groups start closed. */
const mostToExpand = 60;

/** A message hides the empty view's advice, so a folder that has not begun to use Fixwright gets none. */
function problemOf({ problem, configured, reports }: Workspace): string[] {
  return problem && (configured || reports.length > 0) ? [`Cannot commit: ${problem}`] : [];
}

export class FindingsView implements vscode.TreeDataProvider<TreeNode>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  readonly onDidChangeSelection: vscode.TreeView<TreeNode>["onDidChangeSelection"];

  private readonly view: vscode.TreeView<TreeNode>;
  private state: ServerState = "loading";
  private workspaces: Workspace[] = [];
  private filterText = "";
  /** What the filter leaves of `workspaces`. */
  private shown: Workspace[] = [];
  private outdated = false;
  private fetching = false;

  constructor(
    private readonly server: Server,
    private readonly memory: vscode.Memento,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.view = vscode.window.createTreeView("fixwright.findings", {
      treeDataProvider: this,
      showCollapseAll: true,
      canSelectMany: true,
    });
    this.onDidChangeSelection = this.view.onDidChangeSelection;
    this.view.onDidChangeVisibility(() => void this.fetch());
  }

  get visible(): boolean {
    return this.view.visible;
  }

  get filter(): string {
    return this.filterText;
  }

  filterBy(text: string): void {
    if (text.trim() === this.filterText) return;
    this.filterText = text.trim();
    void vscode.commands.executeCommand("setContext", "fixwright.filtered", this.filterText !== "");
    this.draw();
  }

  /** The node's finding as it is now, unless that is gone. */
  current({ id, root, by, finding: earlier }: FindingNode | OptionNode): FindingNode | undefined {
    const finding = this.workspaces.find((each) => each.root === root)?.findings.find((each) => each.id === earlier.id);
    return finding && { kind: "finding", id, root, by, finding };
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
    return node ? childrenOf(node) : topNodes(this.shown, this.grouping);
  }

  getTreeItem(node: TreeNode): vscode.TreeItem {
    const item = treeItem(node, countOf(this.shown) <= mostToExpand);
    // VS Code keeps a known row closed, which would hide what a filter found.
    item.id = `${node.id} ${this.filterText}`;
    return item;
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
      this.draw();
    }
    void vscode.commands.executeCommand("setContext", "fixwright.state", typeof state === "string" ? state : "loaded");
  }

  private draw(): void {
    this.shown = filtered(this.workspaces, this.filterText);
    const lines = this.workspaces.flatMap(problemOf);
    const total = countOf(this.workspaces);
    if (this.filterText && total > 0) {
      lines.push(`“${this.filterText}”: ${countOf(this.shown).toLocaleString("en")} of ${counted(total, "finding")}`);
    }
    this.view.message = withoutLinks(lines.join("\n")) || undefined;
    this.changed.fire(undefined);
  }
}
