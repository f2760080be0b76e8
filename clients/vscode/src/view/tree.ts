// Builds the nodes of the Findings view. A group's children are built only when the group is expanded.
import { basename } from "node:path";
import { type Finding, type FixOption, severities, type Workspace } from "../protocol";

export type Grouping = "phase" | "rule" | "file" | "severity";

export interface GroupNode {
  kind: "group";
  /** The id is stable across refreshes, so that the view remembers what is expanded and selected. */
  id: string;
  root: string;
  by: Grouping | "workspace" | "page";
  /** The phase, rule, path or severity that the group's findings share. It is empty if they have none. */
  key: string;
  label: string;
  findings: Finding[];
  children: () => TreeNode[];
}

export interface FindingNode {
  kind: "finding";
  id: string;
  root: string;
  finding: Finding;
  /** The grouping that the row is shown under. */
  by: Grouping;
}

export interface OptionNode extends Omit<FindingNode, "kind"> {
  kind: "option";
  option: FixOption;
}

export type TreeNode = GroupNode | FindingNode | OptionNode;

/** VS Code fetches every child of an expanded node at once, so longer lists are split into pages. */
const pageSize = 250;

/**
 * Past either limit, findings are grouped by rule by default. A linter's report has a phase for every few findings, or
 * one phase for nearly all, so grouping it by phase does not help.
 */
const maxPhases = 12;
const maxFindingsByPhase = 60;

interface GroupingRule {
  keyOf: (finding: Finding) => string;
  labelOf: (key: string) => string;
  /** Orders the groups. By default they are in the order of their keys, with the empty key last. */
  rankOf?: (key: string, findings: Finding[]) => number;
}

function gravestOf(findings: Finding[]): number {
  return findings.reduce((gravest, { severity }) => Math.min(gravest, severities.indexOf(severity)), Infinity);
}

const groupings: Record<Grouping, GroupingRule> = {
  phase: {
    keyOf: ({ phase }) => (phase ? String(phase) : ""),
    labelOf: (key) => (key ? `Phase ${key}` : "Not planned"),
  },
  file: { keyOf: ({ path }) => path, labelOf: (key) => key || "No file" },
  // The gravest come first, so that a review's critical finding is not buried under a linter's many rules.
  rule: { keyOf: ({ rule }) => rule, labelOf: (key) => key || "No rule", rankOf: (_, findings) => gravestOf(findings) },
  severity: {
    keyOf: ({ severity }) => severity,
    labelOf: (key) => key.charAt(0).toUpperCase() + key.slice(1),
    rankOf: (_, findings) => gravestOf(findings),
  },
};

const collator = new Intl.Collator("en", { numeric: true });

export function isPending({ status }: Finding): boolean {
  return status === "open" || status === "stale";
}

export function isDismissedByUser({ status, shared }: Finding): boolean {
  return status === "dismissed" && !shared;
}

export function usableOptions(finding: Finding): FixOption[] {
  return finding.status === "open" ? finding.options.filter((option) => option.usable) : [];
}

export function isFixable(finding: Finding): boolean {
  return usableOptions(finding).length > 0;
}

export function countOf(workspaces: Workspace[]): number {
  return workspaces.reduce((sum, { findings }) => sum + findings.length, 0);
}

/** Returns the wanted findings in and below `nodes`, without duplicates, by repository root. */
export function findingsByRoot(nodes: TreeNode[], wanted: (finding: Finding) => boolean): Map<string, Finding[]> {
  const found = new Map<string, Finding[]>();
  for (const root of new Set(nodes.map((node) => node.root))) {
    const all = nodes
      .filter((node) => node.root === root)
      .flatMap((node) => (node.kind === "group" ? node.findings : node.finding));
    const kept = [...new Set(all)].filter(wanted);
    if (kept.length > 0) found.set(root, kept);
  }
  return found;
}

export function defaultGrouping(workspaces: Workspace[]): Grouping {
  const withRule = workspaces.flatMap(({ findings }) => findings.filter(({ rule }) => rule !== ""));
  return withRule.length > maxFindingsByPhase || withRule.some(({ phase }) => phase > maxPhases) ? "rule" : "phase";
}

function paged(parentId: string, nodes: (GroupNode | FindingNode)[]): TreeNode[] {
  if (nodes.length <= pageSize) return nodes;
  return Array.from({ length: Math.ceil(nodes.length / pageSize) }, (_, index): GroupNode => {
    const start = index * pageSize;
    const page = nodes.slice(start, start + pageSize);
    const [first, last] = [page[0], page.at(-1)];
    return {
      kind: "group",
      id: `${parentId} page ${index}`,
      root: first?.root ?? "",
      by: "page",
      key: "",
      label:
        first?.kind === "group" && last?.kind === "group"
          ? `${first.label} – ${last.label}`
          : `Findings ${start + 1} – ${start + page.length}`,
      findings: page.flatMap((node) => (node.kind === "group" ? node.findings : node.finding)),
      children: () => page,
    };
  });
}

function byPlace(a: Finding, b: Finding): number {
  return collator.compare(a.path, b.path) || a.range.start.line - b.range.start.line;
}

function bySeverity(a: Finding, b: Finding): number {
  return severities.indexOf(a.severity) - severities.indexOf(b.severity) || byPlace(a, b);
}

function findingNodes(root: string, findings: Finding[], by: Grouping): FindingNode[] {
  return findings
    .toSorted(by === "file" ? byPlace : bySeverity)
    .map((finding) => ({ kind: "finding", id: `${root} finding ${finding.id}`, root, finding, by }));
}

function groupNodes({ root, findings }: Workspace, by: Grouping): TreeNode[] {
  const { keyOf, labelOf, rankOf = (key) => Number(!key) } = groupings[by];
  const members = new Map<string, Finding[]>();
  for (const finding of findings) {
    const key = keyOf(finding);
    if (!members.has(key)) members.set(key, []);
    members.get(key)?.push(finding);
  }
  const groups = [...members]
    .map(([key, findings]) => ({ key, findings, rank: rankOf(key, findings) }))
    .sort((a, b) => a.rank - b.rank || collator.compare(a.key, b.key))
    .map(({ key, findings }): GroupNode => {
      const id = `${root} ${by} of ${key}`;
      const children = () => paged(id, findingNodes(root, findings, by));
      return { kind: "group", id, root, by, key, label: labelOf(key), findings, children };
    });
  return paged(`${root} ${by}`, groups);
}

export function repositoryName({ root }: Workspace): string {
  return decodeURIComponent(basename(root));
}

export function rootNodes(workspaces: Workspace[], by: Grouping): TreeNode[] {
  const shown = workspaces.filter(({ findings }) => findings.length > 0);
  if (workspaces.filter(({ reports }) => reports.length > 0).length <= 1)
    return shown.flatMap((workspace) => groupNodes(workspace, by));
  return shown.map((workspace) => ({
    kind: "group",
    id: workspace.root,
    root: workspace.root,
    by: "workspace",
    key: "",
    label: repositoryName(workspace),
    findings: workspace.findings,
    children: () => groupNodes(workspace, by),
  }));
}

export function childrenOf(node: TreeNode): TreeNode[] {
  if (node.kind === "group") return node.children();
  if (node.kind === "option" || !isPending(node.finding)) return [];
  return node.finding.options.map((option) => ({ ...node, kind: "option", id: `${node.id} ${option.letter}`, option }));
}
