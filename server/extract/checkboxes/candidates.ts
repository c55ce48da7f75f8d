// The squares and rings of a page that are of a letter's size, stand in a row of words, and are not letters.
import { median, minBy, shareOf } from '../../util/collections';
import {
  grow,
  heightOf,
  holdsCentreOf,
  intersects,
  onOneLine,
  overlapX,
  shareInside,
  widthOf,
  type Box,
} from '../../core/geometry';
import { lineOf, type Word } from '../../core/lines';
import { SURE_OCR } from '../../image/ocr';
import { TICK_MARK } from '../../text/ticks';
import type { Ink } from '../ink/ink';
import { unexplainedMarks } from '../ink/inkLines';
import { CJK_LETTER, isTyped, judgeEnclosure, type Enclosure } from './boxOrLetter';
import { buttonContent, contentOf, type BoxContent } from './content';
import { isRing, MIN_SIDE, squaresAt } from './outlines';

// In sizes of the label's font: a box, and the ink that may hold one.
const SIDE = { least: 0.58, most: 2.2 };
const SEED = { least: 0.55, most: 4 };
// In sides of the box.
const TAIL = 0.15;
// The share of a page's words from which it is in Chinese, Japanese or Korean.
const SQUARE_SCRIPT = 0.2;

export interface CheckboxCandidate extends Enclosure {
  isDoubtful: boolean;
  /** Its mark runs out over its outline. */
  hasTail: boolean;
}

export function boxCandidates(words: readonly Word[], ink: Ink): CheckboxCandidate[] {
  const isCjkPage = shareOf(words, ({ text }) => CJK_LETTER.test(text)) > SQUARE_SCRIPT;
  const rowOf = (box: Box): Word[] => words.filter((word) => onOneLine(word.box, box));
  const usual = median(words.map(({ size }) => size));
  // A box that the OCR engine took into a line makes its type seem larger.
  const leastSize = (word: Word): number => (isTyped(word) ? word.size : Math.min(word.size, usual));
  const isSized = (length: number, label: Word, { least, most }: typeof SIDE): boolean =>
    length >= least * leastSize(label) && length <= most * label.size;
  // A box's sides may have been taken for rules.
  const byRules = ink.rules.across.flatMap(([left, top, right, bottom]): Box[] => [
    [left, top, right, top + right - left],
    [left, bottom - (right - left), right, bottom],
  ]);
  const typed = words.filter((word) => isTyped(word) && [...word.text].length > 1);
  const marks = unexplainedMarks(
    ink.marks,
    typed.map((word) => lineOf([word])),
  );
  const seeds = [...byRules, ...marks.map(({ box }) => box)].filter((seed) => spanOf(seed) >= MIN_SIDE);

  const found: CheckboxCandidate[] = [];
  for (const seed of seeds) {
    const row = rowOf(seed);
    if (row.some((word) => isLetterOf(word, seed, leastSize(word)))) continue;
    const nearest = labelOf(seed, row);
    if (!nearest || !isSized(spanOf(seed), nearest, SEED) || found.some(({ box }) => shareInside(box, seed) === 1))
      continue;
    for (const outline of outlinesAt(seed, ink)) {
      const { box } = outline;
      const label = labelOf(box, rowOf(box));
      if (!label || !isSized(heightOf(box), label, SIDE) || found.some((other) => intersects(other.box, box))) continue;
      const word = rowOf(box).find((one) => holdsCentreOf(one.box, box) || holdsCentreOf(box, one.box));
      const enclosure = { ...outline, word, label, ...(word && isTyped(word) && { content: typedContent(word) }) };
      const judgement = judgeEnclosure(enclosure, isCjkPage, ink);
      const hasTail = shareInside(grow(box, TAIL * widthOf(box)), seed) < 1;
      if (judgement !== 'letter') found.push({ ...enclosure, isDoubtful: judgement === 'doubtful', hasTail });
    }
  }
  return found;
}

const spanOf = (box: Box): number => Math.max(widthOf(box), heightOf(box));

function outlinesAt(seed: Box, ink: Ink): Pick<Enclosure, 'box' | 'square' | 'content'>[] {
  if (isRing(seed, ink.mask())) return [{ box: seed, content: buttonContent(seed, ink) }];
  return squaresAt(seed, ink).map((square) => ({ box: square.box, square, content: contentOf(square, ink) }));
}

/** Whether the mark is surely a part of the word, which spares the search for a square around it. */
function isLetterOf(word: Word, mark: Box, size: number): boolean {
  if (!holdsCentreOf(word.box, mark) || [...word.text].length <= 1) return false;
  const isAtEnd = Math.min(mark[0] - word.box[0], word.box[2] - mark[2]) < size / 2;
  // The OCR engine may pass over a box, and run the words on either side of it together.
  const isBoxSized = Math.min(widthOf(mark), heightOf(mark)) > SIDE.least * size;
  return isTyped(word) || (!isAtEnd && !isBoxSized && word.confidence >= SURE_OCR);
}

/** The OCR engine may have run a box into its label, so a word that reaches well beyond the box counts. */
function labelOf(box: Box, row: readonly Word[]): Word | undefined {
  return minBy(
    row.filter((word) => overlapX(word.box, box) < widthOf(word.box) - word.size / 3 && !TICK_MARK.test(word.text)),
    (word) => -overlapX(word.box, box),
  );
}

function typedContent({ text }: Word): BoxContent {
  return /^[Xx×]$/.test(text) ? 'cross' : TICK_MARK.test(text) ? 'tick' : 'other';
}
