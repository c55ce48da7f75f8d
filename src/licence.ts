import * as vscode from 'vscode';
import type { ModelCard } from '../server/api/modelCards';

let asking: Promise<boolean> | undefined;

/** Whether the user accepts a model's terms. Jobs that fail at once share one dialog. */
export function acceptsTerms(card: ModelCard): Promise<boolean> {
  return (asking ??= ask(card).finally(() => (asking = undefined)));
}

async function ask({ title, terms }: ModelCard): Promise<boolean> {
  const t = vscode.l10n.t;
  const question = t('Do you accept the licence of {0}?', title);
  const detail = terms?.(t).join('\n\n');
  return (await vscode.window.showWarningMessage(question, { modal: true, detail }, t('Accept'))) !== undefined;
}
