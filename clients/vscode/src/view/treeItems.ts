// Turns the nodes of the Findings view into rows. The `when` clauses in package.json match the words in a row's
// `contextValue` to choose its buttons.
import { basename } from "node:path";
import { ThemeColor, ThemeIcon, TreeItem, TreeItemCollapsibleState } from "vscode";
import type { Finding, Severity } from "../protocol";
import { joined, placeOf, remarkOn, ruleSummary, shortCommit, staleAdvice, statusOf } from "../ui/text";
import {
  type FindingNode,
  type GroupNode,
  isDismissedByUser,
  isFixable,
  isPending,
  type OptionNode,
  type TreeNode,
  usableOptions,
} from "./tree";

const { None, Collapsed, Expanded } = TreeItemCollapsibleState;

const icon = (name: string, color: string) => new ThemeIcon(name, new ThemeColor(color));
const doneIcon = icon("pass-filled", "testing.iconPassed");

const severityIcons: Record<Severity, ThemeIcon> = {
  critical: icon("flame", "problemsErrorIcon.foreground"),
  high: icon("error", "problemsErrorIcon.foreground"),
  medium: icon("warning", "problemsWarningIcon.foreground"),
  low: icon("info", "problemsInfoIcon.foreground"),
  info: icon("comment", "descriptionForeground"),
};

const groupIcons: Record<Exclude<GroupNode["by"], "severity">, string> = {
  phase: "layers",
  file: "file",
  rule: "law",
  workspace: "root-folder",
  page: "list-flat",
};

function groupItem({ by, key, label, findings }: GroupNode, expanded: boolean): TreeItem {
  const counts = { open: 0, stale: 0, fixed: 0, dismissed: 0 };
  for (const { status } of findings) counts[status]++;
  const item = new TreeItem(label, expanded || by === "workspace" ? Expanded : Collapsed);
  const summary = by === "rule" && key !== "" && ruleSummary(findings);
  item.description = joined(
    ...Object.entries(counts).map(([status, count]) => count > 0 && `${count.toLocaleString("en")} ${status}`),
    summary,
  );
  if (summary) item.tooltip = `${label}: ${summary}\n${joined(findings[0]?.tool, findings[0]?.url)}`;
  const pending = counts.open + counts.stale > 0;
  const ownIcon = by === "severity" ? severityIcons[key as Severity] : new ThemeIcon(groupIcons[by]);
  item.iconPath = pending ? ownIcon : doneIcon;
  item.contextValue = joined(
    findings.some(isFixable) && "batch",
    pending && "somePending",
    counts.dismissed > 0 && "someDismissed",
    findings.some(isDismissedByUser) && "shareable",
  );
  return item;
}

function findingIcon({ status, severity }: Finding): ThemeIcon {
  if (status === "fixed") return doneIcon;
  if (status === "stale") return icon("history", "disabledForeground");
  return status === "dismissed" ? icon("eye-closed", "disabledForeground") : severityIcons[severity];
}

function statusText(finding: Finding): string {
  const { commit, reason } = finding;
  const status = statusOf(finding);
  if (commit) return `${status} in ${shortCommit(commit)}`;
  return reason ? `${status}: ${reason}` : status;
}

function collapsibleStateOf(finding: Finding, expanded: boolean): TreeItemCollapsibleState {
  if (!isPending(finding) || finding.options.length === 0) return None;
  return expanded && finding.options.length > 1 ? Expanded : Collapsed;
}

function findingItem(node: FindingNode, expanded: boolean): TreeItem {
  const { finding, by } = node;
  const { label, title, status, severity, tool, rule, commit } = finding;
  const place = placeOf(finding);
  // The findings of one rule mostly share a title, so under a rule the row starts with the file and line.
  const [name, detail] = by === "rule" && rule && place ? [basename(place), title] : [title, rule || label];
  const item = new TreeItem(name, collapsibleStateOf(finding, expanded));
  const state = statusText(finding);
  item.description = joined(status !== "open" && state, detail, place);
  item.tooltip = [title, joined(label !== rule && label, severity, state), joined(tool, rule, place)].join("\n");
  if (status === "stale") item.tooltip += `\n${staleAdvice}`;
  item.iconPath = findingIcon(finding);
  item.contextValue = joined(
    "finding",
    status,
    commit && "committed",
    isDismissedByUser(finding) && "shareable",
    isPending(finding) && "pending",
    isFixable(finding) && "fixable",
    isPending(finding) && finding.needsBase && "needsBase",
  );
  item.command = { command: "fixwright.ui.reveal", title: "Go to Finding", arguments: [node] };
  return item;
}

function optionItem(node: OptionNode): TreeItem {
  const { finding, option } = node;
  const usable = usableOptions(finding).includes(option);
  const item = new TreeItem(option.heading, None);
  item.description = remarkOn(option);
  item.iconPath = usable
    ? new ThemeIcon(option.worded ? "sparkle" : "lightbulb")
    : icon("circle-slash", "disabledForeground");
  if (usable) item.contextValue = "option fixable";
  // Previewing an option that has no edits runs a fixer, which is too costly to start with a click on the row.
  if (usable && !option.worded) item.command = { command: "fixwright.ui.preview", title: "Preview", arguments: [node] };
  return item;
}

export function treeItem(node: TreeNode, expanded: boolean): TreeItem {
  if (node.kind === "group") return groupItem(node, expanded);
  return node.kind === "finding" ? findingItem(node, expanded) : optionItem(node);
}
