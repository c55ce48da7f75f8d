import * as vscode from 'vscode';
import { hasReadableExtension, SOURCE_EXTENSIONS } from '../server/document/sourceNames';
import { showFailure } from './messages';
import { ParseCommand } from './parseCommand';
import { Passwords } from './passwords';
import { Previews } from './previews';
import { Server } from './server';

const SOURCE_FILTER = { 'PDFs and images': SOURCE_EXTENSIONS };

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  server = new Server(context);
  const passwords = new Passwords();
  const previews = new Previews(context, server, passwords);
  const parse = new ParseCommand(server, passwords, previews);

  context.subscriptions.push(
    // The Explorer also passes its whole selection. A tab passes something else there, and the palette nothing.
    vscode.commands.registerCommand('pagefork.parse', async (clicked?: vscode.Uri, selection?: unknown) => {
      const chosen =
        Array.isArray(selection) && selection.length > 0 ? (selection as vscode.Uri[]).filter(isSource) : [];
      const single = chosen.length > 0 ? undefined : (clicked ?? (await activeOrPicked(isSource)));
      await Promise.all((single ? [single] : chosen).map((uri) => onDisk(uri, (path) => parse.run(path))));
    }),
    vscode.commands.registerCommand('pagefork.showPreview', async (clicked?: vscode.Uri) => {
      const uri =
        clicked ?? (await activeOrPicked((active) => isSource(active) || /\.(md|pagefork\.json)$/.test(active.path)));
      if (uri) await onDisk(uri, (path) => previews.show(path));
    }),
  );
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}

function isSource({ path }: vscode.Uri): boolean {
  return hasReadableExtension(path);
}

async function activeOrPicked(suits: (uri: vscode.Uri) => boolean): Promise<vscode.Uri | undefined> {
  const active = (vscode.window.tabGroups.activeTabGroup.activeTab?.input as { uri?: vscode.Uri } | undefined)?.uri;
  return active && suits(active) ? active : (await vscode.window.showOpenDialog({ filters: SOURCE_FILTER }))?.[0];
}

async function onDisk(uri: vscode.Uri, work: (path: string) => Promise<void>): Promise<void> {
  try {
    if (uri.scheme !== 'file') throw new Error('Pagefork reads only files on disk');
    await work(uri.fsPath);
  } catch (error) {
    showFailure(uri.fsPath, error);
  }
}
