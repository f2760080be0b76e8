import * as vscode from "vscode";
import { type MessageActionItem, MessageType, type ShowMessageRequestParams } from "vscode-languageclient/node";
import { withoutIcons } from "./text";
import { toast } from "./toast";

/** A toast cuts the labels of more than two buttons. Escape only hides it, so one of the two must say no. */
function fitInToast(titles: string[]): boolean {
  return titles.length <= 2 && titles.some((title) => /^(Don't|Skip)/.test(title));
}

async function askInList(message: string, titles: string[], withdrawn: vscode.CancellationToken) {
  const items = titles.map((title) => ({ label: withoutIcons(title), title }));
  return (await vscode.window.showQuickPick(items, { title: message, ignoreFocusOut: true }, withdrawn))?.title;
}

/** Consent to run commands gets a dialog, since a toast would run its lines together. */
async function askInDialog(message: string, titles: string[]): Promise<string | undefined> {
  const [heading = "", ...lines] = message.split("\n");
  const buttons = titles.map((title, index) => ({ title, isCloseAffordance: index === titles.length - 1 }));
  const options = { modal: true, detail: lines.join("\n") };
  return (await vscode.window.showWarningMessage(heading, options, ...buttons))?.title;
}

/** The server's questions. All but consent leave the editor free: the user may be reading the code or a diff. */
export class Questions {
  private open: vscode.CancellationTokenSource | undefined;
  private inToast = false;
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  get waiting(): boolean {
    return this.open !== undefined;
  }

  /** A toast hides itself after some seconds, while its question still holds up every fix. */
  get mayBeHidden(): boolean {
    return this.waiting && this.inToast;
  }

  async ask(
    { type, message, actions = [] }: ShowMessageRequestParams,
    withdrawn: vscode.CancellationToken,
  ): Promise<MessageActionItem | null> {
    const titles = actions.map(({ title }) => title);
    const question = (this.open = new vscode.CancellationTokenSource());
    withdrawn.onCancellationRequested(() => {
      if (this.open === question) this.withdraw();
    });
    const isConsent = type === MessageType.Warning;
    this.inToast = !isConsent && fitInToast(titles);
    this.changed.fire();
    const answer = this.inToast
      ? toast(type, message, titles)
      : isConsent
        ? askInDialog(message, titles)
        : askInList(message, titles, question.token);
    const title = await answer;
    // An extension cannot take a toast or a dialog away.
    if (title !== undefined && withdrawn.isCancellationRequested) {
      void vscode.window.showInformationMessage("That question was no longer open, so nothing was done.");
    }
    if (this.open === question) this.withdraw();
    return title === undefined ? null : { title };
  }

  /** For when the command that asked has ended. */
  withdraw(): void {
    this.open?.cancel();
    this.open = undefined;
    this.changed.fire();
  }
}
