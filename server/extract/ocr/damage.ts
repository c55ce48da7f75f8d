import { median } from '../../util/collections';
import { heightOf, intersects, overlapX, overlapY, widthOf, type Box } from '../../core/geometry';
import { lineOf, PLAIN, wordsOf, type Line, type Word } from '../../core/lines';
import type { Ink } from '../ink/ink';
import { clutterAround, unexplainedMarks } from '../ink/inkLines';

// Of the sharpness of the page's usual word.
const BLURRED = 0.5;
const MIN_WORDS = 6;
// Font sizes between a smudge and a word of its row, as across a table's column.
const ROW_REACH = 12;
const MAX_CLUTTER = 0.05;
const MAX_INK_BESIDE = 0.18;
const CUT_CONFIDENCE = 0.75;

/** Marks the words from pixels that are smudged on an otherwise sharp page, and adds those that are past reading. */
export function markBlurred(lines: Line[], ink: Ink): Line[] {
  const words = wordsOf(lines.filter(({ angle }) => angle === undefined)).filter(
    ({ source, box, size }) => source !== 'text-layer' && widthOf(box) > size,
  );
  const sharpness = new Map(words.map((word) => [word, ink.strokes(word.box).sharpness]));
  const usual = median([...sharpness.values()]);
  const blurred = new Set(words.filter((word) => sharpness.get(word)! < BLURRED * usual));
  // Many soft words are a picture of a lower resolution.
  const most = Math.max(3, words.length / 50);
  if (words.length < MIN_WORDS || blurred.size > most) return lines;
  const smudges = smudgesBeside(words, lines, ink).filter(({ box }) => ink.strokes(box).sharpness < BLURRED * usual);
  const mark = (word: Word): Word => (blurred.has(word) ? { ...word, blurred: true } : word);
  const marked = blurred.size > 0 ? lines.map((line) => ({ ...line, words: line.words.map(mark) })) : lines;
  return smudges.length > most ? marked : [...marked, ...smudges.map((word) => lineOf([word]))];
}

/** As unread words: marks of a word's size that stand clear, in the row of one of `words`. */
function smudgesBeside(words: readonly Word[], lines: readonly Line[], ink: Ink): Word[] {
  // Smaller marks are mostly scraps of a photo.
  const least = 0.8 * median(words.map(({ size }) => size));
  return unexplainedMarks(ink.marks, lines).flatMap(({ box }) => {
    const height = heightOf(box);
    if (widthOf(box) < Math.max(least, 0.8 * height)) return [];
    const beside = words.find(
      ({ box: other, size }) =>
        height > 0.55 * size &&
        height < 1.5 * size &&
        overlapY(box, other) > 0.7 * height &&
        overlapX(box, other) > -ROW_REACH * size,
    );
    if (!beside || clutterAround(box, ink) > MAX_CLUTTER) return [];
    const { baseline, size, weight, box: row } = beside;
    const place: Box = [box[0], row[1], box[2], row[3]];
    return { ...PLAIN, text: '', box: place, baseline, size, weight, source: 'ink', confidence: 0 };
  });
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
    word.source === 'line-reader' && /\d\d/.test(word.text) && isCut(word)
      ? { ...word, confidence: Math.min(word.confidence, CUT_CONFIDENCE) }
      : word;
  return lines.map((line) => (line.angle === undefined ? { ...line, words: line.words.map(doubt) } : line));
}
