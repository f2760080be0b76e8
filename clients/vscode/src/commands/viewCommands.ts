// The commands that choose what the Findings view shows.
import * as vscode from "vscode";
import type { FindingsView } from "../view/findingsView";
import type { Grouping } from "../view/tree";

const groupingLabels: [Grouping, string][] = [
  ["phase", "Phase"],
  ["rule", "Rule"],
  ["file", "File"],
  ["severity", "Severity"],
];

/** The filter is applied after this pause in typing, so that a long list is not filtered for every keystroke. */
const typingPauseMilliseconds = 150;

/** Filters the view as the user types. Enter keeps the new filter, and Escape restores the previous one. */
function editFilter(view: FindingsView): void {
  let kept = view.filter;
  let timer: NodeJS.Timeout | undefined;
  const box = Object.assign(vscode.window.createInputBox(), {
    title: "Filter Findings",
    value: kept,
    placeholder: "For example: unused open -tests/",
    prompt: "Words from the id, rule, title, path, path:line, tool, severity or status. A minus excludes a word.",
    ignoreFocusOut: true,
  });
  box.onDidChangeValue((text) => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      view.filterBy(text);
    }, typingPauseMilliseconds);
  });
  box.onDidAccept(() => {
    kept = box.value;
    box.hide();
  });
  box.onDidHide(() => {
    clearTimeout(timer);
    view.filterBy(kept);
    box.dispose();
  });
  box.show();
}

export function viewCommands(view: FindingsView) {
  return {
    groupBy: async () => {
      const items = groupingLabels.map(([by, label]) => ({
        by,
        label,
        description: by === view.grouping ? "current" : "",
      }));
      const picked = await vscode.window.showQuickPick(items, { placeHolder: "Group findings by" });
      if (picked) await view.groupBy(picked.by);
    },

    filter: async () => {
      if (!view.visible) await vscode.commands.executeCommand("fixwright.findings.focus");
      editFilter(view);
    },

    clearFilter: () => {
      view.filterBy("");
    },
  };
}
