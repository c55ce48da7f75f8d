// Finds the checkboxes and radio buttons that are only ink: on a scan, or in a form that was flattened.
import {
  centreX,
  heightOf,
  holdsCentreOf,
  intersects,
  isFlanked,
  onOneLine,
  overlapX,
  overlapY,
  shorterSide,
  widthOf,
  type Box,
} from '../../core/geometry';
import { isLevel, type Line, type Word } from '../../core/lines';
import type { DeskewedPage } from '../deskew';
import type { FormField } from '../forms/fields';
import type { Ink } from '../ink/ink';
import type { LoadOcr } from '../ocr/readLines';
import { levelWords } from '../words';
import { isTyped } from './boxOrLetter';
import { checkboxCandidates, type CheckboxCandidate } from './candidates';
import { confirmByOcr } from './confirm';
import { isTickOrCross, isUsualContent } from './content';
import type { Square } from './outlines';

// In sizes of the label's font: the gap from a box to its label, and to the rules of its cell.
const LABEL_REACH = 1.6;
const CELL_REACH = 12;
// In sides of the box: how much two boxes differ when they are of about one size, and when they are printed alike.
const SAME_SIZE = 0.15;
const SAME_PRINT = 0.07;
// In sides of the box: the gap between two options in a column.
const COLUMN_REACH = 4;
// In sides of the box: the greatest thickness of a sideways line. A diagonal watermark's box is far larger.
const MAX_SIDEWAYS_THICKNESS = 4;

export interface DrawnBoxes {
  checkboxes: FormField[];
  /** A key cap is a square around a letter or an icon. */
  keyCaps: Square[];
}

export async function drawnBoxes(
  lines: readonly Line[],
  { ink, drawing }: DeskewedPage,
  loadOcr: LoadOcr,
): Promise<DrawnBoxes> {
  const words = levelWords(lines);
  const candidates = checkboxCandidates(words, ink).filter(
    ({ box }) => !drawing.fields.some((field) => intersects(field.box, box)) && !isInSidewaysLine(box, lines),
  );
  const sure = candidates.filter((one) => !one.isDoubtful && (isUsualContent(one.content) || !one.square));
  const outlined = candidates.filter((one) => !one.isDoubtful || sure.some((two) => areInLine(one, two, SAME_PRINT)));
  const boxes = outlined.filter((one) => isCheckbox(one, outlined, words));
  const others = candidates.filter((one) => !boxes.includes(one));
  const labelled = boxes.filter((one) => isLabelled(one, boxes, ink));
  return {
    checkboxes: (await confirmByOcr(labelled, loadOcr)).map(toField),
    keyCaps: others.flatMap(({ square, content }) => (square?.isWhole && /other|cross/.test(content) ? square : [])),
  };
}

/** The round letters of a stamp that runs up the margin would pass for a column of radio buttons. */
function isInSidewaysLine(box: Box, lines: readonly Line[]): boolean {
  return lines.some(
    (line) =>
      !isLevel(line) && holdsCentreOf(line.box, box) && shorterSide(line.box) < MAX_SIDEWAYS_THICKNESS * widthOf(box),
  );
}

function toField({ box, content, label }: CheckboxCandidate): FormField {
  return { box, value: content !== 'nothing', source: label.source === 'text-layer' ? label.source : 'line-reader' };
}

const areOfOneSize = (a: CheckboxCandidate, b: CheckboxCandidate, slack = SAME_SIZE): boolean =>
  a !== b &&
  !a.square === !b.square &&
  Math.abs(widthOf(a.box) - widthOf(b.box)) <= Math.max(1, slack * widthOf(b.box));

/** Whether the two are options of one question, side by side or one under the other. */
function areInLine(a: CheckboxCandidate, b: CheckboxCandidate, slack = SAME_SIZE): boolean {
  const side = widthOf(a.box);
  const isInColumn = Math.abs(a.box[0] - b.box[0]) < 2 * slack * side && overlapY(a.box, b.box) > -COLUMN_REACH * side;
  return areOfOneSize(a, b, slack) && (onOneLine(a.box, b.box) || isInColumn);
}

/** What a box holds may make it a key cap, an icon, a bullet or a chart's key. Empty boxes like it speak for a checkbox. */
function isCheckbox(one: CheckboxCandidate, all: readonly CheckboxCandidate[], words: readonly Word[]): boolean {
  // A radio button is one of several.
  if (!one.square && !all.some((other) => areOfOneSize(one, other))) return false;
  const empty = all.filter(({ content }) => content === 'nothing');
  const isByEmpty = empty.some((other) => areInLine(one, other));
  const isByEmptyTwin = empty.some((other) => areInLine(one, other, SAME_PRINT));
  const isLikeEmpty = isByEmpty || empty.some((other) => areOfOneSize(one, other, SAME_PRINT));
  switch (one.content) {
    case 'nothing':
    case 'tick':
      return true;
    case 'cross': {
      const isByKey = all.some((other) => other.content === 'other' && areInLine(one, other));
      return one.hasTail || isByEmpty || !(isByKey || isKeyInSentence(one.box, words));
    }
    case 'scrawl':
      return (one.hasTail && one.square?.isWhole) || isLikeEmpty;
    case 'blot':
      return isLikeEmpty;
    case 'solid':
      return isByEmptyTwin;
    case 'other': {
      const holdsText = words.some((word) => isTyped(word) && holdsCentreOf(one.box, word.box));
      return one.square !== undefined && isByEmptyTwin && !holdsText && !isKeyInSentence(one.box, words);
    }
  }
}

/** Whether the box stands as the X of "Press X to close" does. */
function isKeyInSentence(box: Box, words: readonly Word[]): boolean {
  const near = words.filter(
    (word) => onOneLine(word.box, box) && overlapX(word.box, box) > -word.size && !holdsCentreOf(box, word.box),
  );
  const before = near.find((word) => centreX(word.box) < centreX(box));
  const after = near.find((word) => centreX(word.box) > centreX(box));
  return /[\p{L}+]$/u.test(before?.text ?? '') && /^[\p{Ll}+.,]/u.test(after?.text ?? '');
}

/** An empty square far from any word, and with no other in its row or a cell around it, may end a proof. */
function isLabelled(one: CheckboxCandidate, all: readonly CheckboxCandidate[], { rules }: Ink): boolean {
  const { box, label, content, square } = one;
  if (overlapX(label.box, box) > -LABEL_REACH * label.size) return true;
  // So far from a word, only a whole outline is proof enough.
  if (square?.isWhole === false && !all.some((other) => other.square?.isWhole && areInLine(one, other))) return false;
  const walls = rules.down.filter(
    (rule) =>
      heightOf(rule) > 2 * heightOf(box) && onOneLine(rule, box) && overlapX(rule, box) > -CELL_REACH * label.size,
  );
  const isPeer = (other: CheckboxCandidate): boolean =>
    areOfOneSize(one, other) &&
    (onOneLine(box, other.box) || isTickOrCross(other.content) || other.content === 'scrawl');
  return isFlanked(box, walls) || (label.box[0] < box[0] && isTickOrCross(content)) || all.some(isPeer);
}
