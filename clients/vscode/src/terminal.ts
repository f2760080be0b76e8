import { delimiter, dirname } from "node:path";
import type * as vscode from "vscode";
import { bundledServer } from "./settings";

/** Appends the bundled server to the terminals' `PATH`, so that a `fixwright` that the user installed still wins. */
export function addToTerminalPath({
  extensionPath,
  environmentVariableCollection: variables,
}: vscode.ExtensionContext) {
  variables.clear();
  const bundled = bundledServer(extensionPath);
  if (!bundled) return;
  variables.description = "Adds the `fixwright` command";
  // A login shell's profile may replace PATH, so shell integration adds it again.
  variables.append("PATH", delimiter + dirname(bundled), {
    applyAtProcessCreation: true,
    applyAtShellIntegration: true,
  });
}
