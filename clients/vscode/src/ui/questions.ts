import * as vscode from "vscode";
import { type MessageActionItem, MessageType, type ShowMessageRequestParams } from "vscode-languageclient/node";
import { withoutIcons } from "./text";
import { toast } from "./toast";

/**
 * A toast truncates its labels if it has more than two buttons. Escape hides a toast without answering, so one button
 * must decline.
 */
function fitInToast(titles: string[]): boolean {
  return titles.length <= 2 && titles.some((title) => /^(Don't|Skip)/.test(title));
}

async function askInList(message: string, titles: string[], withdrawn: vscode.CancellationToken) {
  const items = titles.map((title) => ({ label: withoutIcons(title), title }));
  return (await vscode.window.showQuickPick(items, { title: message, ignoreFocusOut: true }, withdrawn))?.title;
}

/** Asks in a modal dialog. Consent needs one, because a toast would join the listed commands into one line. */
async function askInDialog(message: string, titles: string[]): Promise<string | undefined> {
  const [heading = "", ...lines] = message.split("\n");
  const buttons = titles.map((title, index) => ({ title, isCloseAffordance: index === titles.length - 1 }));
  const options = { modal: true, detail: lines.join("\n") };
  return (await vscode.window.showWarningMessage(heading, options, ...buttons))?.title;
}

/** What accepting the change in the open diff does. */
export type Verdict = "Commit" | "Apply";

/** Recognises the question about a fixer's change, or the user's own, by its buttons. */
function verdictAskedBy([accept, decline]: string[]): Verdict | undefined {
  if (accept !== "Commit" && accept !== "Apply") return undefined;
  return decline === `Don't ${accept.toLowerCase()}` ? accept : undefined;
}

/**
 * Asks the user the server's questions. Only consent is modal, because the user may need to read the code or a diff
 * before answering any other question.
 */
export class Questions {
  private open: vscode.CancellationTokenSource | undefined;
  private inToast = false;
  private titles: string[] = [];
  private answer: ((title: string | undefined) => void) | undefined;
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  get waiting(): boolean {
    return this.open !== undefined;
  }

  /**
   * True while a question is in a toast. A toast hides itself after some seconds, but the unanswered question still
   * blocks every fix.
   */
  get mayBeHidden(): boolean {
    return this.waiting && this.inToast;
  }

  /** The result is undefined unless the open question is about the change in the diff editor. */
  get verdict(): Verdict | undefined {
    return this.waiting ? verdictAskedBy(this.titles) : undefined;
  }

  /** Answers the question about the change from the title bar of its diff. */
  async giveVerdict(accepted: boolean): Promise<void> {
    const { verdict, answer, titles } = this;
    if (!verdict) return;
    // An extension cannot close the toast that asks the same question.
    await vscode.commands.executeCommand("notifications.hideToasts");
    answer?.(titles[accepted ? 0 : 1]);
  }

  async ask(
    { type, message, actions = [] }: ShowMessageRequestParams,
    withdrawn: vscode.CancellationToken,
  ): Promise<MessageActionItem | null> {
    const titles = actions.map(({ title }) => title);
    const question = new vscode.CancellationTokenSource();
    this.open = question;
    withdrawn.onCancellationRequested(() => {
      if (this.open === question) this.withdraw();
    });
    const isConsent = type === MessageType.Warning;
    this.inToast = !isConsent && fitInToast(titles);
    this.titles = titles;
    const answeredInTitleBar = new Promise<string | undefined>((resolve) => {
      this.answer = resolve;
    });
    this.changed.fire();
    let shown: Thenable<string | undefined>;
    if (isConsent) shown = askInDialog(message, titles);
    else if (fitInToast(titles)) shown = toast(type, message, titles);
    else shown = askInList(message, titles, question.token);
    let isAnswered = false;
    // An extension cannot close a toast or a dialog, so the user can still answer a question that has ended.
    void shown.then((pressed) => {
      if (pressed !== undefined && (isAnswered || withdrawn.isCancellationRequested)) {
        void vscode.window.showInformationMessage("That question was no longer open, so nothing was done.");
      }
    });
    const title = await Promise.race([shown, answeredInTitleBar]);
    isAnswered = true;
    if (this.open === question) this.withdraw();
    return title === undefined ? null : { title };
  }

  /**
   * Stops waiting for the open question, and closes it if it is a list. Call this when the command that asked has
   * ended.
   */
  withdraw(): void {
    this.open?.cancel();
    this.open = undefined;
    this.changed.fire();
  }
}
