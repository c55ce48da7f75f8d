// Spells out the other words that OCR may have seen where it was unsure.
import { MIN_ODDS, type Rival } from '../../core/lines';
import type { ReadCharacter } from '../../image/ocr';
import { groupBy } from '../../util/collections';

/** This many spellings are followed through a word, and kept. */
const BEAM = 48;

const CORE = /[\p{L}\p{N}](.*[\p{L}\p{N}])?/u;

/** The text without the punctuation at its ends. */
export const coreIn = (text: string): string => CORE.exec(text)?.[0] ?? '';

export function rivalsOf(word: readonly ReadCharacter[]): Rival[] {
  if (word.every(({ rivals }) => !rivals?.length)) return [];
  let spellings: Rival[] = [{ text: '', odds: 1 }];
  for (const { text, rivals = [] } of word) {
    const choices = [{ text, odds: 1 }, ...rivals.filter((rival) => !rival.text.includes(' '))];
    const longer = spellings.flatMap((head) =>
      choices.map((next) => ({ text: head.text + next.text, odds: head.odds * next.odds })),
    );
    spellings = likeliest(longer.filter(({ odds }) => odds >= MIN_ODDS));
  }
  const own = coreIn(word.map(({ text }) => text).join(''));
  const cores = spellings.map(({ text, odds }) => ({ text: coreIn(text), odds }));
  return likeliest(cores.filter(({ text }) => text !== own && text !== ''));
}

function likeliest(spellings: readonly Rival[]): Rival[] {
  const sorted = spellings.toSorted((a, b) => b.odds - a.odds);
  return [...groupBy(sorted, ({ text }) => text).values()].slice(0, BEAM).map(([best]) => best);
}
