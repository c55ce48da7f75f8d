import { commonest, median, shareOf } from '../util/collections';
import { isProse, wordsOf, type Line, type Word } from './lines';
import { isInlineMaths } from '../text/text';

// Strokes this many times as wide as the body's are bold, whatever the font is called.
export const BOLD_WEIGHT = 1.27;
// Nearly all the words of a bold line have strokes at least this many times as wide as the body's.
const MIN_BOLD_WEIGHT = 1.12;
// The share of its words that give a line a style.
const NEARLY_ALL = 0.85;
// Prose alone tells the body's look if it has this many lines, and this share of the page's words.
const PROSE = { minLines: 2, minShare: 0.4 };
// Type that is larger than the median by a ratio in this range is the body, given these lines of prose and this share of the words.
const LARGER_BODY = { minRatio: 1.08, maxRatio: 1.4, minLines: 4, minShare: 0.2 };
// A word is in the body's size if it differs by less than this share.
const SIZE_TOLERANCE = 0.1;

/** How a page's running text looks. */
export interface Body {
  size: number;
  weight: number;
  face?: string;
  bold: boolean;
  monospace: boolean;
}

export function bodyOf(lines: readonly Line[]): Body {
  const prose = lines.filter(isProse);
  const isMostlyProse =
    prose.length >= PROSE.minLines && wordsOf(prose).length > PROSE.minShare * wordsOf(lines).length;
  const main = withoutSmallPrint(wordsOf(isMostlyProse ? prose : lines), prose);
  const size = median(main.map((word) => word.size)) || 1;
  const words = main.filter((word) => Math.abs(word.size - size) < SIZE_TOLERANCE * size);
  return {
    size,
    weight: median(words.map(({ weight }) => weight)),
    face: commonest(words.map(({ face }) => face)),
    bold: shareOf(words, ({ bold }) => bold) > 0.5,
    monospace: shareOf(words, ({ monospace }) => monospace) > 0.5,
  };
}

/** Footnotes may outnumber the text above them, and the larger type is then the body. */
function withoutSmallPrint(words: Word[], prose: readonly Line[]): Word[] {
  const middle = median(words.map(({ size }) => size));
  const larger = words.filter(
    ({ size }) => size > LARGER_BODY.minRatio * middle && size < LARGER_BODY.maxRatio * middle,
  );
  const isBody =
    prose.filter(({ size }) => size > LARGER_BODY.minRatio * middle).length >= LARGER_BODY.minLines &&
    larger.length > LARGER_BODY.minShare * words.length &&
    shareOf(larger, ({ bold }) => bold) < 0.5;
  return isBody ? larger : words;
}

/** The words that tell a line's font. Markers, numbers and maths are often set in another. */
export function tellingWords(lines: readonly Line[]): Word[] {
  const words = wordsOf(lines);
  const lettered = words.filter(({ text }) => /\p{L}{2}/u.test(text) && !isInlineMaths(text));
  return lettered.length > 0 ? lettered : words;
}

export function isBold(lines: readonly Line[], body: Body): boolean {
  const words = tellingWords(lines);
  if (!body.bold && shareOf(words, ({ bold }) => bold) > NEARLY_ALL) return true;
  const isHeavy = (word: Word, factor: number): boolean =>
    (word.face === undefined || word.face !== body.face) &&
    word.weight * Math.min(1, Math.sqrt(word.size / body.size)) > factor * body.weight;
  return (
    shareOf(words, (word) => isHeavy(word, BOLD_WEIGHT)) > 0.5 &&
    shareOf(words, (word) => isHeavy(word, MIN_BOLD_WEIGHT)) > NEARLY_ALL
  );
}

export function isMonospace(lines: readonly Line[]): boolean {
  return shareOf(wordsOf(lines), ({ monospace }) => monospace) > NEARLY_ALL;
}

/** Whether the sizes come from the file, and are not estimates from the ink. */
export function isExact({ words }: Line): boolean {
  return words[0].glyphs !== undefined;
}
