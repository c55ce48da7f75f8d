// Finds the squares and rings that are of a letter's size, stand in a row of words, and are not letters.
import { shareOf } from '../../util/collections';
import {
  grow,
  heightOf,
  holdsCentreOf,
  intersects,
  longerSide,
  onOneLine,
  overlapX,
  shareInside,
  shorterSide,
  widthOf,
  type Box,
} from '../../core/geometry';
import { isUnread, lineOf, type Word } from '../../core/lines';
import { indexByOverlap } from '../../core/rowIndex';
import { SURE_OCR } from '../../image/ocr';
import { TICK_MARK } from '../../text/ticks';
import type { Ink } from '../ink/ink';
import { unexplainedMarks } from '../ink/inkLines';
import type { Limits } from '../limits';
import { nearestAcross, usualSize } from '../words';
import { SQUARE_SCRIPT, isSoleWord, isTyped, judgeEnclosure, type Enclosure } from './boxOrLetter';
import { ringContent, squareContent, type BoxContent } from './content';
import { isRing, MIN_BOX_SIDE, squaresAt } from './outlines';

// In sizes of the label's font: a box, and a seed, which is a mark that may hold one.
const BOX_SIDE = { least: 0.58, most: 2.2 };
const SEED_SIDE = { least: 0.55, most: 4 };
// In sides of the box: how far a mark reaches beyond it to be a tail.
const TAIL = 0.15;
// In font sizes: how far a label reaches beyond the box.
const MIN_LABEL_REACH = 1 / 3;
// The share of a page's words from which it is in Chinese, Japanese or Korean.
const MIN_CJK_SHARE = 0.2;

export interface CheckboxCandidate extends Enclosure {
  isDoubtful: boolean;
  /** Whether its mark runs out over its outline. */
  hasTail: boolean;
}

export function checkboxCandidates(words: readonly Word[], ink: Ink): CheckboxCandidate[] {
  const isCjkPage = shareOf(words, ({ text }) => SQUARE_SCRIPT.test(text)) > MIN_CJK_SHARE;
  const wordsNear = indexByOverlap(words);
  const rowOf = (box: Box): Word[] => wordsNear(box).filter((word) => onOneLine(word.box, box));
  const usual = usualSize(words);
  // A box that OCR took into a line makes its type seem larger.
  const leastSize = (word: Word): number => (isTyped(word) ? word.size : Math.min(word.size, usual));
  const isSized = (length: number, label: Word, { least, most }: Limits): boolean =>
    length >= least * leastSize(label) && length <= most * label.size;

  const found: CheckboxCandidate[] = [];
  for (const seed of seedsOf(words, ink)) {
    const row = rowOf(seed);
    if (row.some((word) => isLetterOf(word, seed, leastSize(word)))) continue;
    const nearest = labelOf(seed, row);
    if (!nearest || !isSized(longerSide(seed), nearest, SEED_SIDE)) continue;
    if (found.some(({ box }) => shareInside(box, seed) === 1)) continue;
    for (const outline of outlinesAt(seed, ink)) {
      const { box } = outline;
      const label = labelOf(box, rowOf(box));
      if (!label || !isSized(heightOf(box), label, BOX_SIDE) || found.some((one) => intersects(one.box, box))) continue;
      const word = rowOf(box).find((one) => holdsCentreOf(one.box, box) || holdsCentreOf(box, one.box));
      const enclosure = { ...outline, word, label, ...(word && isTyped(word) && { content: typedContent(word) }) };
      const judgement = judgeEnclosure(enclosure, isCjkPage, ink);
      const hasTail = shareInside(grow(box, TAIL * widthOf(box)), seed) < 1;
      if (judgement !== 'letter') found.push({ ...enclosure, isDoubtful: judgement === 'doubtful', hasTail });
    }
  }
  return found;
}

function seedsOf(words: readonly Word[], ink: Ink): Box[] {
  // A box's sides may have been taken for rules.
  const byRules = ink.rules.across.flatMap(([left, top, right, bottom]): Box[] => [
    [left, top, right, top + right - left],
    [left, bottom - (right - left), right, bottom],
  ]);
  const typed = words.filter((word) => isTyped(word) && [...word.text].length > 1).map((word) => lineOf([word]));
  const marks = unexplainedMarks(ink.marks, typed).map(({ box }) => box);
  return [...byRules, ...marks].filter((seed) => longerSide(seed) >= MIN_BOX_SIDE);
}

function outlinesAt(seed: Box, ink: Ink): Pick<Enclosure, 'box' | 'square' | 'content'>[] {
  if (isRing(seed, ink.mask())) return [{ box: seed, content: ringContent(seed, ink) }];
  return squaresAt(seed, ink).map((square) => ({ box: square.box, square, content: squareContent(square, ink) }));
}

/** Whether the mark is surely a part of the word, which spares the search for a square around it. */
function isLetterOf(word: Word, mark: Box, size: number): boolean {
  if (!holdsCentreOf(word.box, mark)) return false;
  // Unread ink is a box only where that is all of its word.
  if (isUnread(word)) return !isSoleWord(word, mark);
  // A box around a lone typed character is wider than that, and is a mark of its own.
  if ([...word.text].length <= 1) return isTyped(word) && widthOf(mark) < widthOf(word.box);
  // OCR may skip a box, and run the words on either side of it together. Even of a broken box, some piece has two sides.
  return isTyped(word) || (shorterSide(mark) <= BOX_SIDE.least * size && word.confidence >= SURE_OCR);
}

/** OCR may have run a box into its label, so a word that reaches well beyond the box counts. */
function labelOf(box: Box, row: readonly Word[]): Word | undefined {
  const isLabel = (word: Word): boolean =>
    overlapX(word.box, box) < widthOf(word.box) - MIN_LABEL_REACH * word.size && !TICK_MARK.test(word.text);
  return nearestAcross(box, row.filter(isLabel));
}

function typedContent({ text }: Word): BoxContent {
  return /^[Xx×]$/.test(text) ? 'cross' : TICK_MARK.test(text) ? 'tick' : 'other';
}
