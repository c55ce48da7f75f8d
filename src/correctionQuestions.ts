// What the user is asked before a correction that could undo their work.
import * as vscode from 'vscode';
import { canTakeOther, type Region } from '../server/core/page';
import { describeFlag, flagName } from '../server/api/labels';
import { t } from './messages';

const MAX_QUOTE = 120;
const MAX_QUOTES = 3;

/** `texts` are the edited regions, as the user has them. */
export async function mayReplaceEdits(texts: readonly string[]): Promise<boolean> {
  const quotes = texts.slice(0, MAX_QUOTES).map((text) => (text === '' ? t('(text that you deleted)') : quote(text)));
  const question = t('Replace your edits with a new reading?');
  const detail = [...quotes, ...(texts.length > MAX_QUOTES ? ['…'] : [])].join('\n\n');
  return (await vscode.window.showWarningMessage(question, { modal: true, detail }, t('Replace'))) !== undefined;
}

/** By their order in the region. Undefined if the user chooses none. */
export async function chooseFlagsToCheck(region: Region): Promise<number[] | undefined> {
  const items = itemsOf(region);
  const settings = { canPickMany: true, placeHolder: t('Which flags have you checked?') } as const;
  if (items.length <= 1) return items.map(({ index }) => index);
  const chosen = await vscode.window.showQuickPick(items, settings);
  return chosen?.length ? chosen.map(({ index }) => index) : undefined;
}

/** With no other reading there is nothing to choose, and the server says so. Undefined if the user chooses none. */
export async function chooseOtherReading(region: Region): Promise<{ index?: number } | undefined> {
  const items = itemsOf(region).filter(({ index }) => canTakeOther(region, region.flags[index]));
  if (items.length <= 1) return items.at(0) ?? {};
  return vscode.window.showQuickPick(items, { placeHolder: t('Where is the other reading right?') });
}

function itemsOf({ flags }: Region): (vscode.QuickPickItem & { index: number })[] {
  // A list turns `$(name)` into an icon.
  const asText = (text: string): string => quote(text).replaceAll('$(', '$ (');
  return flags.map((flag, index) => ({
    index,
    label: asText(flag.span?.text || flagName(flag.code, t)),
    description: asText(describeFlag(flag, t)),
  }));
}

function quote(text: string): string {
  const characters = [...text.replace(/\s+/g, ' ')];
  return characters.slice(0, MAX_QUOTE).join('') + (characters.length > MAX_QUOTE ? '…' : '');
}
