import * as vscode from "vscode";
import type { ServerState } from "../lsp/server";
import type { Questions } from "./questions";
import { counted } from "./text";

/** Shows the number of open findings. The item is hidden if there is no report and no source to scan with. */
export class StatusBar implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left);
  private state: ServerState = "loading";

  constructor(private readonly questions: Questions) {
    this.item.name = "Fixwright";
    questions.onDidChange(() => {
      this.draw();
    });
  }

  update(state: ServerState): void {
    this.state = state;
    this.draw();
  }

  dispose(): void {
    this.item.dispose();
  }

  private draw(): void {
    const { state } = this;
    if (state === "stopped") {
      this.show("$(warning) Fixwright", "The server is not running. Click for the log.", "fixwright.ui.showLog");
    } else if (this.questions.mayBeHidden) {
      this.show("$(question) Fixwright is waiting for your answer", "Show the question", "notifications.showList");
    } else if (state === "unscanned") {
      this.show("$(search) Scan with Fixwright", "Run the linters that fixwright.toml names", "fixwright.ui.scan");
    } else if (typeof state === "string") {
      this.item.hide();
    } else {
      const { open, stale, fixed, dismissed, reports } = state;
      const pending = open + stale;
      this.show(
        pending > 0 ? `$(tools) ${counted(pending, "finding")}` : "$(pass) No open findings",
        `Fixwright: ${open} open, ${stale} stale, ${fixed} fixed, ${dismissed} dismissed, in ${counted(reports, "report")}`,
        "fixwright.findings.focus",
      );
    }
  }

  private show(text: string, tooltip: string, command: string): void {
    Object.assign(this.item, { text, tooltip, command });
    this.item.show();
  }
}
