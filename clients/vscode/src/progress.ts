import * as vscode from "vscode";
import type { WorkDoneProgressBegin, WorkDoneProgressEnd, WorkDoneProgressReport } from "vscode-languageclient/node";
import { withoutLinks } from "./wording";

/** Most fixes are done by then, and a notification would only flicker. */
const quietMilliseconds = 800;

/** A notification with a Cancel button, which the language client's own status bar progress lacks. */
export class CommandProgress {
  private readonly source = new vscode.CancellationTokenSource();
  private timer: NodeJS.Timeout | undefined;
  private bar: vscode.Progress<{ message?: string; increment?: number }> | undefined;
  private close: (() => void) | undefined;
  private latest: WorkDoneProgressReport = { kind: "report" };
  private shownPercentage = 0;

  readonly cancellation = this.source.token;

  update(step: WorkDoneProgressBegin | WorkDoneProgressReport | WorkDoneProgressEnd): void {
    if (step.kind === "begin") {
      this.timer = setTimeout(() => {
        this.open(step.title);
      }, quietMilliseconds);
    } else if (step.kind === "report") {
      this.latest = step;
      this.draw();
    } else {
      this.end();
    }
  }

  end(): void {
    clearTimeout(this.timer);
    this.close?.();
  }

  private open(title: string): void {
    const options = { title, location: vscode.ProgressLocation.Notification, cancellable: true };
    void vscode.window.withProgress(options, (bar, cancelled) => {
      this.bar = bar;
      this.draw();
      cancelled.onCancellationRequested(() => {
        this.source.cancel();
      });
      return new Promise<void>((resolve) => (this.close = resolve));
    });
  }

  private draw(): void {
    if (!this.bar) return;
    const increment = Math.max(0, (this.latest.percentage ?? 0) - this.shownPercentage);
    this.shownPercentage += increment;
    this.bar.report({ message: withoutLinks(this.latest.message ?? ""), increment: increment || undefined });
  }
}
