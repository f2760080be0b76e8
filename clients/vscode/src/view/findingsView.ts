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
  repositoryName,
  rootNodes,
  type TreeNode,
} from "./tree";
import { treeItem } from "./treeItems";

/** With more findings than this, groups start collapsed. */
const maxFindingsToExpand = 60;

/**
 * Returns the line that says why fixes cannot be committed. Any message hides the empty view's welcome text, so a
 * workspace with no config and no report gets no line.
 */
function problemOf({ problem, configured, reports }: Workspace): string[] {
  return problem && (configured || reports.length > 0) ? [`Cannot commit: ${problem}`] : [];
}

/** The Findings view: fetches the server's findings, filters them, and shows them as a tree. */
export class FindingsView implements vscode.TreeDataProvider<TreeNode>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  readonly onDidChangeSelection: vscode.TreeView<TreeNode>["onDidChangeSelection"];

  private readonly view: vscode.TreeView<TreeNode>;
  private state: ServerState = "loading";
  private workspaces: Workspace[] = [];
  private filterText = "";
  /** The same workspaces, with only the findings that match the filter. */
  private shown: Workspace[] = [];
  private outdated = false;
  private fetching = false;

  constructor(
    private readonly server: Server,
    private readonly workspaceState: vscode.Memento,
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

  /** Returns the node with the latest data of its finding, or undefined if the finding no longer exists. */
  current({ id, root, by, finding: earlier }: FindingNode | OptionNode): FindingNode | undefined {
    const finding = this.workspaces.find((each) => each.root === root)?.findings.find((each) => each.id === earlier.id);
    return finding && { kind: "finding", id, root, by, finding };
  }

  get grouping(): Grouping {
    return this.workspaceState.get<Grouping>("grouping") ?? defaultGrouping(this.workspaces);
  }

  async groupBy(grouping: Grouping): Promise<void> {
    await this.workspaceState.update("grouping", grouping);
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
    return node ? childrenOf(node) : rootNodes(this.shown, this.grouping);
  }

  getTreeItem(node: TreeNode): vscode.TreeItem {
    const item = treeItem(node, countOf(this.shown) <= maxFindingsToExpand);
    // VS Code remembers collapsed rows by id, which would hide a filter's matches. So each filter gives new ids.
    item.id = `${node.id} ${this.filterText}`;
    return item;
  }

  dispose(): void {
    this.view.dispose();
    this.changed.dispose();
  }

  /**
   * Fetches the findings. The list can be large, so it is fetched only while the view is visible, and only once for a
   * burst of changes.
   */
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
    // VS Code loses a click that comes during a redraw, so the view is redrawn only if the findings changed.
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
    const switches = this.workspaces.flatMap((workspace) => {
      const place = this.workspaces.length > 1 ? ` in ${repositoryName(workspace)}` : "";
      return workspace.newSince ? `new since ${workspace.newSince}${place}` : [];
    });
    void vscode.commands.executeCommand("setContext", "fixwright.onlyNew", switches.length > 0);
    this.view.description = switches.join(", ") || undefined;
    if (this.filterText && total > 0) {
      lines.push(`“${this.filterText}”: ${countOf(this.shown).toLocaleString("en")} of ${counted(total, "finding")}`);
    }
    this.view.message = withoutLinks(lines.join("\n")) || undefined;
    this.changed.fire(undefined);
  }
}
