// Which files a command is meant for.
import * as vscode from 'vscode';
import { hasReadableExtension, SOURCE_EXTENSIONS } from '../server/api/sourceNames';
import { t } from './messages';
import { hasRecord } from './results';

export const isSource = ({ path }: vscode.Uri): boolean => hasReadableExtension(path);
export const isOutput = ({ path }: vscode.Uri): boolean => /\.(md|pagefork\.json)$/.test(path);

/** The Explorer passes its whole selection. A tab passes something else there. */
export function selected(selection: unknown): vscode.Uri[] {
  return Array.isArray(selection) ? selection.filter((item) => item instanceof vscode.Uri) : [];
}

export async function sourcesAndFolders(uris: readonly vscode.Uri[]): Promise<vscode.Uri[]> {
  const stats = await Promise.all(
    uris.map((uri) =>
      vscode.workspace.fs.stat(uri).then(
        ({ type }) => type,
        () => 0,
      ),
    ),
  );
  return uris.filter((uri, at) => isSource(uri) || (stats[at] & vscode.FileType.Directory) !== 0);
}

export function diskPath(uri: vscode.Uri): string {
  if (uri.scheme !== 'file') throw new Error(t('Pagefork reads only files on disk'));
  return uri.fsPath;
}

export async function activeOrPicked({ takesOutputs = true } = {}): Promise<vscode.Uri | undefined> {
  const active = (vscode.window.tabGroups.activeTabGroup.activeTab?.input as { uri?: vscode.Uri } | undefined)?.uri;
  if (active && (isSource(active) || (takesOutputs && isOutput(active) && hasRecord(active)))) return active;
  return (await vscode.window.showOpenDialog({ filters: { [t('PDFs and images')]: SOURCE_EXTENSIONS } }))?.[0];
}
