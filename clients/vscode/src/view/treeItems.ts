// How each node of the Findings view looks. The words in `contextValue` switch on its buttons in package.json.
import { basename } from "node:path";
import { ThemeColor, ThemeIcon, TreeItem, TreeItemCollapsibleState } from "vscode";
import type { Finding, Severity } from "../protocol";
import { joined, placeOf, remarkOn, shortCommit, staleAdvice } from "../ui/text";
import {
  type FindingNode,
  type GroupNode,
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
  item.description = joined(
    ...Object.entries(counts).map(([status, count]) => count > 0 && `${count.toLocaleString("en")} ${status}`),
  );
  const pending = counts.open + counts.stale > 0;
  const ownIcon = by === "severity" ? severityIcons[key as Severity] : new ThemeIcon(groupIcons[by]);
  item.iconPath = pending ? ownIcon : doneIcon;
  item.contextValue = joined(
    findings.some(isFixable) && "batch",
    pending && "somePending",
    counts.dismissed > 0 && "someDismissed",
  );
  return item;
}

function findingIcon({ status, severity }: Finding): ThemeIcon {
  if (status === "fixed") return doneIcon;
  if (status === "stale") return icon("history", "disabledForeground");
  return status === "dismissed" ? icon("eye-closed", "disabledForeground") : severityIcons[severity];
}

function findingItem(node: FindingNode, expanded: boolean): TreeItem {
  const { finding, by } = node;
  const { label, title, status, severity, tool, rule, commit, reason, options } = finding;
  const hasChildren = isPending(finding) && options.length > 0;
  const place = placeOf(finding);
  // The findings of one rule mostly have one title, which would fill the row.
  const [name, detail] = by === "rule" && rule && place ? [basename(place), title] : [title, rule || label];
  const item = new TreeItem(name, hasChildren ? (expanded && options.length > 1 ? Expanded : Collapsed) : None);
  const state = commit ? `${status} in ${shortCommit(commit)}` : reason ? `${status}: ${reason}` : status;
  item.description = joined(status !== "open" && state, detail, place);
  item.tooltip = [title, joined(label !== rule && label, severity, state), joined(tool, rule, place)].join("\n");
  if (status === "stale") item.tooltip += `\n${staleAdvice}`;
  item.iconPath = findingIcon(finding);
  item.contextValue = joined(
    "finding",
    status,
    commit && "committed",
    isPending(finding) && "pending",
    isFixable(finding) && "fixable",
    isPending(finding) && finding.needsBase === true && "needsBase",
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
  // Previewing a worded option runs its fixer, which is too much for a mere click.
  if (usable && !option.worded) item.command = { command: "fixwright.ui.preview", title: "Preview", arguments: [node] };
  return item;
}

export function treeItem(node: TreeNode, expanded: boolean): TreeItem {
  if (node.kind === "group") return groupItem(node, expanded);
  return node.kind === "finding" ? findingItem(node, expanded) : optionItem(node);
}
