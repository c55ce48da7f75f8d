import { median } from '../../document/collections';
import { intersects, widthOf, type Box } from '../../document/geometry';
import { wordsOf, type Line, type Word } from '../../document/lines';
import type { Ink } from './ink';

// Of the sharpness of the page's usual word.
const BLURRED = 0.5;
const MIN_WORDS = 6;
const MAX_INK_BESIDE = 0.18;
const CUT_CONFIDENCE = 0.75;

/** Marks the words from pixels that are smudged on an otherwise sharp page. */
export function markBlurred(lines: Line[], ink: Ink): Line[] {
  const words = wordsOf(lines.filter(({ angle }) => angle === undefined)).filter(
    ({ witness, box, size }) => witness !== 'text-layer' && widthOf(box) > size,
  );
  const sharpness = new Map(words.map((word) => [word, ink.strokes(word.box).sharpness]));
  const usual = median([...sharpness.values()]);
  const blurred = new Set(words.filter((word) => sharpness.get(word)! < BLURRED * usual));
  // Many soft words are a picture of a lower resolution.
  if (words.length < MIN_WORDS || blurred.size === 0 || blurred.size > Math.max(3, words.length / 50)) return lines;
  const mark = (word: Word): Word => (blurred.has(word) ? { ...word, blurred: true } : word);
  return lines.map((line) => ({ ...line, words: line.words.map(mark) }));
}

/** Lowers the confidence of a number with unread ink right beside it, which may be more of its digits. */
export function doubtCutNumbers(lines: Line[], ink: Ink): Line[] {
  const words = wordsOf(lines);
  const isCut = ({ box: [left, top, right], size, baseline }: Word): boolean =>
    [left - 0.6 * size, right + 0.15 * size].some((x) => {
      const beside: Box = [x, top + 0.1 * size, x + 0.45 * size, baseline];
      const isOver = (box: Box): boolean => intersects(box, beside);
      return (
        ink.density(beside) > MAX_INK_BESIDE && !ink.rules.down.some(isOver) && !words.some(({ box }) => isOver(box))
      );
    });
  const doubt = (word: Word): Word =>
    word.witness === 'line-reader' && /\d\d/.test(word.text) && isCut(word)
      ? { ...word, confidence: Math.min(word.confidence, CUT_CONFIDENCE) }
      : word;
  return lines.map((line) => (line.angle === undefined ? { ...line, words: line.words.map(doubt) } : line));
}
