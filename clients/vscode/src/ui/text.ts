// Formats and escapes the text that the extension shows.
import type { Finding, FixOption } from "../protocol";

const safetyRemarks: Record<FixOption["safety"], string> = {
  safe: "",
  unknown: "safety unknown",
  unsafe: "unsafe",
  manual: "needs your judgement",
};

export const staleAdvice =
  "Its fix does not fit the code as it is now. Scan again, or say which version the report saw.";

export function joined(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(" · ");
}

export function placeOf({ path, range }: Finding): string {
  return path ? `${path}:${range.start.line + 1}` : "";
}

/** Returns the note beside an option: why it cannot be used, or who makes it and how safe it is. */
export function remarkOn({ usable, worded, safety }: FixOption): string {
  if (!usable) return worded ? "needs a fixer in fixwright.toml" : "cannot be applied to the code as it is now";
  return joined(worded && "by a fixer", safetyRemarks[safety]);
}

/** Returns the finding's status, and says whose a dismissal is. */
export function statusOf({ status, shared }: Finding): string {
  if (status !== "dismissed") return status;
  return shared ? "dismissed for the team" : "dismissed for me";
}

/**
 * Says what a rule is about, by the commonest title of its findings. If the titles differ, the names that they quote
 * are left out first.
 */
export function ruleSummary(findings: Finding[]): string {
  const titles = findings.map(({ title }) => title);
  if (new Set(titles).size === 1) return titles[0] ?? "";
  const counts = new Map<string, number>();
  for (const title of titles) {
    const general = title.replace(/`[^`]*`|"[^"]*"|‘[^’]*’|(?<!\w)'[^']*'/g, "…");
    counts.set(general, (counts.get(general) ?? 0) + 1);
  }
  return [...counts].sort(([, a], [, b]) => b - a)[0]?.[0] ?? "";
}

export function shortCommit(commit: string): string {
  return commit.slice(0, 7);
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * Breaks up Markdown links. A notification turns `[text](command:…)` into a link, and a report must not be able to
 * supply a command.
 */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}

/** Escapes `$(name)`, which a quick pick would draw as an icon. Findings in shell scripts often contain it. */
export function withoutIcons(text: string): string {
  return text.replace(/\$\([\w~-]+\)/g, "\\$&");
}
