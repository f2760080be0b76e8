// The commands on the rows of the Findings view.
import * as vscode from "vscode";
import type { Server } from "../lsp/server";
import type { Finding } from "../protocol";
import { counted, remarkOn, withoutIcons } from "../ui/text";
import type { DetailsView } from "../view/detailsView";
import {
  type FindingNode,
  findingsByRoot,
  isDismissedByUser,
  isFixable,
  isPending,
  type OptionNode,
  type TreeNode,
  usableOptions,
} from "../view/tree";
import { askForReason } from "./dismissal";
import { requiringRow } from "./rows";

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

/** Returns the wanted findings by repository root. If there are none, shows "No selected finding `requirement`". */
function selectedFindings(
  selection: TreeNode[],
  wanted: (finding: Finding) => boolean,
  requirement: string,
): Map<string, Finding[]> {
  const found = findingsByRoot(selection, wanted);
  if (found.size === 0) void vscode.window.showInformationMessage(`No selected finding ${requirement}.`);
  return found;
}

const idsOf = (findings: Finding[]) => findings.map(({ id }) => id);

export function nodeCommands(server: Server, details: DetailsView) {
  const onFinding =
    (command: string, extra: object = {}) =>
    ({ root, finding }: Row) =>
      server.execute(command, { root, id: finding.id, ...extra });

  const onEachRoot = async (findings: Map<string, Finding[]>, command: string, extra: object = {}) => {
    for (const [root, each] of findings) await server.execute(command, { root, ids: idsOf(each), ...extra });
  };

  /** Sends one request for each repository, all at once, and shows progress in the view until they end. */
  const dismissEach = async (findings: Map<string, Finding[]>, extra: object) => {
    const sent = [...findings].map(([root, each]) =>
      server.execute("fixwright.dismiss", { root, ids: idsOf(each), ...extra }),
    );
    await vscode.window.withProgress({ location: { viewId: "fixwright.findings" } }, () => Promise.all(sent));
  };

  const dismissCommand = (shared: boolean) => async (_: TreeNode, selection: TreeNode[]) => {
    const pending = selectedFindings(selection, isPending, "is open");
    const all = [...pending.values()].flat();
    if (!all[0]) return;
    const subject = all.length > 1 ? counted(all.length, "finding") : `${all[0].label}: ${all[0].title}`;
    const reason = await askForReason(shared ? `for the team: ${subject}` : subject);
    if (reason !== undefined) await dismissEach(pending, { reason, shared });
  };

  /**
   * Makes a command that applies or previews fixes. For one finding, the user picks the option. For several, the server
   * picks the options, and gets only the findings that match the view's filter.
   */
  const fixCommand =
    (commands: { one: string; many: string }, question: string, extra: object = {}) =>
    async (node: TreeNode, selection: TreeNode[]) => {
      if (node.kind === "option" || (node.kind === "finding" && selection.length === 1 && isFixable(node.finding))) {
        const option = await chooseOption(node, question);
        if (option) await onFinding(commands.one, { option, ...extra })(node);
      } else {
        const fixable = selectedFindings(selection, isFixable, "has a fix to apply");
        // The findings without a fix are sent too, so that the question's counts add up to the selection.
        const pending = [...findingsByRoot(selection, isPending)].filter(([root]) => fixable.has(root));
        await onEachRoot(new Map(pending), commands.many, { confirm: true, ...extra });
      }
    };
  const applyCommands = { one: "fixwright.apply", many: "fixwright.applyMany" };
  const apply = fixCommand(applyCommands, "Which fix should be applied?");
  const applyWithoutCommit = fixCommand(applyCommands, "Which fix should be applied, with no commit?", {
    commit: false,
  });

  const commands = {
    apply,
    applyGroup: apply,
    applyWithoutCommit,
    applyGroupWithoutCommit: applyWithoutCommit,
    preview: fixCommand({ one: "fixwright.preview", many: "fixwright.preview" }, "Which fix should be shown?"),
    commitOwn: onFinding("fixwright.apply", { option: "manual" }),
    commitOwnNear: onFinding("fixwright.apply", { option: "manual", hunks: "near" }),
    setBase: onFinding("fixwright.setBase"),
    showCommit: onFinding("fixwright.showCommit"),
    showDetails: (node: Row) => details.show(node),

    undo: (_: TreeNode, selection: TreeNode[]) =>
      onEachRoot(
        selectedFindings(selection, ({ status }) => status === "fixed", "is fixed"),
        "fixwright.undo",
      ),

    dismiss: dismissCommand(false),
    dismissShared: dismissCommand(true),

    shareDismissal: async (_: TreeNode, selection: TreeNode[]) => {
      const mine = [...selectedFindings(selection, isDismissedByUser, "is dismissed for you only").values()].flat();
      // Each finding keeps its reason, and a request has only one.
      for (const reason of new Set(mine.map((finding) => finding.reason ?? ""))) {
        const hasReason = (finding: Finding) => isDismissedByUser(finding) && (finding.reason ?? "") === reason;
        await dismissEach(findingsByRoot(selection, hasReason), { reason, shared: true });
      }
    },

    restore: (_: TreeNode, selection: TreeNode[]) =>
      dismissEach(
        selectedFindings(selection, ({ status }) => status === "dismissed", "is dismissed"),
        { undo: true },
      ),

    reveal: async ({ finding }: FindingNode) => {
      const uri = vscode.Uri.parse(finding.uri);
      const { line, character } = server.liveRange(uri, finding.id)?.start ?? finding.range.start;
      const selection = new vscode.Range(line, character, line, character);
      await vscode.window.showTextDocument(uri, { selection, preserveFocus: true });
    },
  };

  return Object.fromEntries(Object.entries(commands).map(([name, run]) => [name, requiringRow<TreeNode>(run)]));
}
