import { basename } from 'node:path';
import * as vscode from 'vscode';
import { ConnectionError, ResponseError } from 'vscode-languageclient/node';
import { causeOf, Failure, hasCode } from '../server/util/failure';
import type { Translate } from '../server/api/labels';
import type { FailureData } from '../server/api/protocol';
import { explain, explainNotice, type Explanation, type Remedy } from './advice';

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
  return plain(translated(causeOf(error)));
}

function translated(cause: string): string {
  return vscode.l10n.bundle?.[cause]?.toString() ?? cause;
}

/** `error` may also be a cause that the server gave as text. */
export function explanationOf(error: unknown): Explanation {
  // The server's own failures all carry data.
  const isLost = error instanceof ConnectionError || (error instanceof ResponseError && error.data === undefined);
  const ownCode = error instanceof Failure ? error.code : typeof error === 'string' ? 'input' : undefined;
  const cause = causeOf(error);
  return explain({ code: isLost ? 'lost' : (failureCode(error) ?? ownCode), cause, translated: translated(cause) }, t);
}

/** The advice comes first, since a notification shows only its first line until it is opened. */
export function wordingOf({ advice, cause }: Explanation, subject?: string): string {
  return plain([advice, subject === undefined ? cause : `${nameOf(subject)}: ${cause}`].filter(Boolean).join(' '));
}

/** Shows a message with a button for each remedy, and runs the one that is chosen. */
export async function offer(
  level: 'Error' | 'Warning' | 'Information',
  message: string,
  remedies: readonly Remedy[],
): Promise<void> {
  const answer = await vscode.window[`show${level}Message`](message, ...remedies.map(({ title }) => title));
  const chosen = remedies.find(({ title }) => title === answer);
  if (chosen) await vscode.commands.executeCommand(...chosen.run);
}

export function failureCode(error: unknown): FailureData['code'] {
  return error instanceof ResponseError ? (error.data as FailureData | undefined)?.code : undefined;
}

export function isCancel(error: unknown): boolean {
  return failureCode(error) === 'cancelled' || hasCode(error, 'cancelled') || error instanceof vscode.CancellationError;
}

/** A cancel is not shown. `subject` is a path or a name. */
export function showFailure(subject: string, error: unknown): void {
  if (isCancel(error)) return;
  const explanation = explanationOf(error);
  void offer('Error', wordingOf(explanation, subject), explanation.remedies);
}

const noticed = new Set<string>();

/** Each notice is shown once in a window's life. */
export function showNotices(notices: readonly string[]): void {
  for (const notice of notices.filter((text) => !noticed.has(text) && noticed.add(text))) {
    const explanation = explainNotice(notice, t);
    void offer('Warning', wordingOf(explanation), explanation.remedies);
  }
}

export function flagCount(count: number): string {
  return count === 1 ? t('1 flag') : t('{0} flags', count);
}

export function pageCount(count: number): string {
  return count === 1 ? t('1 page') : t('{0} pages', count);
}
