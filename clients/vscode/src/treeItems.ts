// How each node of the Findings view looks. The words in `contextValue` switch on its buttons in package.json.
import { basename } from "node:path";
import { ThemeColor, ThemeIcon, TreeItem, TreeItemCollapsibleState } from "vscode";
import type { Finding, FixOption, Severity } from "./protocol";
import { type FindingNode, type GroupNode, isPending, type OptionNode, type TreeNode, usableOptions } from "./tree";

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

const groupIcons: Record<GroupNode["by"], string> = {
  phase: "layers",
  file: "file",
  rule: "law",
  workspace: "root-folder",
  page: "list-flat",
};

const safetyRemarks: Record<FixOption["safety"], string> = {
  safe: "",
  unknown: "safety unknown",
  unsafe: "unsafe",
  manual: "needs your judgement",
};

const staleAdvice = "Its fix does not fit the code as it is now. Scan again, or say which version the report saw.";

function joined(...parts: (string | false)[]): string {
  return parts.filter(Boolean).join(" · ");
}

function placeOf({ path, range }: Finding): string {
  return path ? `${path}:${range.start.line + 1}` : "";
}

function groupItem({ by, key, label, findings }: GroupNode, expanded: boolean): TreeItem {
  const counts = { open: 0, stale: 0, fixed: 0, dismissed: 0 };
  for (const { status } of findings) counts[status]++;
  const item = new TreeItem(label, expanded || by === "workspace" ? Expanded : Collapsed);
  item.description = joined(
    ...Object.entries(counts).map(([status, count]) => count > 0 && `${count.toLocaleString("en")} ${status}`),
  );
  item.iconPath = counts.open + counts.stale === 0 ? doneIcon : new ThemeIcon(groupIcons[by]);
  const isBatch = (by === "phase" || by === "rule") && key !== "";
  if (isBatch && findings.some((finding) => usableOptions(finding).length > 0)) item.contextValue = "batch";
  return item;
}

function findingIcon({ status, severity }: Finding): ThemeIcon {
  if (status === "fixed") return doneIcon;
  if (status === "stale") return icon("history", "disabledForeground");
  return status === "dismissed" ? icon("eye-closed", "disabledForeground") : severityIcons[severity];
}

function findingItem(node: FindingNode, expanded: boolean): TreeItem {
  const { finding, by } = node;
  const { id, title, status, severity, tool, rule, options } = finding;
  const hasChildren = isPending(finding) && options.length > 0;
  const place = placeOf(finding);
  // The findings of one rule mostly have one title, which would fill the row.
  const [label, detail] = by === "rule" && rule && place ? [basename(place), title] : [title, rule || id];
  const item = new TreeItem(label, hasChildren ? (expanded && options.length > 1 ? Expanded : Collapsed) : None);
  item.description = joined(status !== "open" && status, detail, place);
  item.tooltip = [title, joined(id, severity, status), joined(tool, rule, place)].join("\n");
  if (status === "stale") item.tooltip += `\n${staleAdvice}`;
  item.iconPath = findingIcon(finding);
  item.contextValue = joined(
    status,
    isPending(finding) && "pending",
    usableOptions(finding).length > 0 && "fixable",
    isPending(finding) && finding.needsBase === true && "needsBase",
  );
  item.command = { command: "fixwright.ui.reveal", title: "Go to Finding", arguments: [node] };
  return item;
}

export function remarkOn({ usable, worded, safety }: FixOption): string {
  if (!usable) return worded ? "needs a fixer in fixwright.toml" : "cannot be applied to the code as it is now";
  return joined(worded && "by a fixer", safetyRemarks[safety]);
}

function optionItem(node: OptionNode): TreeItem {
  const { finding, option } = node;
  const usable = usableOptions(finding).includes(option);
  const item = new TreeItem(option.heading, None);
  item.description = remarkOn(option);
  item.iconPath = usable
    ? new ThemeIcon(option.worded ? "sparkle" : "lightbulb")
    : icon("circle-slash", "disabledForeground");
  if (usable) item.contextValue = "fixable";
  // Previewing a worded option runs its fixer, which is too much for a mere click.
  if (usable && !option.worded) item.command = { command: "fixwright.ui.preview", title: "Preview", arguments: [node] };
  return item;
}

export function treeItem(node: TreeNode, expanded: boolean): TreeItem {
  const item =
    node.kind === "group"
      ? groupItem(node, expanded)
      : node.kind === "finding"
        ? findingItem(node, expanded)
        : optionItem(node);
  item.id = node.id;
  return item;
}
