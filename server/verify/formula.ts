import { textOf, type Block } from '../core/block';
import { minBy } from '../util/collections';
import { leftToRight } from '../core/geometry';
import { isUnread, lineText, textSourceOf, wordsOf } from '../core/lines';
import type { Flag } from '../core/page';
import { longestCommonSubsequence } from '../text/similarity';
import type { DraftBlock } from '../core/analysis';
import { EQUATION_NUMBER } from '../extract/maths/display';
import { UNKNOWN } from '../extract/textLayer/clean';
import { disagreement, NO_WRITING, unreadFlag } from './flags';
import { symbolsIn, symbolsOf } from '../text/latex';
import { checkByInk } from './oneReader';
import type { ModelProfile } from '../core/modelProfile';

const SURE_SYMBOL = 0.9;
const WORD = /^[A-Za-z][a-z]{3,}$/;
const MALFORMED: Flag = { code: 'malformed', message: 'This formula does not render.' };

/** How many of `wanted` are not among `found`, in any order. */
function countLacking(wanted: readonly string[], found: readonly string[]): number {
  return wanted.length - longestCommonSubsequence(wanted.toSorted(), found.toSorted()).length;
}

/** Compares the model's LaTeX with the evidence by the symbols that it draws. */
export function checkFormula(draft: DraftBlock, all: readonly Block[], profile: ModelProfile): Block {
  const words = wordsOf(draft.lines);
  const readings = all
    .filter((reading) => textOf(reading) !== '')
    .map((reading): Block => {
      const text = withNumber(profile.repairs.formula(textOf(reading)), draft);
      return {
        ...reading,
        kind: 'formula',
        text,
        flags: symbolsOf(text) ? reading.flags : [...reading.flags, MALFORMED],
      };
    });
  if (textOf(draft) !== '') return checkRebuilt(draft, readings);
  if (readings.length === 0) {
    const text = draft.lines.map(lineText).join(' ').trim();
    return {
      ...draft,
      kind: 'text',
      text,
      flags: [text === '' ? unreadFlag(words) : { code: 'uncertain', message: 'This formula was read as plain text.' }],
    };
  }

  // The OCR engine knows few symbols and no levels, but its digits hold.
  const seen = words
    .filter(({ confidence }) => confidence >= SURE_SYMBOL)
    .flatMap(({ text }) => symbolsIn(text).filter((symbol) => /\d/.test(symbol)));
  const digitsOf = (reading: Block): string[] =>
    (symbolsOf(textOf(reading)) ?? []).filter((symbol) => /\d/.test(symbol));
  // It may miss the small digit of a script, and seldom more.
  const isAllSeen = words.length > 0 && words.every(({ confidence }) => confidence >= SURE_SYMBOL);
  const surplus = (reading: Block): number =>
    isAllSeen ? Math.max(0, countLacking(digitsOf(reading), seen) - (textOf(reading).match(/[_^]/g)?.length ?? 0)) : 0;
  // The OCR engine's whole words hold too.
  const names = words.filter(({ text, confidence }) => confidence >= SURE_SYMBOL && WORD.test(text));
  const misspelt = (reading: Block): number => {
    const spelt = symbolsOf(textOf(reading))?.join('') ?? '';
    return names.filter(({ text }) => !spelt.includes(text)).length;
  };
  const lacking = (reading: Block): number =>
    countLacking(seen, digitsOf(reading)) + surplus(reading) + misspelt(reading);
  const best = minBy(readings, (reading) => reading.flags.length + lacking(reading))!;
  if (best.flags.length > 0) return best;
  // Any marks may be taken for a formula, such as a torn edge, and two readings may make up the same one.
  if (words.length === 0) return { ...best, flags: [NO_WRITING] };
  if (lacking(best) > 0)
    return {
      ...best,
      flags: [
        disagreement(
          undefined,
          draft.lines.map(lineText).join(' '),
          textSourceOf(draft.lines) === 'text-layer' ? 'text-layer' : 'line-reader',
        ),
      ],
    };
  const other = readings.find((reading) => reading !== best && reading.flags.length === 0);
  if (!other) return checkByInk([best], [], profile);
  const isSame = symbolsOf(textOf(best))?.join('') === symbolsOf(textOf(other))?.join('');
  return isSame ? best : { ...best, flags: [disagreement(undefined, textOf(other), 'model')] };
}

/** The file gives the symbols. Where their arrangement is a guess, the model's stands if it has the same ones. */
function checkRebuilt(draft: DraftBlock, readings: readonly Block[]): Block {
  const own = symbolsOf(textOf(draft));
  if (own && !draft.needsModel) return draft;
  const words = wordsOf(draft.lines);
  const unread = words.filter(isUnread);
  // A glyph that the file does not name is written as a square, and may be any one symbol.
  const isUnnamed = words.some(({ glyphs }) => glyphs?.some(({ text }) => text.includes(UNKNOWN)));
  const known = (own ?? []).filter((symbol) => !isUnnamed || symbol !== '□');
  const fits = (reading: Block): boolean => {
    const symbols = symbolsOf(textOf(reading)) ?? [];
    return (
      reading.flags.length === 0 &&
      countLacking(known, symbols) === 0 &&
      (unread.length > 0 || !own || symbols.length === own.length)
    );
  };
  const confirmed = readings.find(fits);
  if (confirmed) return confirmed;
  if (!own) return { ...draft, flags: [MALFORMED] };
  if (readings.length > 0) return { ...draft, flags: [disagreement(undefined, textOf(readings[0]), 'model')] };
  return {
    ...draft,
    flags: [
      unread.length > 0
        ? unreadFlag(unread)
        : { code: 'uncertain', message: 'The symbols of this formula may be arranged wrongly.' },
    ],
  };
}

/** The model may leave out the number of an equation that is inside its box. */
function withNumber(latex: string, { lines }: DraftBlock): string {
  const words = wordsOf(lines).sort(leftToRight);
  const number = [words.at(-1), words.at(0)].find(
    (word) => word && EQUATION_NUMBER.test(word.text) && /\d/.test(word.text),
  )?.text;
  return number && !symbolsOf(latex)?.join('').includes(number) ? `${latex}\\quad${number}` : latex;
}
