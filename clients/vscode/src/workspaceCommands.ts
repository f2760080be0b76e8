// The commands of the palette and of the Findings view's title.
import * as vscode from "vscode";
import type { FindingsView } from "./findingsView";
import type { Workspace } from "./protocol";
import type { Server } from "./server";
import { folderName, type Grouping, isPending, usableOptions } from "./tree";
import { counted } from "./wording";

async function chooseWorkspace(server: Server): Promise<Workspace | undefined> {
  const workspaces = await server.findings();
  if (workspaces.length === 0) void vscode.window.showErrorMessage("Fixwright is not running in any folder.");
  if (workspaces.length <= 1) return workspaces[0];
  const items = workspaces.map((workspace) => ({ label: folderName(workspace), workspace }));
  return (await vscode.window.showQuickPick(items, { placeHolder: "In which repository?" }))?.workspace;
}

export function workspaceCommands(server: Server, view: FindingsView) {
  const inWorkspace = (action: (workspace: Workspace) => Promise<unknown>) => async () => {
    const workspace = await chooseWorkspace(server);
    if (workspace) await action(workspace);
  };
  const run = (command: string) => inWorkspace(({ root }) => server.execute(command, { root }));

  return {
    reload: run("fixwright.reload"),
    applyPolicy: run("fixwright.applyPolicy"),
    undoLast: run("fixwright.undo"),
    restart: () => server.restart(),

    scan: inWorkspace(async ({ root }) => {
      if (!(await server.execute("fixwright.scan", { root }))) return;
      const findings = (await server.findings()).find((workspace) => workspace.root === root)?.findings ?? [];
      const open = findings.filter(isPending).length;
      void vscode.window.showInformationMessage(`The scan is done: ${counted(open, "open finding")}.`);
      if (open > 0) await vscode.commands.executeCommand("fixwright.findings.focus");
    }),

    applyNextPhase: inWorkspace(async ({ root, findings }) => {
      const phase = findings
        .filter((finding) => finding.phase > 0 && usableOptions(finding).length > 0)
        .reduce((earliest, finding) => Math.min(earliest, finding.phase), Infinity);
      if (Number.isFinite(phase)) await server.execute("fixwright.applyPhase", { root, phase });
      else void vscode.window.showInformationMessage("No phase has a fix left to apply.");
    }),

    openReport: inWorkspace(async ({ root }) => {
      const [report] =
        (await vscode.window.showOpenDialog({ title: "Open Report", defaultUri: vscode.Uri.parse(root) })) ?? [];
      if (!report) return;
      await server.execute("fixwright.reload", { root, open: report.toString() });
      await vscode.commands.executeCommand("fixwright.findings.focus");
    }),

    groupBy: async () => {
      const labels: [Grouping, string][] = [
        ["phase", "Phase"],
        ["file", "File"],
        ["rule", "Rule"],
      ];
      const items = labels.map(([by, label]) => ({ by, label, description: by === view.grouping ? "current" : "" }));
      const picked = await vscode.window.showQuickPick(items, { placeHolder: "Group findings by" });
      if (picked) await view.groupBy(picked.by);
    },
  };
}
