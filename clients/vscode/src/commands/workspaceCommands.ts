// The commands in the palette and in the Findings view's title bar. Each acts on a whole repository.
import * as vscode from "vscode";
import { notRunning, type Server } from "../lsp/server";
import type { Workspace } from "../protocol";
import { commitsFixes } from "../settings";
import { counted } from "../ui/text";
import { repositoryName, isFixable, isPending } from "../view/tree";
import { askForRevision } from "./newSince";

async function chooseWorkspace(server: Server): Promise<Workspace | undefined> {
  const workspaces = await server.findings();
  if (workspaces.length === 0) void vscode.window.showErrorMessage(notRunning);
  if (workspaces.length <= 1) return workspaces[0];
  const items = workspaces.map((workspace) => ({ label: repositoryName(workspace), workspace }));
  return (await vscode.window.showQuickPick(items, { placeHolder: "In which repository?" }))?.workspace;
}

const pullRequestNumber = (text: string) => /^\s*#?([1-9]\d{0,8})\s*$/.exec(text)?.[1];

const bulkArguments = () => ({ confirm: true, commit: commitsFixes() });

export function workspaceCommands(server: Server) {
  const inWorkspace = (action: (workspace: Workspace) => Promise<unknown>) => async () => {
    const workspace = await chooseWorkspace(server);
    if (workspace) await action(workspace);
  };
  const lastPullRequests = new Map<string, string>();
  const run = (command: string) => inWorkspace(({ root }) => server.execute(command, { root }));
  const scanCommand = (command: string) =>
    inWorkspace(async ({ root }) => {
      if (!(await server.execute(command, { root }))) return;
      const scanned = (await server.findings()).find((workspace) => workspace.root === root);
      if (!scanned?.reports.length) return;
      const open = scanned.findings.filter(isPending).length;
      void vscode.window.showInformationMessage(`The scan is done: ${counted(open, "open finding")}.`);
      if (open > 0) await vscode.commands.executeCommand("fixwright.findings.focus");
    });

  return {
    init: scanCommand("fixwright.init"),
    scan: scanCommand("fixwright.scan"),
    reload: run("fixwright.reload"),
    applyPolicy: inWorkspace(({ root }) => server.execute("fixwright.applyPolicy", { root, ...bulkArguments() })),
    undoLast: inWorkspace(({ root }) => server.execute("fixwright.undo", { root, confirm: true })),
    restart: () => server.restart(),

    showOnlyNew: inWorkspace(async ({ root }) => {
      const rev = await askForRevision(root);
      if (rev) await server.execute("fixwright.setNewSince", { root, rev });
    }),

    showOldToo: async () => {
      for (const { root, newSince } of await server.findings()) {
        if (newSince) await server.execute("fixwright.setNewSince", { root });
      }
    },

    applyNextPhase: inWorkspace(async ({ root, findings }) => {
      const phase = findings
        .filter((finding) => finding.phase > 0 && isFixable(finding))
        .reduce((earliest, finding) => Math.min(earliest, finding.phase), Infinity);
      if (Number.isFinite(phase)) await server.execute("fixwright.applyPhase", { root, phase, ...bulkArguments() });
      else void vscode.window.showInformationMessage("No phase has a fix left to apply.");
    }),

    openConfig: inWorkspace(async ({ root }) => {
      await vscode.commands.executeCommand(
        "vscode.open",
        vscode.Uri.joinPath(vscode.Uri.parse(root), "fixwright.toml"),
      );
    }),

    loadPullRequest: inWorkspace(async ({ root }) => {
      const typed = await vscode.window.showInputBox({
        title: "Load Pull Request",
        prompt: "Its number. The unresolved review threads are read through gh.",
        value: lastPullRequests.get(root) ?? "",
        validateInput: (text) => (text === "" || pullRequestNumber(text) ? undefined : "Give a number, such as 7."),
      });
      const number = pullRequestNumber(typed ?? "");
      if (!number || !(await server.execute("fixwright.loadPullRequest", { root, number: Number(number) }))) return;
      lastPullRequests.set(root, number);
      await vscode.commands.executeCommand("fixwright.findings.focus");
    }),
    unloadPullRequest: run("fixwright.unloadPullRequest"),

    openReport: inWorkspace(async ({ root }) => {
      const [report] =
        (await vscode.window.showOpenDialog({ title: "Open Report", defaultUri: vscode.Uri.parse(root) })) ?? [];
      if (!report) return;
      await server.execute("fixwright.reload", { root, open: report.toString() });
      await vscode.commands.executeCommand("fixwright.findings.focus");
    }),
  };
}
