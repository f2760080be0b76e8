// Fixwright's additions to LSP. docs/editors.md describes them.
import { type MessageType, NotificationType, type Range, RequestType } from "vscode-languageclient/node";

export const severities = ["critical", "high", "medium", "low", "info"] as const;
export type Severity = (typeof severities)[number];
export type Status = "open" | "fixed" | "stale" | "dismissed";

export interface FixOption {
  letter: string;
  heading: string;
  safety: "safe" | "unknown" | "unsafe" | "manual";
  worded: boolean;
  usable: boolean;
}

export interface Finding {
  id: string;
  /** What to call it: the id if the report gave one, else the rule. */
  label: string;
  tool: string;
  rule: string;
  severity: Severity;
  title: string;
  description?: string;
  /** The rule's documentation. */
  url?: string | null;
  /** From the workspace's root; empty if the finding names no file. */
  path: string;
  uri: string;
  range: Range;
  /** 0 if the finding is not in the plan. */
  phase: number;
  status: Status;
  /** The commit that fixed it. */
  commit?: string | null;
  /** Why it was dismissed. */
  reason?: string | null;
  /** Its fix may fit once the user says which version the report saw. */
  needsBase?: boolean;
  options: FixOption[];
}

export interface Workspace {
  root: string;
  /** It has a fixwright.toml. */
  configured: boolean;
  reports: string[];
  problem: string | null;
  findings: Finding[];
}

export type Counts = Record<Status | "reports", number> & { sources?: number; configured?: boolean };

export interface Diff {
  title: string;
  diff: string;
  files: { uri: string; before: string | null; after: string | null }[];
}

/** Of the answer to an apply command, what the extension reads. */
export interface Outcome {
  execution_summary: { successful_fixes: unknown[] };
}

export interface Notice {
  type: MessageType;
  message: string;
  undo?: { root: string; ids: string[] };
  log?: string;
}

export const findingsRequest = new RequestType<object, { workspaces: Workspace[] }, void>("fixwright/findings");
export const inspectRequest = new RequestType<{ uri: string }, { dirty: boolean; text: string } | null, void>(
  "fixwright/inspect",
);
export const saveRequest = new RequestType<{ uri: string }, { saved: boolean }, void>("fixwright/save");
export const showDiffRequest = new RequestType<Diff, null, void>("fixwright/showDiff");
export const didChangeFindings = new NotificationType<Counts>("fixwright/didChangeFindings");
export const noticeNotification = new NotificationType<Notice>("fixwright/notice");
