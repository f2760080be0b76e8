// Renders a finding as HTML. A report is untrusted, so all of its text is escaped, and the page's content security
// policy forbids scripts and external resources.
import type { Finding } from "../protocol";
import { joined, placeOf, remarkOn, shortCommit, staleAdvice, statusOf } from "../ui/text";
import type { FindingNode } from "./tree";

/** The only commands that the page's links can run. */
export const linkedCommands = ["fixwright.ui.reveal", "fixwright.ui.showCommit"] as const;

const style = `
  body { padding: 0 12px 12px 20px; line-height: 1.45; overflow-wrap: anywhere; }
  h1 { font-size: 1em; margin: 6px 0; }
  p { margin: 8px 0; white-space: pre-wrap; }
  dl { display: grid; grid-template-columns: max-content 1fr; gap: 2px 10px; margin: 8px 0; }
  dt, .quiet { color: var(--vscode-descriptionForeground); }
  dd { margin: 0; }
  a { text-decoration: none; }`;

function escaped(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

function link(address: string, text: string): string {
  return `<a href="${escaped(address)}">${escaped(text)}</a>`;
}

function commandLink(command: (typeof linkedCommands)[number], node: FindingNode, text: string): string {
  // VS Code decodes the arguments twice, so a percent sign is written as a JSON escape.
  const argument = JSON.stringify([node]).replaceAll("%", "\\u0025");
  return link(`command:${command}?${encodeURIComponent(argument)}`, text);
}

function ruleHtml({ rule, url }: Finding): string {
  return url && /^https?:\/\//i.test(url) ? link(url, rule || url) : escaped(rule);
}

/** Returns each row's heading and HTML. A row whose HTML is empty is not shown. */
function detailRows(node: FindingNode): [string, string][] {
  const { finding } = node;
  const { label, rule, tool, severity, status, phase, path, commit, reason, options } = finding;
  return [
    ["Status", escaped(joined(statusOf(finding), severity, phase > 0 && `phase ${phase}`))],
    ["Reason", escaped(reason ?? "")],
    ["Commit", commit ? commandLink("fixwright.ui.showCommit", node, shortCommit(commit)) : ""],
    ["Place", path && commandLink("fixwright.ui.reveal", node, placeOf(finding))],
    ["Id", label === rule ? "" : escaped(label)],
    ["Rule", ruleHtml(finding)],
    ["Tool", escaped(tool)],
    [
      "Fixes",
      options.map((option) => escaped(joined(option.heading, status === "open" && remarkOn(option)))).join("<br>"),
    ],
  ];
}

function body(node: FindingNode): string {
  const { title, description, status } = node.finding;
  const paragraphs = [status === "stale" && staleAdvice, description !== title && description];
  return [
    `<h1>${escaped(title)}</h1>`,
    ...paragraphs.map((text) => (text ? `<p>${escaped(text)}</p>` : "")),
    "<dl>",
    ...detailRows(node).map(([name, html]) => html && `<dt>${name}</dt><dd>${html}</dd>`),
    "</dl>",
  ].join("");
}

export function detailsPage(node: FindingNode | undefined): string {
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>${style}</style>
</head>
<body>${node ? body(node) : '<p class="quiet">Select a finding to see its details.</p>'}</body>
</html>`;
}
