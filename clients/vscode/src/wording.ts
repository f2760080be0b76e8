export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** Notifications make a link of `[words](command:…)`, and a report's text must not supply a command. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}
