// The commands on the rows of the Findings view.
import * as vscode from "vscode";
import type { Server } from "../lsp/server";
import type { Finding } from "../protocol";
import { counted, remarkOn, withoutIcons } from "../ui/text";
import type { DetailsView } from "../view/detailsView";
import {
  type FindingNode,
  findingsByRoot,
  isFixable,
  isPending,
  type OptionNode,
  type TreeNode,
  usableOptions,
} from "../view/tree";
import { askForReason } from "./dismissal";

type Row = FindingNode | OptionNode;

async function chooseOption(node: Row, placeHolder: string): Promise<string | undefined> {
  if (node.kind === "option") return node.option.letter;
  const options = usableOptions(node.finding);
  if (options.length === 1) return options[0]?.letter;
  const items = options.map((option) => ({
    label: withoutIcons(option.heading),
    description: remarkOn(option),
    option,
  }));
  return (await vscode.window.showQuickPick(items, { title: node.finding.title, placeHolder }))?.option.letter;
}

/** VS Code passes the selection too if the row is part of it, and no node for a row that was clicked during a redraw. */
function needingNode(run: (node: never, selection: TreeNode[]) => Promise<unknown>) {
  return async (node?: TreeNode, selection?: TreeNode[]) => {
    if (node && (selection ?? []).every(Boolean)) await run(node as never, selection ?? [node]);
    else void vscode.window.showInformationMessage("The findings had just changed, so nothing was done. Try again.");
  };
}

/** Says so if there are none. */
function those(selection: TreeNode[], wanted: (finding: Finding) => boolean, lack: string): Map<string, Finding[]> {
  const found = findingsByRoot(selection, wanted);
  if (found.size === 0) void vscode.window.showInformationMessage(`No selected finding ${lack}.`);
  return found;
}

const idsOf = (findings: Finding[]) => findings.map(({ id }) => id);

export function nodeCommands(server: Server, details: DetailsView) {
  const onFinding =
    (command: string, more: object = {}) =>
    ({ root, finding }: Row) =>
      server.execute(command, { root, id: finding.id, ...more });

  const onEachRoot = async (findings: Map<string, Finding[]>, command: string, more: object = {}) => {
    for (const [root, each] of findings) await server.execute(command, { root, ids: idsOf(each), ...more });
  };

  /** The server takes one finding at a time. Sent together, they share its refreshes. */
  const dismissEach = async (findings: Map<string, Finding[]>, more: object) => {
    const sent = [...findings].map(([root, each]) =>
      server.execute("fixwright.dismiss", { root, ids: each.map(({ id }) => id), ...more }),
    );
    await vscode.window.withProgress({ location: { viewId: "fixwright.findings" } }, () => Promise.all(sent));
  };

  const dismissing = (shared: boolean) => async (_: TreeNode, selection: TreeNode[]) => {
    const pending = those(selection, isPending, "is open");
    const all = [...pending.values()].flat();
    if (!all[0]) return;
    const subject = all.length > 1 ? counted(all.length, "finding") : `${all[0].label}: ${all[0].title}`;
    const reason = await askForReason(shared ? `for the team: ${subject}` : subject);
    if (reason !== undefined) await dismissEach(pending, { reason, shared });
  };

  /** For one finding the user picks the option. For more, the server picks, from just the rows that are on show. */
  const onFixes =
    (commands: { one: string; many: string }, question: string, more: object = {}) =>
    async (node: TreeNode, selection: TreeNode[]) => {
      if (node.kind === "option" || (node.kind === "finding" && selection.length === 1 && isFixable(node.finding))) {
        const option = await chooseOption(node, question);
        if (option) await onFinding(commands.one, { option, ...more })(node);
      } else {
        await onEachRoot(those(selection, isFixable, "has a fix to apply"), commands.many, { confirm: true, ...more });
      }
    };
  const applying = { one: "fixwright.apply", many: "fixwright.applyMany" };
  const apply = onFixes(applying, "Which fix should be committed?");
  const applyWithoutCommit = onFixes(applying, "Which fix should be applied?", { commit: false });

  const commands = {
    apply,
    applyGroup: apply,
    applyWithoutCommit,
    applyGroupWithoutCommit: applyWithoutCommit,
    preview: onFixes({ one: "fixwright.preview", many: "fixwright.preview" }, "Which fix should be shown?"),
    commitOwn: onFinding("fixwright.apply", { option: "manual" }),
    commitOwnNear: onFinding("fixwright.apply", { option: "manual", hunks: "near" }),
    setBase: onFinding("fixwright.setBase"),
    showCommit: onFinding("fixwright.showCommit"),
    showDetails: (node: Row) => details.show(node),

    undo: (_: TreeNode, selection: TreeNode[]) =>
      onEachRoot(
        those(selection, ({ status }) => status === "fixed", "is fixed"),
        "fixwright.undo",
      ),

    dismiss: dismissing(false),
    dismissShared: dismissing(true),

    restore: (_: TreeNode, selection: TreeNode[]) =>
      dismissEach(
        those(selection, ({ status }) => status === "dismissed", "is dismissed"),
        { undo: true },
      ),

    reveal: async ({ finding }: FindingNode) => {
      const uri = vscode.Uri.parse(finding.uri);
      const { line, character } = server.liveRange(uri, finding.id)?.start ?? finding.range.start;
      const selection = new vscode.Range(line, character, line, character);
      await vscode.window.showTextDocument(uri, { selection, preserveFocus: true });
    },
  };

  return Object.fromEntries(Object.entries(commands).map(([name, run]) => [name, needingNode(run)]));
}
