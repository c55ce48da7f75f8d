import * as vscode from 'vscode';

const LEFT_OUT = '**/{node_modules,.git}/**';

/** The paths of the workspace's files whose names end so. `suffix` has no character that a glob reads. */
export async function filesEnding(suffix: string, most?: number): Promise<string[]> {
  const uris = await vscode.workspace.findFiles(`**/*${suffix}`, LEFT_OUT, most);
  return uris.filter(({ scheme }) => scheme === 'file').map(({ fsPath }) => fsPath);
}
