// Judges whether a box with no known text under it stands where text would be.
import { sum } from '../../util/collections';
import {
  centreX,
  centreY,
  grow,
  heightOf,
  holdsCentreOf,
  holdsMiddleOf,
  intersects,
  isFlanked,
  overlapX,
  overlapY,
  union,
  widthOf,
  type Box,
} from '../../core/geometry';
import { countWords, isUnread, wordsOf, type Line, type Word } from '../../core/lines';
import { isNumeric } from '../../text/patterns';
import type { Ink } from '../ink/ink';
import { isWithin } from '../limits';
import { indexByExtent, indexByMiddle } from '../rowIndex';
import { nearestAcross } from '../words';

/** On 0..255: the lightest channel of black as a scanner gives it. */
export const BLACK = 100;
/** In font sizes: the height of a box on one line. A rule or a chart's key is lower. */
export const LINE_HEIGHT = { least: 0.72, most: 2.3 };
/** In font sizes: the gap to a word of the same sentence. */
export const SENTENCE_GAP = 1;
// In font sizes: the gap to a word of the same row, and to the paragraph above or below, and the height of a table's cell.
const ROW_REACH = 25;
const PARAGRAPH_GAP = 3;
const MAX_CELL_HEIGHT = 4;
// In font sizes. A box of one line's height that is this wide needs no words beside it, as in an address.
const MIN_LONE_WIDTH = 3;
// In font sizes: by how much edges that are aligned may differ.
const ALIGNED = 0.8;
// In font sizes: the widest space between words, and the most that a key in a chart's legend measures.
const SPACE = 0.6;
const KEY = { width: 2.1, height: 0.9 };
// A box whose width is between these two, in its heights, is a bullet, a key or a checkbox.
const MAX_LETTER_SHAPE = 0.7;
const MIN_SHAPE = 1.35;
// Lines of text have at least this many words where they show that a page has paragraphs.
const MIN_WORDS = 4;
// A chart has at least this many bars, and numbers on its axis.
const MIN_BARS = 3;

const isWide = (box: Box): boolean => widthOf(box) > MIN_SHAPE * heightOf(box);

/** Gives the test of whether a box is among text. `boxes` are all the black boxes of the page, and `size` is its usual font's. */
export function amongTextTest(
  boxes: readonly Box[],
  lines: readonly Line[],
  ink: Ink,
  size: number,
): (box: Box) => boolean {
  const boxesAt = indexByExtent(boxes, (box) => box);
  // A box may have passed for an unread word.
  const words = wordsOf(lines).filter(({ box }) => !boxesAt(centreY(box)).some((other) => holdsCentreOf(other, box)));
  const wordsAt = indexByMiddle(words, ({ box }) => box);
  return (box) => {
    if (!isWide(box)) return isOneLetter(box, wordsAt(box), size);
    const isOneLine = isWithin(heightOf(box), LINE_HEIGHT, size) && widthOf(box) > MIN_LONE_WIDTH * size;
    return (
      (isOneLine || isInRow(box, words, ink) || isInParagraph(box, lines, size)) && !isBar(box, boxes, words, ink, size)
    );
  };
}

/** Whether the two black out lines of one passage. */
export function continuesPassage(box: Box, other: Box, size: number): boolean {
  return (
    isWide(box) &&
    overlapX(box, other) > 0 &&
    overlapY(box, other) > -PARAGRAPH_GAP * size &&
    Math.abs(heightOf(box) - heightOf(other)) < ALIGNED * size
  );
}

/** Whether the box has the size of a word, and a space's width to a line of words on each side. */
export function isInSentence(box: Box, lines: readonly Line[], size: number): boolean {
  if (heightOf(box) < KEY.height * size || heightOf(box) > LINE_HEIGHT.most * size || widthOf(box) < KEY.width * size)
    return false;
  const near = lines.filter(({ words }) =>
    words.some((word) => holdsMiddleOf(box, word.box) && overlapX(box, word.box) > -SPACE * word.size),
  );
  return (
    near.some((line) => line.box[0] < box[0]) &&
    near.some((line) => line.box[2] > box[2]) &&
    sum(near, countWords) >= MIN_WORDS &&
    !wordsOf(near).some((word) => !isUnread(word) && holdsCentreOf(box, word.box))
  );
}

function isOneLetter(box: Box, words: readonly Word[], size: number): boolean {
  const near = words
    .map((word) => word.box)
    .filter((word) => holdsMiddleOf(box, word) && overlapX(box, word) > -SPACE * size);
  return (
    widthOf(box) < MAX_LETTER_SHAPE * heightOf(box) &&
    heightOf(box) > KEY.height * size &&
    heightOf(box) < LINE_HEIGHT.most * size &&
    isFlanked(box, near)
  );
}

function isInRow(box: Box, words: readonly Word[], { rules }: Ink): boolean {
  const row = words.filter((word) => holdsMiddleOf(box, word.box));
  const nearest = nearestAcross(box, row);
  if (!nearest || heightOf(box) < LINE_HEIGHT.least * nearest.size) return false;
  const fillsCell =
    heightOf(box) < MAX_CELL_HEIGHT * nearest.size &&
    [rules.across, rules.down].every((some) => some.some((rule) => intersects(grow(box, nearest.size / 2), rule)));
  const reach = fillsCell || heightOf(box) < LINE_HEIGHT.most * nearest.size ? ROW_REACH : SENTENCE_GAP;
  return overlapX(box, nearest.box) > -reach * nearest.size;
}

/** Whether the box starts where a line of text above or below it does. */
function isInParagraph(box: Box, lines: readonly Line[], size: number): boolean {
  return (
    heightOf(box) > LINE_HEIGHT.least * size &&
    lines.some(
      (line) =>
        !holdsCentreOf(box, line.box) &&
        Math.abs(line.box[0] - box[0]) < ALIGNED * size &&
        overlapY(line.box, box) > -PARAGRAPH_GAP * size &&
        (heightOf(box) < LINE_HEIGHT.most * size || countWords(line) >= MIN_WORDS),
    )
  );
}

/** A chart's bars start level with one another, and stand on an axis or have their values at their ends. */
function isBar(box: Box, boxes: readonly Box[], words: readonly Word[], ink: Ink, size: number): boolean {
  const stack = boxes.filter(
    (other) => Math.abs(other[0] - box[0]) < size / 4 && Math.abs(heightOf(other) - heightOf(box)) < size / 4,
  );
  const ends = new Set(stack.map((bar) => Math.round(bar[2] / size)));
  if (stack.length < MIN_BARS || ends.size < 2) return false;
  const hasValue = (bar: Box): boolean => {
    const after = words.filter((word) => holdsMiddleOf(bar, word.box) && centreX(word.box) > bar[2]);
    const isValue = (word: Word): boolean => isUnread(word) || isNumeric(word.text);
    return after.length <= 2 && after.some((word) => isValue(word) && word.box[0] - bar[2] < SENTENCE_GAP * size);
  };
  const [left, , right, bottom] = union(stack);
  // An axis shows between the bars, where the lines of a passage have only one another.
  const isAxis = (probe: Box): boolean =>
    !stack.some((bar) => intersects(grow(bar, 2), probe)) && ink.extent(probe) !== undefined;
  const isOnAxis = stack.every((bar) =>
    [bar[1] - size / 4, bar[3] + size / 4].some((y) => isAxis([left - 2, y - 0.5, left + 2, y + 0.5])),
  );
  const scale = words.filter(
    (word) =>
      isNumeric(word.text) &&
      word.box[1] > bottom &&
      word.box[1] < bottom + PARAGRAPH_GAP * size &&
      word.box[2] > left - size &&
      word.box[0] < right + ROW_REACH * size,
  );
  return (
    stack.every(hasValue) ||
    isOnAxis ||
    (scale.length >= MIN_BARS && scale.some((word) => Math.abs(centreX(word.box) - left) < size / 2))
  );
}
