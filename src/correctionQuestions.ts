// What the user is asked before a correction.
import * as vscode from 'vscode';
import { canTakeOther, type Flag, type Region, type RegionKind } from '../server/core/page';
import { describeFlag, flagName, kindName } from '../server/api/labels';
import { t } from './messages';
import { confirm } from './ui';

const MAX_QUOTE_CHARACTERS = 120;
const MAX_QUOTES = 3;

/** `texts` are the edited regions, as the user has them. */
export async function mayReplaceEdits(texts: readonly string[]): Promise<boolean> {
  const quotes = texts.slice(0, MAX_QUOTES).map((text) => (text === '' ? t('(text that you deleted)') : quote(text)));
  const detail = [...quotes, ...(texts.length > MAX_QUOTES ? ['…'] : [])].join('\n\n');
  return confirm(t('Replace your edits with a new reading?'), detail, t('Replace'));
}

/** Returns indices into the region's flags, or undefined if the user chooses none. */
export async function chooseFlagsToCheck(region: Region): Promise<number[] | undefined> {
  const items = itemsOf(region);
  const settings = { canPickMany: true, placeHolder: t('Which flags have you checked?') } as const;
  if (items.length <= 1) return items.map(({ index }) => index);
  const chosen = await vscode.window.showQuickPick(items, settings);
  return chosen?.length ? chosen.map(({ index }) => index) : undefined;
}

/** Returns undefined if the user chooses none. With no other reading there is no index, and the server reports that. */
export async function chooseOtherReading(region: Region): Promise<{ index?: number } | undefined> {
  const items = itemsOf(region).filter(({ index }) => canTakeOther(region, region.flags[index]));
  if (items.length <= 1) return items.at(0) ?? {};
  return vscode.window.showQuickPick(items, { placeHolder: t('Where is the other reading right?') });
}

export async function askForText(flag: Flag | undefined): Promise<string | undefined> {
  return vscode.window.showInputBox({ title: t('The flagged text'), value: flag?.span?.text });
}

/** `level` counts a heading's `#` marks, or how deep a list item lies, from 1. */
export interface KindChoice {
  kind: RegionKind;
  level?: number;
}

export async function chooseKind(region: Region): Promise<KindChoice | undefined> {
  const item = (
    kind: RegionKind,
    description?: string,
    level?: number,
  ): vscode.QuickPickItem & { choice: KindChoice } => {
    const name = kindName(kind, t);
    return { label: level && level > 1 ? `${name} ${level}` : name, description, choice: { kind, level } };
  };
  const items = [
    item('text'),
    item('title', '#'),
    ...[2, 3, 4, 5, 6].map((level) => item('heading', '#'.repeat(level), level)),
    item('list', '-', 1),
    ...[2, 3].map((level) => item('list', t('nested'), level)),
    ...(['checkbox', 'table', 'formula', 'code', 'figure', 'caption', 'footnote'] as const).map((kind) => item(kind)),
    ...(['header', 'footer'] as const).map((kind) => item(kind, t('left out'))),
  ];
  const placeHolder = t('What is this region? It is now: {0}', kindName(region.kind, t));
  return (await vscode.window.showQuickPick(items, { placeHolder }))?.choice;
}

function itemsOf({ flags }: Region): (vscode.QuickPickItem & { index: number })[] {
  // A quick pick turns `$(name)` into an icon.
  const asText = (text: string): string => quote(text).replaceAll('$(', '$ (');
  return flags.map((flag, index) => ({
    index,
    label: asText(flag.span?.text || flagName(flag.code, t)),
    description: asText(describeFlag(flag, t)),
  }));
}

function quote(text: string): string {
  const characters = [...text.replace(/\s+/g, ' ')];
  return characters.slice(0, MAX_QUOTE_CHARACTERS).join('') + (characters.length > MAX_QUOTE_CHARACTERS ? '…' : '');
}
