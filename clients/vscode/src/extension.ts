import * as vscode from "vscode";
import { ShowMessageNotification, ShowMessageRequest } from "vscode-languageclient/node";
import { nodeCommands } from "./commands/nodeCommands";
import { pastFixCommands } from "./commands/pastFixCommands";
import { applyAtCursorWithoutCommit, runQuickFix } from "./commands/quickFixes";
import { viewCommands } from "./commands/viewCommands";
import { workspaceCommands } from "./commands/workspaceCommands";
import { inspect, save } from "./lsp/documents";
import { NewSinceMemory } from "./lsp/newSinceMemory";
import { Server } from "./lsp/server";
import { offerMcpServer } from "./mcpServer";
import { inspectRequest, noticeNotification, saveRequest, showDiffRequest } from "./protocol";
import { needsRestart } from "./settings";
import { addToTerminalPath } from "./terminal";
import { showNotice } from "./ui/messages";
import { Previews } from "./ui/previews";
import { Questions } from "./ui/questions";
import { StatusBar } from "./ui/statusBar";
import { DetailsView } from "./view/detailsView";
import { FindingsView } from "./view/findingsView";
import { FixesView } from "./view/fixesView";

let running: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("Fixwright", { log: true });
  const questions = new Questions();
  const server = new Server(
    context.extensionPath,
    log,
    questions,
    runQuickFix,
    new NewSinceMemory(context.workspaceState),
  );
  running = server;
  const view = new FindingsView(server, context.workspaceState, log);
  const details = new DetailsView(view);
  const fixes = new FixesView(server, log);
  const statusBar = new StatusBar(questions);
  const previews = new Previews();
  addToTerminalPath(context);
  offerMcpServer(context);

  server.onDidChangeState((state) => {
    view.update(state);
    fixes.update();
    statusBar.update(state);
  });
  server.onWillExecute(() => {
    previews.commandStarted();
  });
  server.onDidExecute((executed) => {
    previews.commandExecuted(executed);
    fixes.update();
  });
  questions.onDidChange(() => {
    previews.offerVerdict(questions.verdict);
  });
  server.onDidCreateClient((client) => {
    client.onRequest(inspectRequest, inspect);
    client.onRequest(saveRequest, save);
    client.onRequest(showDiffRequest, (diff) => previews.show(diff));
    client.onRequest(ShowMessageRequest.type, (question, withdrawn) => questions.ask(question, withdrawn));
    client.onNotification(ShowMessageNotification.type, ({ type, message }) => {
      log.info(message);
      void showNotice({ type, message }, server);
    });
    client.onNotification(noticeNotification, (notice) => {
      // A notice that offers Undo means that a fix was made, so the open preview is out of date.
      if (notice.undo) void previews.close();
      void showNotice(notice, server);
    });
  });

  const commands = {
    ...nodeCommands(server, details),
    ...pastFixCommands(server),
    ...workspaceCommands(server),
    ...viewCommands(view),
    showLog: () => {
      log.show();
    },
    applyPreviewed: () => previews.apply(server, true),
    applyPreviewedWithoutCommit: () => previews.apply(server, false),
    commitChange: () => questions.giveVerdict(true),
    applyChange: () => questions.giveVerdict(true),
    discardChange: () => questions.giveVerdict(false),
    applyAtCursorWithoutCommit: () => applyAtCursorWithoutCommit(server),
  };
  context.subscriptions.push(
    log,
    view,
    details,
    fixes,
    statusBar,
    previews,
    // The language client registers the server's `fixwright.*` commands, so the extension's own commands need another
    // prefix.
    ...Object.entries(commands).map(([name, run]) => vscode.commands.registerCommand(`fixwright.ui.${name}`, run)),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (needsRestart(change)) void server.restart();
    }),
  );
  await server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
