import { basename } from 'node:path';
import * as vscode from 'vscode';
import { ResponseError } from 'vscode-languageclient/node';
import { causeOf, hasCode } from '../server/util/failure';
import type { Translate } from '../server/api/labels';
import type { FailureData } from '../server/api/protocol';

export const t: Translate = (message, ...args) => vscode.l10n.t(message, ...args);

/** Defuses untrusted text. A notification turns `[a](command:b)` into a link, and a file can have such a name. */
export function plain(text: string): string {
  return text.replaceAll('](', '] (');
}

export function nameOf(path: string): string {
  return plain(basename(path));
}

/** The server's causes are English. Those that never vary have translations. */
export function causeText(error: unknown): string {
  const cause = causeOf(error);
  return plain(vscode.l10n.bundle?.[cause]?.toString() ?? cause);
}

export function failureCode(error: unknown): FailureData['code'] {
  return error instanceof ResponseError ? (error.data as FailureData | undefined)?.code : undefined;
}

export function isCancel(error: unknown): boolean {
  return failureCode(error) === 'cancelled' || hasCode(error, 'cancelled') || error instanceof vscode.CancellationError;
}

/** A cancel is not shown. `subject` is a path or a name. */
export function showFailure(subject: string, error: unknown): void {
  if (!isCancel(error)) void vscode.window.showErrorMessage(`${nameOf(subject)}: ${causeText(error)}`);
}

const noticed = new Set<string>();

/** Each notice is shown once in a window's life. */
export function showNotices(notices: readonly string[]): void {
  for (const notice of notices.filter((text) => !noticed.has(text) && noticed.add(text)))
    void vscode.window.showWarningMessage(plain(notice));
}

export function flagCount(count: number): string {
  return count === 1 ? t('1 flag') : t('{0} flags', count);
}

export function pageCount(count: number): string {
  return count === 1 ? t('1 page') : t('{0} pages', count);
}
