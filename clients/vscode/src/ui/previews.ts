import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import type { Answer, Server } from "../lsp/server";
import type { Diff, Outcome } from "../protocol";

const scheme = "fixwright-preview";

/** The diff editor loads every file before it shows one, so a wider change is shown as a patch. */
const mostFiles = 100;

/** The server takes a longer silence to mean that the diff cannot be shown. */
const longestOpeningMilliseconds = 5000;

function hasFixed(result: unknown): boolean {
  return ((result as Partial<Outcome> | null)?.execution_summary?.successful_fixes.length ?? 0) > 0;
}

/** Shows one change at a time in the diff editor. Both sides are read-only copies. */
export class Previews implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private serial = 0;
  private shown: Diff | undefined;
  /** The argument of the preview that is on show. */
  private fix: object | undefined;

  private readonly registrations = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(scheme, {
      provideTextDocumentContent: (uri) => this.texts.get(uri.toString()),
    }),
    vscode.window.tabGroups.onDidChangeTabs(() => {
      this.updateApplyButton();
    }),
    vscode.window.tabGroups.onDidChangeTabGroups(() => {
      this.updateApplyButton();
    }),
  );

  async apply(server: Server, commit: boolean): Promise<void> {
    if (!this.fix) return;
    if ("ids" in this.fix) await server.execute("fixwright.applyMany", { ...this.fix, commit, confirm: true });
    else await server.execute("fixwright.apply", { ...this.fix, commit });
  }

  async show(diff: Diff): Promise<null> {
    await this.close();
    this.shown = diff;
    const opening = vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: "Opening a diff" },
      () => this.open(diff),
    );
    await Promise.race([opening, sleep(longestOpeningMilliseconds)]);
    return null;
  }

  /** The answer to a preview command repeats the diff, which ties the command's fix to what is on show. */
  noteAnswer({ command, argument, result }: Answer): void {
    // Once fixes have been made, a preview no longer shows the code as it is.
    if (command.startsWith("fixwright.apply") && hasFixed(result)) void this.close();
    if (command !== "fixwright.preview" || !this.shown) return;
    if ((result as Partial<Diff> | null)?.diff !== this.shown.diff) return;
    this.fix = argument;
    this.updateApplyButton();
  }

  async close(): Promise<void> {
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs).filter((tab) => this.isPreview(tab));
    this.shown = this.fix = undefined;
    this.texts.clear();
    if (tabs.length > 0) await vscode.window.tabGroups.close(tabs, true);
  }

  dispose(): void {
    this.registrations.dispose();
  }

  private async open(diff: Diff): Promise<void> {
    if (diff.files.length > mostFiles) {
      const patch = this.copyOf(vscode.Uri.file(`/${diff.title}.diff`), diff.diff);
      await vscode.window.showTextDocument(patch, { preview: true });
      return;
    }
    const files = diff.files.map(({ uri, before, after }) => {
      const file = vscode.Uri.parse(uri);
      return [file, this.copyOf(file, before), this.copyOf(file, after)] as const;
    });
    const [only, ...others] = files;
    await (only && others.length === 0
      ? vscode.commands.executeCommand("vscode.diff", only[1], only[2], diff.title, { preview: true })
      : vscode.commands.executeCommand("vscode.changes", diff.title, files));
  }

  /** The path is kept for syntax colours, and the query is new each time because documents are cached by URI. */
  private copyOf(file: vscode.Uri, text: string | null): vscode.Uri {
    const copy = file.with({ scheme, query: String(++this.serial) });
    this.texts.set(copy.toString(), text ?? "");
    return copy;
  }

  private isPreview({ input, label }: vscode.Tab): boolean {
    if (input instanceof vscode.TabInputTextDiff) return input.modified.scheme === scheme;
    if (input instanceof vscode.TabInputText) return input.uri.scheme === scheme;
    // The stable API has no type for the tab of a change to several files.
    return this.shown !== undefined && label.startsWith(this.shown.title);
  }

  private updateApplyButton(): void {
    const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
    const enabled = this.fix !== undefined && tab !== undefined && this.isPreview(tab);
    void vscode.commands.executeCommand("setContext", "fixwright.canApplyPreview", enabled);
  }
}
