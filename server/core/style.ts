import { commonest, median, shareOf } from '../util/collections';
import { isProse, wordsOf, type Line, type Word } from './lines';
import { isInlineMaths } from '../text/text';

// Strokes this much wider than the body's are bold, whatever the font is called.
export const BOLD_WEIGHT = 1.27;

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
  const all = wordsOf(prose.length >= 2 && wordsOf(prose).length > 0.4 * wordsOf(lines).length ? prose : lines);
  // Footnotes may outnumber the text above them, and the larger type is then the body.
  const middle = median(all.map(({ size }) => size));
  const larger = all.filter(({ size }) => size > 1.08 * middle && size < 1.4 * middle);
  const main =
    prose.filter(({ size }) => size > 1.08 * middle).length >= 4 &&
    larger.length > 0.2 * all.length &&
    shareOf(larger, ({ bold }) => bold) < 0.5
      ? larger
      : all;
  const size = median(main.map((word) => word.size)) || 1;
  const words = main.filter((word) => Math.abs(word.size - size) < 0.1 * size);
  return {
    size,
    weight: median(words.map(({ weight }) => weight)),
    face: commonest(words.map(({ face }) => face)),
    bold: shareOf(words, ({ bold }) => bold) > 0.5,
    monospace: shareOf(words, ({ monospace }) => monospace) > 0.5,
  };
}

/** The words whose look counts: not markers, numbers or maths. */
export function tellingWords(lines: readonly Line[]): Word[] {
  const words = wordsOf(lines);
  const lettered = words.filter(({ text }) => /\p{L}{2}/u.test(text) && !isInlineMaths(text));
  return lettered.length > 0 ? lettered : words;
}

export function isBold(lines: readonly Line[], body: Body): boolean {
  const words = tellingWords(lines);
  if (!body.bold && shareOf(words, ({ bold }) => bold) > 0.85) return true;
  const isHeavy = (word: Word, factor: number): boolean =>
    (word.face === undefined || word.face !== body.face) &&
    word.weight * Math.min(1, Math.sqrt(word.size / body.size)) > factor * body.weight;
  return (
    shareOf(words, (word) => isHeavy(word, BOLD_WEIGHT)) > 0.5 && shareOf(words, (word) => isHeavy(word, 1.12)) > 0.85
  );
}

export function isMonospace(lines: readonly Line[]): boolean {
  return shareOf(wordsOf(lines), ({ monospace }) => monospace) > 0.85;
}

/** Whether the sizes come from the file, and are not estimates from the ink. */
export function isExact({ words }: Line): boolean {
  return words[0].glyphs !== undefined;
}
