import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import {
  type Counts,
  didChangeFindings,
  findingsRequest,
  historyRequest,
  type PastFix,
  type Workspace,
} from "../protocol";
import { initializationOptions, serverPath } from "../settings";
import type { Questions } from "../ui/questions";
import type { NewSinceMemory } from "./newSinceMemory";
import { CommandProgress } from "./progress";

/**
 * The state is the counts once there is a report. Until then it is a name, which selects the empty view's text from
 * `viewsWelcome` in package.json.
 */
export type ServerState = "noFolder" | "loading" | "stopped" | "unconfigured" | "noReports" | "unscanned" | Counts;

export interface ExecutedCommand {
  command: string;
  argument: object;
  result: unknown;
}

/** Runs the command of a code action. Returns false if the command was refused or the user cancelled. */
export type QuickFixRunner = (server: Server, command: string, argument: object) => Promise<boolean>;

export const notRunning = "Fixwright is not running. Open a workspace folder, or run “Fixwright: Show Log” to see why.";

function stateOf(counts: Counts): ServerState {
  if (counts.reports > 0) return counts;
  if (counts.sources > 0) return "unscanned";
  return counts.configured ? "noReports" : "unconfigured";
}

/** A language client that declares Fixwright's protocol extensions. */
class Client extends lsp.LanguageClient {
  protected override fillInitializeParams(params: lsp.InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = { fixwright: { inspect: true, save: true, showDiff: true, notice: true } };
  }
}

/** Starts, stops and restarts the language server, and sends it commands. Listeners survive a restart. */
export class Server {
  private client: Client | undefined;
  private lastRestart = Promise.resolve();
  private readonly changed = new vscode.EventEmitter<ServerState>();
  private readonly executing = new vscode.EventEmitter<void>();
  private readonly executed = new vscode.EventEmitter<ExecutedCommand>();
  private readonly created = new vscode.EventEmitter<lsp.LanguageClient>();

  readonly onDidChangeState = this.changed.event;
  readonly onWillExecute = this.executing.event;
  readonly onDidExecute = this.executed.event;
  /** Fires before each start, so that listeners can add their handlers to the new client. */
  readonly onDidCreateClient = this.created.event;

  constructor(
    private readonly extensionPath: string,
    private readonly log: vscode.LogOutputChannel,
    private readonly questions: Questions,
    private readonly runQuickFix: QuickFixRunner,
    private readonly newSince: NewSinceMemory,
  ) {}

  /** Restarts run one at a time, because two clients cannot register the same commands. */
  restart(): Promise<void> {
    this.lastRestart = this.lastRestart.then(async () => {
      await this.stop();
      try {
        await this.start();
      } catch (error) {
        this.log.error(`The server did not start: ${String(error)}`);
        this.changed.fire("stopped");
      }
    });
    return this.lastRestart;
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

  async history(root: string): Promise<PastFix[]> {
    return this.client?.isRunning() ? (await this.client.sendRequest(historyRequest, { root })).fixes : [];
  }

  /** Returns the current range of the finding's diagnostic. Unlike the list of findings, it follows unsaved edits. */
  liveRange(uri: vscode.Uri, id: string): vscode.Range | undefined {
    const diagnostics: readonly (vscode.Diagnostic & { data?: { id?: string } })[] =
      this.client?.diagnostics?.get(uri) ?? [];
    return diagnostics.find((diagnostic) => diagnostic.data?.id === id)?.range;
  }

  /** Runs a server command and shows its progress. Returns false if the command failed or was refused. */
  async execute(command: string, argument: object): Promise<boolean> {
    const client = this.client;
    if (!client?.isRunning()) {
      void vscode.window.showErrorMessage(notRunning);
      return false;
    }
    this.executing.fire();
    const workDoneToken = randomUUID();
    const progress = new CommandProgress(this.questions);
    const listener = client.onProgress(lsp.WorkDoneProgress.type, workDoneToken, (step) => {
      progress.update(step);
    });
    try {
      const params = { command, arguments: [argument], workDoneToken };
      const result: unknown = await client.sendRequest(lsp.ExecuteCommandRequest.type, params, progress.cancellation);
      if (command === "fixwright.setNewSince") await this.newSince.remember(argument);
      this.executed.fire({ command, argument, result });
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
        initializationOptions: () => ({ ...initializationOptions(), newSince: this.newSince.revisions }),
        outputChannel: this.log,
        // Quick fixes go through `execute`, as the view's commands do, so that they can be cancelled too.
        middleware: {
          executeCommand: (command, [argument]) => this.runQuickFix(this, command, (argument ?? {}) as object),
        },
      },
    );
    client.onNotification(didChangeFindings, (counts) => {
      this.changed.fire(stateOf(counts));
    });
    client.onDidChangeState(({ newState }) => {
      if (newState === lsp.State.Stopped && client === this.client) this.changed.fire("stopped");
    });
    this.created.fire(client);
    this.client = client;
    await client.start();
  }
}
