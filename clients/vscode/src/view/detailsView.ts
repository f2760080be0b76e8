import * as vscode from "vscode";
import { detailsPage, linkedCommands } from "./detailsPage";
import type { FindingsView } from "./findingsView";
import type { FindingNode, OptionNode } from "./tree";

/** The Details pane below the findings. It shows the selected finding, and updates when that finding changes. */
export class DetailsView implements vscode.WebviewViewProvider, vscode.Disposable {
  private webview: vscode.Webview | undefined;
  private shownNode: FindingNode | OptionNode | undefined;
  private readonly registrations: vscode.Disposable;

  constructor(private readonly findings: FindingsView) {
    this.registrations = vscode.Disposable.from(
      vscode.window.registerWebviewViewProvider("fixwright.details", this),
      findings.onDidChangeSelection(({ selection: [first] }) => {
        if (!first || first.kind === "group") return;
        this.shownNode = first;
        this.draw();
      }),
      findings.onDidChangeTreeData(() => {
        this.draw();
      }),
    );
  }

  async show(node: FindingNode | OptionNode): Promise<void> {
    this.shownNode = node;
    this.draw();
    await vscode.commands.executeCommand("fixwright.details.focus", { preserveFocus: true });
  }

  resolveWebviewView(view: vscode.WebviewView): void {
    this.webview = view.webview;
    this.webview.options = { enableCommandUris: linkedCommands, localResourceRoots: [] };
    view.onDidDispose(() => {
      this.webview = undefined;
    });
    this.draw();
  }

  dispose(): void {
    this.registrations.dispose();
  }

  private draw(): void {
    if (this.webview) this.webview.html = detailsPage(this.shownNode && this.findings.current(this.shownNode));
  }
}
