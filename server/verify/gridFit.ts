// Compares two grids of one table by where its words are printed.
import type { Cell } from '../core/block';
import { boxAround, centreX, centreY, onOneLine, overlapX, type Box } from '../core/geometry';
import type { Line, Word } from '../core/lines';
import { isPartedBy } from '../core/rows';
import { isNumeric } from '../text/patterns';
import { sum } from '../util/collections';
import { AXES, bandsOf, distanceTo, matchWords, slotsOf, type Slot } from './fillGrid';

// In font sizes. A wider gap between two words of a line parts two columns.
const COLUMN_GAP = 1.5;
// Some languages set a number's thousands off by spaces.
const THOUSANDS = /^\d{3}(\D|$)/;

type Rules = { across: readonly Box[]; down: readonly Box[] };

function filledSlots(grid: readonly Cell[][], lines: readonly Line[]): Slot[] {
  const slots = slotsOf(grid).flat();
  matchWords(slots, lines);
  return slots;
}

/** Whether the grids have one shape, and each word that both have is in the same cell of both. */
export function areOneGrid(a: readonly Cell[][], b: readonly Cell[][], lines: readonly Line[]): boolean {
  const shapeOf = (rows: readonly Cell[][]): string =>
    rows.map((row) => row.map(({ rowSpan, columnSpan }) => `${rowSpan}x${columnSpan}`).join()).join('\n');
  if (shapeOf(a) !== shapeOf(b)) return false;
  const cellOf = new Map(filledSlots(a, lines).flatMap(({ words }, at) => words.map((word) => [word, at])));
  return filledSlots(b, lines).every(({ words }, at) => words.every((word) => (cellOf.get(word) ?? at) === at));
}

/** Counts the signs that the grid is not the printed one: cells out of line, two cells in one, and one cell in two rows. */
export function misfitOf(grid: readonly Cell[][], lines: readonly Line[], rules: Rules): number {
  const slots = filledSlots(grid, lines);
  const filled = slots.filter(({ words }) => words.length > 0);
  return (
    sum(AXES, (axis) => countOutOfLine(filled, axis)) +
    sum(filled, ({ words }) => words.filter((word, at) => at > 0 && areParted(words[at - 1], word, rules)).length) +
    filled.filter((slot) => continuesCellAbove(slot, slots)).length
  );
}

/** A cell is out of line if it reaches into another column or row, or lies beside its own. */
function countOutOfLine(filled: readonly Slot[], axis: (typeof AXES)[number]): number {
  const bands = bandsOf(filled, axis);
  return filled.filter(({ words, start, span }) => {
    const box = boxAround(words);
    const isOwn = (at: number): boolean => at >= start[axis] && at < start[axis] + span[axis];
    const middleOf = (at: number): number => (bands[at]!.from + bands[at]!.to) / 2;
    const reachesOther = bands.some(
      (band, at) => band && !isOwn(at) && box[axis] < middleOf(at) && box[axis + 2] > middleOf(at),
    );
    return reachesOther || (span[axis] === 1 && distanceTo(bands[start[axis]], box, axis) > 0);
  }).length;
}

/** Whether two words that follow each other in a cell look like those of two cells. */
function areParted(first: Word, second: Word, { across, down }: Rules): boolean {
  const areNumbers = [first, second].every(({ text }) => isNumeric(text) && /^[^\p{L}(]*\d$|^\(\S+\)$/u.test(text));
  if (onOneLine(first.box, second.box))
    return (
      -overlapX(first.box, second.box) > COLUMN_GAP * first.size ||
      isPartedBy(down, first.box, second.box) ||
      (areNumbers && !(THOUSANDS.test(second.text) && /^\D*\d{1,3}$/.test(first.text) && !/[.,]/.test(first.text)))
    );
  // An underline is no longer than its words, so a rule must reach past them.
  const isBetween = (rule: Box): boolean =>
    centreY(rule) > first.box[3] &&
    centreY(rule) < centreY(second.box) &&
    rule[0] < centreX(second.box) &&
    rule[2] > first.box[2] + first.size / 2;
  return areNumbers || across.some(isBetween);
}

/** The later lines of a wrapped cell make a row that is otherwise blank, and start in lower case. */
function continuesCellAbove({ cell, start: [column, row] }: Slot, slots: readonly Slot[]): boolean {
  if (!/^\p{Ll}/u.test(cell.text)) return false;
  const above = slots.find(({ start }) => start[0] === column && start[1] === row - 1);
  return (
    /^\p{Lu}/u.test(above?.cell.text ?? '') && slots.some((other) => other.start[1] === row && other.cell.text === '')
  );
}
