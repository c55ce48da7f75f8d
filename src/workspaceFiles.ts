import * as vscode from 'vscode';

const LEFT_OUT = '**/{node_modules,.git}/**';

/** Finds the workspace's files whose names end in `suffix`, which must hold no character that is special in a glob. */
export async function filesEnding(suffix: string, most?: number): Promise<string[]> {
  const uris = await vscode.workspace.findFiles(`**/*${suffix}`, LEFT_OUT, most);
  return uris.filter(({ scheme }) => scheme === 'file').map(({ fsPath }) => fsPath);
}
