import type { Finding } from "./protocol";

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function placeOf(finding: Finding): string {
  return finding.path ? `${finding.path}:${finding.range.start.line + 1}` : "";
}

/** Notifications make a link of `[words](command:…)`, and a report's text must not supply a command. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}
