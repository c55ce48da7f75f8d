// Compares the model's LaTeX with the evidence, by the symbols that it draws.
import type { DraftBlock } from '../core/analysis';
import { textOf, type Block } from '../core/block';
import { leftToRight } from '../core/geometry';
import { isFromOcr, isUnread, lineText, wordsOf, type Word } from '../core/lines';
import type { ModelProfile } from '../core/modelProfile';
import type { Flag } from '../core/page';
import { EQUATION_NUMBER } from '../text/patterns';
import { FUNCTION_NAME } from '../extract/maths/symbols';
import { UNKNOWN } from '../extract/textLayer/clean';
import { symbolsIn, symbolsOf } from '../text/latex';
import { flattenScripts } from '../text/text';
import { isEnglishWord } from '../text/vocabulary';
import { minBy } from '../util/collections';
import { countLacking } from './differences';
import { OCR_CONFIDENCE } from './evidence';
import { disagreement, NO_WRITING, unreadFlag } from './flags';
import { withLettersSeen } from './maths/letters';
import { checkByInk } from './oneReader';

/** The OCR engine knows few symbols and no levels, but its digits hold, and so do its whole words. */
const WHOLE_WORD = /^[A-Za-z][a-z]{3,}$/;

const PLAIN_WORD = /^([A-Za-z][a-z]{2,}|[Oo]r|[Ii]f)[.,:]?$/;
// The model writes these for the three dots of "therefore": at the start of a formula, or after a comma.
const OPENING_DOTS = /^(\\(c?dots?|colon|quad)(?![A-Za-z])|\\[,; ]|[.: ])+/;
const INNER_DOTS = /(?<=,(\\[,; ]|\\quad)*)((\\cdot|\\colon)(?![A-Za-z]) ?)+/g;

const MALFORMED: Flag = { code: 'malformed', message: 'This formula does not render.' };
const AS_PLAIN_TEXT: Flag = { code: 'uncertain', message: 'This formula was read as plain text.' };
const ARRANGEMENT: Flag = { code: 'uncertain', message: 'The symbols of this formula may be arranged wrongly.' };

const spelt = (reading: Block): string => symbolsOf(textOf(reading))?.join('') ?? '';
const isDigit = (symbol: string): boolean => /\d/.test(symbol);

export function checkFormula(draft: DraftBlock, all: readonly Block[], profile: ModelProfile): Block {
  const spelling = wordsOf(draft.lines).filter((word) => isFromOcr(word) && /\p{L}/u.test(word.text));
  const areSure = spelling.every(({ confidence }) => confidence >= OCR_CONFIDENCE.sure);
  const seenSymbols = areSure ? spelling.flatMap(({ text }) => symbolsIn(flattenScripts(text))) : [];
  const readings = all
    .filter((reading) => textOf(reading) !== '')
    .map((reading): Block => {
      const lettered = withLettersSeen(profile.repairs.formula(textOf(reading)), seenSymbols);
      const text = withNumber(withWords(withDollars(lettered, draft), draft), draft);
      const flags = symbolsOf(text) ? reading.flags : [...reading.flags, MALFORMED];
      return { ...reading, kind: 'formula', text, flags };
    });
  if (textOf(draft) !== '') return checkRebuilt(draft, readings);

  const words = wordsOf(draft.lines);
  const seen = draft.lines.map(lineText).join(' ');
  const best = minBy(readings, (reading) => reading.flags.length + countMismatches(reading, words));
  if (!best) {
    const text = seen.trim();
    return { ...draft, kind: 'text', text, flags: [text === '' ? unreadFlag(words) : AS_PLAIN_TEXT] };
  }
  if (best.flags.length > 0) return best;
  // Any marks may be taken for a formula, such as a torn edge, and two readings may make up the same one.
  if (words.length === 0) return { ...best, flags: [NO_WRITING] };
  if (countMismatches(best, words) > 0) return { ...best, flags: [disagreement(undefined, seen, draft.reader)] };
  const other = readings.find((reading) => reading !== best && reading.flags.length === 0);
  if (!other) return checkByInk([best], [], profile);
  return spelt(best) === spelt(other) ? best : { ...best, flags: [disagreement(undefined, textOf(other), 'model')] };
}

/** Counts the sure digits and words of the evidence that a reading lacks, and the digits that it adds. */
function countMismatches(reading: Block, words: readonly Word[]): number {
  const sure = words.filter(({ confidence }) => confidence >= OCR_CONFIDENCE.sure).map(({ text }) => text);
  const symbols = symbolsOf(textOf(reading)) ?? [];
  const seen = sure.flatMap(symbolsIn).filter(isDigit);
  const read = symbols.filter(isDigit);
  // The OCR engine may miss the small digit of each subscript or superscript, and seldom more.
  const scripts = textOf(reading).match(/[_^]/g)?.length ?? 0;
  const added = words.length > 0 && sure.length === words.length ? Math.max(0, countLacking(read, seen) - scripts) : 0;
  const misspelt = sure.filter((text) => WHOLE_WORD.test(text) && !symbols.join('').includes(text));
  return countLacking(seen, read) + added + misspelt.length;
}

/** The file gives the symbols. Where their arrangement is a guess, the model's stands if it has the same ones. */
function checkRebuilt(draft: DraftBlock, readings: readonly Block[]): Block {
  const rebuilt = symbolsOf(textOf(draft));
  if (rebuilt && !draft.needsModel) return draft;
  const words = wordsOf(draft.lines);
  const unread = words.filter(isUnread);
  // A glyph that the file does not name is written as a square, and may be any one symbol.
  const isUnnamed = words.some(({ glyphs }) => glyphs?.some(({ text }) => text.includes(UNKNOWN)));
  const known = (rebuilt ?? []).filter((symbol) => !isUnnamed || symbol !== '□');
  const confirmed = readings.find((reading) => {
    const symbols = symbolsOf(textOf(reading)) ?? [];
    const addsNone = unread.length > 0 || !rebuilt || symbols.length === rebuilt.length;
    return reading.flags.length === 0 && countLacking(known, symbols) === 0 && addsNone;
  });
  if (confirmed) return confirmed;
  if (!rebuilt) return { ...draft, flags: [MALFORMED] };
  if (readings.length > 0) return { ...draft, flags: [disagreement(undefined, textOf(readings[0]), 'model')] };
  return { ...draft, flags: [unread.length > 0 ? unreadFlag(unread) : ARRANGEMENT] };
}

/** A model spells the words in a scanned formula as variables, and takes the sign for "therefore" for dots. OCR knows both. */
function withWords(latex: string, { lines }: DraftBlock): string {
  const [first, ...rest] = wordsOf(lines).filter(isFromOcr).sort(leftToRight);
  if (!first) return latex;
  const names = [first, ...rest].flatMap(({ text, confidence }) =>
    confidence >= OCR_CONFIDENCE.sure ? (PLAIN_WORD.exec(text)?.[1] ?? []) : [],
  );
  const worded = names
    .filter((name) => isEnglishWord(name.toLowerCase()) && !FUNCTION_NAME.test(name))
    .reduce((text, name) => text.replace(new RegExp(`(?<=^|\\\\[,; ])${name}(?![A-Za-z])`), `\\text{${name}}`), latex);
  if (latex.includes('\\therefore')) return worded;
  if (![first, ...rest].some(({ text }) => text.includes('∴'))) return worded;
  const inner = worded.replace(INNER_DOTS, '\\therefore ');
  return first.text.startsWith('∴') ? `\\therefore ${inner.replace(OPENING_DOTS, '')}` : inner;
}

/** A model writes a section sign for the dollar sign of an amount. One stays only where the evidence has it. */
function withDollars(latex: string, { lines }: DraftBlock): string {
  const hasSectionSign = lines.some((line) => lineText(line).includes('§'));
  return hasSectionSign ? latex : latex.replace(/\\S(?=\d)/g, () => '\\$');
}

/** Adds the number of an equation where it is printed inside the box and the reading left it out. */
function withNumber(latex: string, { lines }: DraftBlock): string {
  const words = wordsOf(lines).sort(leftToRight);
  const ends = [words.at(-1)?.text ?? '', words.at(0)?.text ?? ''];
  const number = ends.find((text) => EQUATION_NUMBER.test(text) && /\d/.test(text));
  return number && !symbolsOf(latex)?.join('').includes(number) ? `${latex}\\quad${number}` : latex;
}
