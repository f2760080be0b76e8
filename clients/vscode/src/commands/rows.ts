import * as vscode from "vscode";

/**
 * Wraps a command that needs a row. VS Code passes the clicked row, and also the selection if the row is part of it.
 * For a row that was clicked during a redraw it passes undefined, and the user is asked to try again.
 */
export function requiringRow<Row>(run: (row: never, selection: Row[]) => Promise<unknown>) {
  return async (row?: Row, selection?: Row[]) => {
    if (row && (selection ?? []).every(Boolean)) await run(row as never, selection ?? [row]);
    else void vscode.window.showInformationMessage("The findings had just changed, so nothing was done. Try again.");
  };
}
