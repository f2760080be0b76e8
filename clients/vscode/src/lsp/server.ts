import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { runQuickFix } from "../commands/quickFixes";
import { type Counts, didChangeFindings, findingsRequest, type Workspace } from "../protocol";
import { initializationOptions, serverPath } from "../settings";
import type { Questions } from "../ui/questions";
import { CommandProgress } from "./progress";

/** Counts, once there is a report. The names pick the text of the empty view, from `viewsWelcome` in package.json. */
export type ServerState = "noFolder" | "loading" | "stopped" | "unconfigured" | "noReports" | "unscanned" | Counts;

export interface Answer {
  command: string;
  argument: object;
  result: unknown;
}

class Client extends lsp.LanguageClient {
  protected override fillInitializeParams(params: lsp.InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = { fixwright: { inspect: true, save: true, showDiff: true, notice: true } };
  }
}

/** The language server's process, across restarts. */
export class Server {
  private client: Client | undefined;
  private turn = Promise.resolve();
  private readonly changed = new vscode.EventEmitter<ServerState>();
  private readonly answered = new vscode.EventEmitter<Answer>();
  private readonly created = new vscode.EventEmitter<lsp.LanguageClient>();

  readonly onDidChangeState = this.changed.event;
  readonly onDidExecute = this.answered.event;
  /** Fires before each start: the time to add handlers. */
  readonly onDidCreateClient = this.created.event;

  constructor(
    private readonly extensionPath: string,
    private readonly log: vscode.LogOutputChannel,
    private readonly questions: Questions,
  ) {}

  /** Restarts take turns, since two clients cannot register the same commands. */
  restart(): Promise<void> {
    this.turn = this.turn.then(async () => {
      await this.stop();
      try {
        await this.start();
      } catch (error) {
        this.log.error(`The server did not start: ${String(error)}`);
        this.changed.fire("stopped");
      }
    });
    return this.turn;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    this.questions.withdraw();
    if (!client?.isRunning()) return;
    await client.dispose(10_000).catch((error: unknown) => {
      this.log.warn(`The server did not stop cleanly: ${String(error)}`);
    });
  }

  async findings(): Promise<Workspace[]> {
    return this.client?.isRunning() ? (await this.client.sendRequest(findingsRequest, {})).workspaces : [];
  }

  /** Where the finding's squiggle is now. Unlike the list of findings, this follows unsaved typing. */
  liveRange(uri: vscode.Uri, id: string): vscode.Range | undefined {
    const diagnostics: readonly (vscode.Diagnostic & { data?: { id?: string } })[] =
      this.client?.diagnostics?.get(uri) ?? [];
    return diagnostics.find((diagnostic) => diagnostic.data?.id === id)?.range;
  }

  /** False if the command was refused. */
  async execute(command: string, argument: object): Promise<boolean> {
    const client = this.client;
    if (!client?.isRunning()) {
      void vscode.window.showErrorMessage("Fixwright is not running. Open a folder, or see Fixwright: Show Log.");
      return false;
    }
    const workDoneToken = randomUUID();
    const progress = new CommandProgress(this.questions);
    const listener = client.onProgress(lsp.WorkDoneProgress.type, workDoneToken, (step) => {
      progress.update(step);
    });
    try {
      const params = { command, arguments: [argument], workDoneToken };
      const result: unknown = await client.sendRequest(lsp.ExecuteCommandRequest.type, params, progress.cancellation);
      this.answered.fire({ command, argument, result });
      return true;
    } catch (error) {
      // The server itself shows and logs why it refused.
      const refused = error instanceof lsp.ResponseError && error.code === lsp.LSPErrorCodes.RequestFailed;
      if (!refused) this.log.error(`${command}: ${String(error)}`);
      return false;
    } finally {
      listener.dispose();
      progress.end();
    }
  }

  private async start(): Promise<void> {
    if (!vscode.workspace.workspaceFolders?.length) {
      this.changed.fire("noFolder");
      return;
    }
    this.changed.fire("loading");
    const client = new Client(
      "fixwright",
      "Fixwright",
      { command: serverPath(this.extensionPath), args: ["lsp"] },
      {
        documentSelector: [{ scheme: "file" }],
        initializationOptions,
        outputChannel: this.log,
        // Quick fixes go the same way as the view's commands, so that they can be cancelled too.
        middleware: { executeCommand: (command, [argument]) => runQuickFix(this, command, (argument ?? {}) as object) },
      },
    );
    client.onNotification(didChangeFindings, (counts) => {
      const withoutReport = counts.sources ? "unscanned" : counts.configured ? "noReports" : "unconfigured";
      this.changed.fire(counts.reports > 0 ? counts : withoutReport);
    });
    client.onDidChangeState(({ newState }) => {
      if (newState === lsp.State.Stopped && client === this.client) this.changed.fire("stopped");
    });
    this.created.fire(client);
    this.client = client;
    await client.start();
  }
}
