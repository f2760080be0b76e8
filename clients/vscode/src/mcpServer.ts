import * as vscode from "vscode";
import { serverPath } from "./settings";

/** The part of the API of VS Code 1.101 that is used here. The extension also runs in editors that lack it. */
interface McpApi {
  McpStdioServerDefinition?: new (label: string, command: string, args: string[]) => { cwd?: vscode.Uri };
  lm?: {
    registerMcpServerDefinitionProvider?: (
      id: string,
      provider: { onDidChangeMcpServerDefinitions: vscode.Event<void>; provideMcpServerDefinitions: () => object[] },
    ) => vscode.Disposable;
  };
}

/** Offers `fixwright mcp` to the editor's agents, once for each folder, if the editor can take such an offer. */
export function offerMcpServer(context: vscode.ExtensionContext): void {
  const { McpStdioServerDefinition: Definition, lm } = vscode as unknown as McpApi;
  if (!Definition || !lm?.registerMcpServerDefinitionProvider) return;

  const definitions = () => {
    const folders = vscode.workspace.workspaceFolders ?? [];
    return folders.map((folder) => {
      const label = folders.length === 1 ? "Fixwright" : `Fixwright (${folder.name})`;
      const definition = new Definition(label, serverPath(context.extensionPath), ["mcp"]);
      definition.cwd = folder.uri;
      return definition;
    });
  };
  const changed = new vscode.EventEmitter<void>();
  context.subscriptions.push(
    changed,
    vscode.workspace.onDidChangeWorkspaceFolders(() => {
      changed.fire();
    }),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("fixwright.serverPath")) changed.fire();
    }),
    lm.registerMcpServerDefinitionProvider("fixwright", {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions: definitions,
    }),
  );
}
