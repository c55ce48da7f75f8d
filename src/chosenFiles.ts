// Finds the files that a command is meant for.
import { filterAsync } from 'es-toolkit';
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

/** Returns the sources and folders of a multiple selection, or else the clicked item, or else undefined. */
export async function clickedOrSelected(clicked: unknown, selection: unknown): Promise<vscode.Uri[] | undefined> {
  const uris = selected(selection);
  if (uris.length <= 1) return clicked instanceof vscode.Uri ? [clicked] : undefined;
  const isFolder = (uri: vscode.Uri): Thenable<boolean> =>
    vscode.workspace.fs.stat(uri).then(
      ({ type }) => (type & vscode.FileType.Directory) !== 0,
      () => false,
    );
  return filterAsync(uris, async (uri) => isSource(uri) || isFolder(uri));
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
