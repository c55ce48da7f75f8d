import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { renamed, type Rename } from '../../server/api/rename';
import { isPreview, VIEW_TYPE } from '../markdownEditor';

const pathOf = ({ input }: vscode.Tab): string | undefined => (input as { uri?: vscode.Uri } | undefined)?.uri?.fsPath;

/** VS Code puts a renamed file's default editor in the place of its preview, and so shows a PDF's bytes. This puts the preview back. */
export class Reopener implements vscode.Disposable {
  /** The previews that closed as their sources went away. The tabs may change before the rename is reported, or after. */
  #closed: { path: string; column: vscode.ViewColumn }[] = [];
  #renames: readonly Rename[] = [];
  readonly #listener = vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
    for (const tab of closed.filter(isPreview))
      if (!existsSync(pathOf(tab)!)) this.#closed.push({ path: pathOf(tab)!, column: tab.group.viewColumn });
    this.#reopen();
  });

  follow(renames: readonly Rename[]): void {
    this.#renames = renames;
    this.#reopen();
  }

  dispose(): void {
    this.#listener.dispose();
  }

  #reopen(): void {
    this.#closed = this.#closed.filter(({ path, column }) => {
      const target = renamed(path, this.#renames);
      const group = vscode.window.tabGroups.all.find(({ viewColumn }) => viewColumn === column);
      const standIn = target !== path && group?.tabs.find((tab) => pathOf(tab) === target && !isPreview(tab));
      if (standIn) void replaceByPreview(standIn, target);
      return !standIn;
    });
  }
}

async function replaceByPreview({ group: { viewColumn }, isActive }: vscode.Tab, path: string): Promise<void> {
  const options = { viewColumn, preview: false, preserveFocus: true, background: !isActive };
  await vscode.commands.executeCommand('vscode.openWith', vscode.Uri.file(path), VIEW_TYPE, options);
  // VS Code may have closed it already, and a tab that is gone can't be closed.
  const group = vscode.window.tabGroups.all.find((one) => one.viewColumn === viewColumn);
  await vscode.window.tabGroups.close(group?.tabs.filter((tab) => pathOf(tab) === path && !isPreview(tab)) ?? [], true);
}
