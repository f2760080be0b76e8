// The Findings view's filter.
import type { Finding, Workspace } from "../protocol";
import { placeOf } from "../ui/text";

/** Returns a function that says whether the finding has a word, which must be in lower case. */
function searcherOf(finding: Finding): (word: string) => boolean {
  const { id, label, rule, title, path, tool, severity, status, reason } = finding;
  const text = [label, rule, title, path, tool, severity, status, reason].join("\n").toLowerCase();
  return (word) => {
    // A generated id ends in a hash, in which short words would be found by chance.
    if (text.includes(word) || id.toLowerCase().startsWith(word)) return true;
    // A line must match whole, so that `a.py:1` leaves out `a.py:12`. Tools often print a column after it.
    const place = /^(.*?:\d+)(:\d+)?:?$/.exec(word)?.[1];
    return place !== undefined && placeOf(finding).toLowerCase().endsWith(place);
  };
}

function matchesWord(has: (word: string) => boolean, word: string): boolean {
  // A lone minus is the start of an exclusion that the user is still typing.
  if (word === "-") return true;
  return word.startsWith("-") ? !has(word.slice(1)) : has(word);
}

/** Keeps the findings that have every word of `filter`, and none of the words that start with a minus. */
export function filtered(workspaces: Workspace[], filter: string): Workspace[] {
  const words = filter.toLowerCase().match(/\S+/g);
  if (!words) return workspaces;
  const matches = (finding: Finding) => {
    const has = searcherOf(finding);
    return words.every((word) => matchesWord(has, word));
  };
  return workspaces.map((workspace) => ({ ...workspace, findings: workspace.findings.filter(matches) }));
}
