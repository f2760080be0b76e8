// The commands on the rows of the Findings view.
import * as vscode from "vscode";
import type { Server } from "./server";
import { type FindingNode, type GroupNode, type OptionNode, usableOptions } from "./tree";
import { remarkOn } from "./treeItems";

async function chooseOption(node: FindingNode | OptionNode, placeHolder: string): Promise<string | undefined> {
  if (node.kind === "option") return node.option.letter;
  const options = usableOptions(node.finding);
  if (options.length === 1) return options[0]?.letter;
  const items = options.map((option) => ({ label: option.heading, description: remarkOn(option), option }));
  return (await vscode.window.showQuickPick(items, { title: node.finding.title, placeHolder }))?.option.letter;
}

/** VS Code passes no node for a row that was clicked during a redraw. */
function needingNode(run: (node: never) => Promise<unknown>) {
  return async (node: unknown) => {
    if (node) await run(node as never);
    else void vscode.window.showInformationMessage("The findings had just changed, so nothing was done. Try again.");
  };
}

export function nodeCommands(server: Server) {
  const onFinding =
    (command: string, more: object = {}) =>
    ({ root, finding }: FindingNode | OptionNode) =>
      server.execute(command, { root, id: finding.id, ...more });

  const onOption = (command: string, question: string) => async (node: FindingNode | OptionNode) => {
    const option = await chooseOption(node, question);
    if (option) await onFinding(command, { option })(node);
  };

  const commands = {
    apply: onOption("fixwright.apply", "Which fix should be committed?"),
    preview: onOption("fixwright.preview", "Which fix should be shown?"),
    commitOwn: onFinding("fixwright.apply", { option: "manual" }),
    setBase: onFinding("fixwright.setBase"),
    dismiss: onFinding("fixwright.dismiss"),
    restore: onFinding("fixwright.dismiss", { undo: true }),
    undo: onFinding("fixwright.undo"),

    applyGroup: ({ root, by, key }: GroupNode) =>
      by === "phase"
        ? server.execute("fixwright.applyPhase", { root, phase: Number(key) })
        : server.execute("fixwright.applyRule", { root, rule: key }),

    reveal: async ({ finding }: FindingNode) => {
      const uri = vscode.Uri.parse(finding.uri);
      const { line, character } = server.liveRange(uri, finding.id)?.start ?? finding.range.start;
      const selection = new vscode.Range(line, character, line, character);
      await vscode.window.showTextDocument(uri, { selection, preserveFocus: true });
    },
  };
  return Object.fromEntries(Object.entries(commands).map(([name, run]) => [name, needingNode(run)]));
}
