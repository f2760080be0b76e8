import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import type { ExecutedCommand, Server } from "../lsp/server";
import type { Diff, Outcome } from "../protocol";
import type { Verdict } from "./questions";

const scheme = "fixwright-preview";

/** The diff editor loads every file before it shows any, so a change to more files is shown as a patch. */
const maxDiffFiles = 100;

/** `show` answers by then even if the diff is still opening. The server treats a late answer as a failure. */
const maxOpeningMilliseconds = 5000;

/** The user counts as typing for this long after a key has moved the cursor. */
const typingMilliseconds = 3000;

function fixedAnything(result: unknown): boolean {
  return ((result as Partial<Outcome> | null)?.execution_summary?.successful_fixes.length ?? 0) > 0;
}

/** Shows one change at a time in the diff editor. Both sides are read-only copies. */
export class Previews implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private serial = 0;
  private shown: Diff | undefined;
  /** The argument of the command that opened the current preview. The Apply buttons send it again. */
  private previewArgument: object | undefined;
  private verdict: Verdict | undefined;
  private lastKeyTime = -Infinity;

  private readonly registrations = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(scheme, {
      provideTextDocumentContent: (uri) => this.texts.get(uri.toString()),
    }),
    vscode.window.onDidChangeTextEditorSelection(({ kind, textEditor }) => {
      const isTyping = kind === vscode.TextEditorSelectionChangeKind.Keyboard && textEditor.document.isDirty;
      if (isTyping) this.lastKeyTime = performance.now();
    }),
    vscode.window.tabGroups.onDidChangeTabs(() => {
      this.updateButtons();
    }),
    vscode.window.tabGroups.onDidChangeTabGroups(() => {
      this.updateButtons();
    }),
  );

  async apply(server: Server, commit: boolean): Promise<void> {
    if (!this.previewArgument) return;
    if ("ids" in this.previewArgument)
      await server.execute("fixwright.applyMany", { ...this.previewArgument, commit, confirm: true });
    else await server.execute("fixwright.apply", { ...this.previewArgument, commit });
  }

  async show(diff: Diff): Promise<null> {
    await this.close();
    this.shown = diff;
    const opening = vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: "Opening a diff" },
      () => this.open(diff),
    );
    await Promise.race([opening, sleep(maxOpeningMilliseconds)]);
    return null;
  }

  /** A user who starts a command has stopped typing. */
  commandStarted(): void {
    this.lastKeyTime = -Infinity;
  }

  /**
   * Enables the Apply buttons after a preview command. The command's result repeats the diff, which proves that the
   * open diff belongs to that command.
   */
  commandExecuted({ command, argument, result }: ExecutedCommand): void {
    // Once fixes have been made, a preview no longer shows the code as it is.
    if (command.startsWith("fixwright.apply") && fixedAnything(result)) void this.close();
    if (command !== "fixwright.preview" || !this.shown) return;
    if ((result as Partial<Diff> | null)?.diff !== this.shown.diff) return;
    this.previewArgument = argument;
    this.updateButtons();
  }

  /** Shows the buttons that answer a question about the open diff, and closes the diff when that question ends. */
  offerVerdict(verdict: Verdict | undefined): void {
    if (this.verdict && !verdict) void this.close();
    this.verdict = verdict;
    this.updateButtons();
  }

  async close(): Promise<void> {
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs).filter((tab) => this.isPreview(tab));
    this.shown = undefined;
    this.previewArgument = undefined;
    this.texts.clear();
    if (tabs.length > 0) await vscode.window.tabGroups.close(tabs, true);
  }

  dispose(): void {
    this.registrations.dispose();
  }

  private async open(diff: Diff): Promise<void> {
    // A fixer's diff may come at any time. It must not take the place of the editor in which the user is typing.
    const isTyping = performance.now() - this.lastKeyTime < typingMilliseconds;
    const { Active, Beside } = vscode.ViewColumn;
    const options = { preview: true, preserveFocus: true, viewColumn: isTyping ? Beside : Active };
    // A diff of several files takes no options, and so always takes the focus.
    if (diff.files.length > (isTyping ? 1 : maxDiffFiles)) {
      const patch = this.readOnlyCopy(vscode.Uri.file(`/${diff.title}.diff`), diff.diff);
      await vscode.window.showTextDocument(patch, options);
      return;
    }
    const files = diff.files.map(({ uri, before, after }) => {
      const file = vscode.Uri.parse(uri);
      return [file, this.readOnlyCopy(file, before), this.readOnlyCopy(file, after)] as const;
    });
    const [only, ...others] = files;
    if (only && others.length === 0) {
      const [, before, after] = only;
      await vscode.commands.executeCommand("vscode.diff", before, after, diff.title, options);
    } else {
      await vscode.commands.executeCommand("vscode.changes", diff.title, files);
    }
  }

  /**
   * Returns a URI that serves `text`. It keeps the file's path, which selects the syntax highlighting, and has a unique
   * query, because VS Code caches documents by URI.
   */
  private readOnlyCopy(file: vscode.Uri, text: string | null): vscode.Uri {
    this.serial += 1;
    const copy = file.with({ scheme, query: String(this.serial) });
    this.texts.set(copy.toString(), text ?? "");
    return copy;
  }

  private isPreview({ input, label }: vscode.Tab): boolean {
    if (input instanceof vscode.TabInputTextDiff) return input.modified.scheme === scheme;
    if (input instanceof vscode.TabInputText) return input.uri.scheme === scheme;
    // The stable API has no type for the tab of a multi-file diff, so that tab is recognised by its title.
    return this.shown !== undefined && label.startsWith(this.shown.title);
  }

  private updateButtons(): void {
    const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
    const isActive = tab !== undefined && this.isPreview(tab);
    const canApply = isActive && this.previewArgument !== undefined;
    void vscode.commands.executeCommand("setContext", "fixwright.canApplyPreview", canApply);
    void vscode.commands.executeCommand("setContext", "fixwright.verdict", isActive ? this.verdict : undefined);
  }
}
