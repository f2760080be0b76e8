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

export function remarkOn({ usable, worded, safety }: FixOption): string {
  if (!usable) return worded ? "needs a fixer in fixwright.toml" : "cannot be applied to the code as it is now";
  return joined(worded && "by a fixer", safetyRemarks[safety]);
}

export function shortCommit(commit: string): string {
  return commit.slice(0, 7);
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** Notifications make a link of `[words](command:…)`, and a report's text must not supply a command. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}

/** Lists to pick from draw `$(name)` as an icon, and a shell script's findings are full of that. */
export function withoutIcons(text: string): string {
  return text.replace(/\$\([\w~-]+\)/g, "\\$&");
}
