// Finds the files that a command is meant for.
import { basename } from 'node:path';
import { filterAsync } from 'es-toolkit';
import * as vscode from 'vscode';
import { hasReadableExtension, SOURCE_EXTENSIONS } from '../server/api/sourceNames';
import { Failure } from '../server/util/failure';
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
  if (uri.scheme !== 'file') throw new Failure('usage', 'Pagefork reads only files on disk; save it to a folder first');
  return uri.fsPath;
}

export async function activeOrPicked({ takesOutputs = true } = {}): Promise<vscode.Uri | undefined> {
  const active = activeFile();
  if (active && (isSource(active) || (takesOutputs && isOutput(active) && hasRecord(active)))) return active;
  return (await vscode.window.showOpenDialog(sourceDialog()))?.[0];
}

/** On Windows and Linux one dialog can't take both files and folders, so the user first says which. */
export async function pickedFilesOrFolder(): Promise<vscode.Uri[]> {
  const active = activeFile();
  const title = t('From which files?');
  const choice = await vscode.window.showQuickPick<vscode.QuickPickItem & { dialog?: vscode.OpenDialogOptions }>(
    [
      ...(active && isSource(active) ? [{ label: `$(file) ${basename(active.fsPath)}` }] : []),
      { label: `$(files) ${t('Files…')}`, dialog: { ...sourceDialog(), canSelectMany: true } },
      { label: `$(folder) ${t('A Folder…')}`, dialog: { canSelectFiles: false, canSelectFolders: true } },
    ],
    { title },
  );
  if (!choice) return [];
  return choice.dialog ? ((await vscode.window.showOpenDialog({ ...choice.dialog, title })) ?? []) : [active!];
}

function activeFile(): vscode.Uri | undefined {
  return (vscode.window.tabGroups.activeTabGroup.activeTab?.input as { uri?: vscode.Uri } | undefined)?.uri;
}

function sourceDialog(): vscode.OpenDialogOptions {
  return { filters: { [t('PDFs and images')]: SOURCE_EXTENSIONS } };
}
