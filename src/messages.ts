import { basename } from 'node:path';
import * as vscode from 'vscode';
import { causeOf } from '../server/document/failure';

/** A notification turns `[a](command:b)` into a link, and a file can have such a name. */
export function plain(text: string): string {
  return text.replaceAll('](', '] (');
}

export function nameOf(path: string): string {
  return plain(basename(path));
}

export function showFailure(path: string, error: unknown): void {
  void vscode.window.showErrorMessage(`${nameOf(path)}: ${plain(causeOf(error))}`);
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
