// Fixwright's additions to LSP. docs/internals/editor-protocol.md describes them.
import { type MessageType, NotificationType, type Range, RequestType } from "vscode-languageclient/node";

export const severities = ["critical", "high", "medium", "low", "info"] as const;
export type Severity = (typeof severities)[number];
export type Status = "open" | "fixed" | "stale" | "dismissed";

export interface FixOption {
  letter: string;
  heading: string;
  safety: "safe" | "unknown" | "unsafe" | "manual";
  /** True if the option has no edits, only a description, and so needs a fixer. */
  worded: boolean;
  /** True if the option fits the current code and, when it is `worded`, a fixer is configured for it. */
  usable: boolean;
}

export interface Finding {
  id: string;
  /** The name to show: the finding's id if the report gave one, otherwise its rule. */
  label: string;
  tool: string;
  rule: string;
  severity: Severity;
  title: string;
  description: string;
  /** The address of the rule's documentation. */
  url?: string | null;
  /** The path is relative to the repository root. It is empty if the finding names no file. */
  path: string;
  uri: string;
  range: Range;
  /** The phase is 0 if the finding is not in the plan. */
  phase: number;
  status: Status;
  /** The commit that fixed the finding. A fix that was made in place has none. */
  commit?: string | null;
  /** The reason why the finding was dismissed. */
  reason?: string | null;
  /** True if the dismissal is the team's, and not only the user's. */
  shared?: boolean;
  /** True if the fix may fit once the user says which version of the code the report was made from. */
  needsBase: boolean;
  options: FixOption[];
}

export interface Workspace {
  root: string;
  /** True if the repository has a fixwright.toml. */
  configured: boolean;
  reports: string[];
  /** The reason why fixes cannot be committed here. */
  problem: string | null;
  /** If this is set, only the findings that are new since this revision are listed. */
  newSince?: string | null;
  findings: Finding[];
}

/** The totals over all workspaces. */
export type Counts = Record<Status | "reports" | "sources", number> & { configured: boolean };

export interface Diff {
  title: string;
  diff: string;
  files: { uri: string; before: string | null; after: string | null }[];
}

/** The part of an apply command's result that the extension reads. */
export interface Outcome {
  execution_summary: { successful_fixes: unknown[] };
}

export interface Notice {
  type: MessageType;
  message: string;
  /** The argument for `fixwright.undo`, if the command made fixes. */
  undo?: { root: string; ids: string[] };
  /** The URI of a file that holds the output of what failed. */
  log?: string;
}

/** A fix that was committed on this branch. */
export interface PastFix {
  finding_id: string;
  commit_hash: string;
  subject: string;
  undone: boolean;
}

export interface Inspection {
  dirty: boolean;
  text: string;
  /** True if a fix should be written to the file, and not to the buffer, as long as the buffer is not dirty. */
  prefersDisk: boolean;
}

export const historyRequest = new RequestType<{ root: string }, { fixes: PastFix[] }, void>("fixwright/history");
export const findingsRequest = new RequestType<object, { workspaces: Workspace[] }, void>("fixwright/findings");
export const inspectRequest = new RequestType<{ uri: string }, Inspection | null, void>("fixwright/inspect");
export const saveRequest = new RequestType<{ uri: string }, { saved: boolean }, void>("fixwright/save");
export const showDiffRequest = new RequestType<Diff, null, void>("fixwright/showDiff");
export const didChangeFindings = new NotificationType<Counts>("fixwright/didChangeFindings");
export const noticeNotification = new NotificationType<Notice>("fixwright/notice");
