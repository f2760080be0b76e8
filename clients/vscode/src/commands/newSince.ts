import { execFile } from "node:child_process";
import { promisify } from "node:util";
import * as vscode from "vscode";

/** The first of these that exists is taken as the default branch. */
const defaultBranches = ["origin/HEAD", "origin/main", "origin/master", "main", "master"];

async function defaultBranch(root: string): Promise<string> {
  const options = { cwd: vscode.Uri.parse(root).fsPath };
  for (const name of defaultBranches) {
    const words = ["rev-parse", "--verify", "--quiet", "--abbrev-ref", name];
    const found = await promisify(execFile)("git", words, options).catch(() => undefined);
    if (found) return found.stdout.trim();
  }
  return "";
}

/** Asks which revision the findings must be new since. Returns undefined if the user cancels. */
export async function askForRevision(root: string): Promise<string | undefined> {
  const revision = await vscode.window.showInputBox({
    title: "Show Only What Is New on This Branch",
    prompt: "The branch or commit that your work started from. Its findings are hidden.",
    value: await defaultBranch(root),
    validateInput: (text) => (text.trim() ? undefined : "Give a branch or a commit, such as main."),
  });
  return revision?.trim();
}
