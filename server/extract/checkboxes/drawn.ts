// Checkboxes and radio buttons that are ink: on a scan, or in a form that was flattened.
import type { PagePrimitives } from '../../core/analysis';
import {
  centreX,
  heightOf,
  holdsCentreOf,
  intersects,
  onOneLine,
  overlapX,
  overlapY,
  widthOf,
  type Box,
} from '../../core/geometry';
import { wordsOf, type Word } from '../../core/lines';
import type { DeskewedPage } from '../deskew';
import type { FormField } from '../forms/fields';
import type { Ink } from '../ink/ink';
import { isTyped } from './boxOrLetter';
import { boxCandidates, type CheckboxCandidate } from './candidates';
import { isUsualContent } from './content';
import type { Square } from './outlines';

// In sizes of the label's font.
const LABEL_REACH = 1.6;
const CELL_REACH = 12;
// In sides of the box.
const SAME_SIZE = 0.15;
const SAME_PRINT = 0.07;
const COLUMN_REACH = 4;

export interface DrawnBoxes {
  ticks: FormField[];
  /** Squares around a letter or an icon. */
  keyCaps: Square[];
}

export function drawnBoxes(primitives: PagePrimitives, { ink, drawing }: DeskewedPage): DrawnBoxes {
  const words = wordsOf(primitives.lines.filter(({ angle }) => angle === undefined));
  const candidates = boxCandidates(words, ink).filter(
    ({ box }) => !drawing.fields.some((field) => intersects(field.box, box)),
  );
  const sure = candidates.filter(
    ({ isDoubtful, content, square }) => !isDoubtful && (isUsualContent(content) || !square),
  );
  const outlined = candidates.filter(
    (one) => !one.isDoubtful || sure.some((other) => areInLine(one, other, SAME_PRINT)),
  );
  const boxes = outlined.filter((one) => isCheckbox(one, outlined, words));
  const others = candidates.filter((one) => !boxes.includes(one));
  return {
    ticks: boxes
      .filter((one) => isLabelled(one, boxes, ink))
      .map(({ box, content, label }) => ({
        box,
        value: content !== 'nothing',
        source: label.source === 'text-layer' ? label.source : 'line-reader',
      })),
    keyCaps: others.flatMap(({ square, content }) => (square?.isWhole && /other|cross/.test(content) ? square : [])),
  };
}

const isOfOneSize = (a: CheckboxCandidate, b: CheckboxCandidate, slack = SAME_SIZE): boolean =>
  a !== b &&
  !a.square === !b.square &&
  Math.abs(widthOf(a.box) - widthOf(b.box)) <= Math.max(1, slack * widthOf(b.box));

/** Whether they are options of one question, side by side or one under the other. */
function areInLine(a: CheckboxCandidate, b: CheckboxCandidate, slack = SAME_SIZE): boolean {
  const side = widthOf(a.box);
  const isInColumn = Math.abs(a.box[0] - b.box[0]) < 2 * slack * side && overlapY(a.box, b.box) > -COLUMN_REACH * side;
  return isOfOneSize(a, b, slack) && (onOneLine(a.box, b.box) || isInColumn);
}

/** What it holds may make it a key cap, an icon, a bullet or a chart's key. */
function isCheckbox(one: CheckboxCandidate, all: readonly CheckboxCandidate[], words: readonly Word[]): boolean {
  const empty = all.filter(({ content }) => content === 'nothing');
  const isByEmpty = empty.some((other) => areInLine(one, other));
  const isLikeEmpty = isByEmpty || empty.some((other) => isOfOneSize(one, other, SAME_PRINT));
  // A radio button is one of several.
  if (!one.square && !all.some((other) => isOfOneSize(one, other))) return false;
  switch (one.content) {
    case 'nothing':
    case 'tick':
      return true;
    case 'cross': {
      const isByKey = all.some((other) => other.content === 'other' && areInLine(one, other));
      return one.hasTail || isByEmpty || !(isByKey || isInSentence(one.box, words));
    }
    case 'scrawl':
      return (one.hasTail && one.square?.isWhole) || isLikeEmpty;
    case 'blot':
      return isLikeEmpty;
    case 'solid':
      return empty.some((other) => areInLine(one, other, SAME_PRINT));
    case 'other':
      return (
        one.square !== undefined &&
        empty.some((other) => areInLine(one, other, SAME_PRINT)) &&
        !isInSentence(one.box, words) &&
        !words.some((word) => isTyped(word) && holdsCentreOf(one.box, word.box))
      );
  }
}

/** As in "Press X to close". */
function isInSentence(box: Box, words: readonly Word[]): boolean {
  const near = words.filter(
    (word) => onOneLine(word.box, box) && overlapX(word.box, box) > -word.size && !holdsCentreOf(box, word.box),
  );
  const [before, after] = [-1, 1].map((side) => near.find((word) => side * (centreX(word.box) - centreX(box)) > 0));
  return /[\p{L}+]$/u.test(before?.text ?? '') && /^[\p{Ll}+.,]/u.test(after?.text ?? '');
}

/** An empty square far from any word, and with no other in its row or a cell around it, may end a proof. */
function isLabelled(one: CheckboxCandidate, all: readonly CheckboxCandidate[], { rules }: Ink): boolean {
  const { box, label, content, square } = one;
  if (overlapX(label.box, box) > -LABEL_REACH * label.size) return true;
  // So far from a word, only a whole outline is proof enough.
  if (square?.isWhole === false && !all.some((other) => other.square?.isWhole && areInLine(one, other))) return false;
  const isRuled = (side: number): boolean =>
    rules.down.some(
      (rule) =>
        heightOf(rule) > 2 * heightOf(box) &&
        onOneLine(rule, box) &&
        side * (centreX(rule) - centreX(box)) > 0 &&
        overlapX(rule, box) > -CELL_REACH * label.size,
    );
  return (
    (isRuled(-1) && isRuled(1)) ||
    (label.box[0] < box[0] && /tick|cross/.test(content)) ||
    all.some(
      (other) => isOfOneSize(one, other) && (onOneLine(box, other.box) || /tick|cross|scrawl/.test(other.content)),
    )
  );
}
