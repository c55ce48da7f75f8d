// Letter-spacing that a writer typed, with a space after every letter, or that is too wide to be told from its gaps.
import type { Glyph } from '../../core/drawing';
import { isEnglishWord } from '../../text/vocabulary';
import { quantile, runsOf } from '../../util/collections';
import { spelling } from '../words';

const MIN_LETTERS = 5;
// A gap between words is at least this many times the usual one between letters.
const WORD_GAP = 1.5;
const USUAL_GAP_QUANTILE = 0.3;

/** Makes words of a line whose words are all single letters, if most of them then spell English. Others may be a grid's labels. */
export function withSpacedLettersJoined(words: Glyph[][]): Glyph[][] {
  const isLetter = (word: Glyph[]): boolean => word.length <= 2 && /^\p{sc=Latin}\p{P}?$/u.test(spelling(word));
  if (words.length < MIN_LETTERS || words[0][0].angle !== 0 || !words.every(isLetter)) return words;
  const gapBetween = (left: Glyph[], right: Glyph[]): number => right[0].x - left.at(-1)!.x - left.at(-1)!.advance;
  const usual = quantile(
    words.slice(1).map((word, at) => gapBetween(words[at], word)),
    USUAL_GAP_QUANTILE,
  );
  const joined = runsOf(words, (run, next) => gapBetween(run.at(-1)!, next) < WORD_GAP * usual).map((run) =>
    run.flat(),
  );
  const known = joined.filter(
    (word) => word.length > 2 && isEnglishWord(spelling(word).replace(/\p{P}/gu, '').toLowerCase()),
  );
  return known.flat().length > words.length / 2 ? joined : words;
}
