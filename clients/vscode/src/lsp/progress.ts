import * as vscode from "vscode";
import type { WorkDoneProgressBegin, WorkDoneProgressEnd, WorkDoneProgressReport } from "vscode-languageclient/node";
import type { Questions } from "../ui/questions";
import { withoutLinks } from "../ui/text";

/** The notification opens after this delay. Most fixes finish sooner, and it would only flicker. */
const delayMilliseconds = 800;

/**
 * Shows a command's progress in a notification with a Cancel button. The language client's own progress, in the status
 * bar, has no such button.
 */
export class CommandProgress {
  private readonly source = new vscode.CancellationTokenSource();
  private timer: NodeJS.Timeout | undefined;
  private bar: vscode.Progress<{ message?: string; increment?: number }> | undefined;
  private close: (() => void) | undefined;
  private latest: WorkDoneProgressReport = { kind: "report" };
  private shownPercentage = 0;
  private listener: vscode.Disposable | undefined;

  readonly cancellation = this.source.token;

  constructor(private readonly questions: Questions) {}

  update(step: WorkDoneProgressBegin | WorkDoneProgressReport | WorkDoneProgressEnd): void {
    if (step.kind === "begin") {
      this.timer = setTimeout(() => {
        this.open(step.title);
      }, delayMilliseconds);
    } else if (step.kind === "report") {
      this.latest = step;
      this.draw();
    } else {
      this.questions.withdraw();
      this.end();
    }
  }

  end(): void {
    clearTimeout(this.timer);
    this.listener?.dispose();
    this.close?.();
  }

  private open(title: string): void {
    const options = { title, location: vscode.ProgressLocation.Notification, cancellable: true };
    void vscode.window.withProgress(options, (bar, cancelled) => {
      this.bar = bar;
      this.listener = this.questions.onDidChange(() => {
        this.draw();
      });
      this.draw();
      cancelled.onCancellationRequested(() => {
        this.source.cancel();
      });
      return new Promise<void>((resolve) => {
        this.close = resolve;
      });
    });
  }

  private draw(): void {
    if (!this.bar) return;
    const increment = Math.max(0, (this.latest.percentage ?? 0) - this.shownPercentage);
    this.shownPercentage += increment;
    this.bar.report({ message: this.message(), increment: increment || undefined });
  }

  /** The result is never empty, because VS Code would then keep showing the previous message. */
  private message(): string {
    if (this.questions.mayBeHidden) return "waiting for [your answer](command:notifications.showList)";
    return this.questions.waiting ? "waiting for your answer" : withoutLinks(this.latest.message ?? "working…");
  }
}
