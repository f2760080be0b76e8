// The Findings view's filter.
import type { Finding, Workspace } from "../protocol";

function searchedText({ label, rule, title, path, tool, severity, status, reason }: Finding): string {
  return [label, rule, title, path, tool, severity, status, reason].join("\n").toLowerCase();
}

function matchesWord(text: string, word: string): boolean {
  // A lone minus is the start of an exclusion that the user is still typing.
  if (word === "-") return true;
  return word.startsWith("-") ? !text.includes(word.slice(1)) : text.includes(word);
}

/** Keeps the findings that have every word of `filter`, and none of the words that start with a minus. */
export function filtered(workspaces: Workspace[], filter: string): Workspace[] {
  const words = filter.toLowerCase().match(/\S+/g);
  if (!words) return workspaces;
  const matches = (finding: Finding) => {
    const text = searchedText(finding);
    return words.every((word) => matchesWord(text, word));
  };
  return workspaces.map((workspace) => ({ ...workspace, findings: workspace.findings.filter(matches) }));
}
