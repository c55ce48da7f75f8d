// Where columns stand close together, OCR's detector runs a line across them. This cuts it again, before it is read.
import { centreX, leftToRight, type Box } from '../../core/geometry';
import { boundsOf, type TextLineBox } from '../../image/ocr';
import { median } from '../../util/collections';
import { couldBeLetter } from '../ink/chains';
import type { Ink } from '../ink/ink';
import { indexByMiddle } from '../rowIndex';

// Radians. A steeper line is no line of a column.
const MAX_SLOPE = 0.12;
// In heights of the line's box: the least width of a column and of a gutter, and how near to a gutter the text beside it starts.
const MIN_COLUMN = 5;
const MIN_GUTTER = 0.4;
const FLANK = 2;
// A gutter runs beside this many rows of text. The spaces of justified text line up over fewer.
const MIN_ROWS = 7;
// It is this many times as wide as the line's usual space, which keeps the aligned spaces of typed text out.
const MIN_SPACE_RATIO = 1.2;
// In heights of the line's box. A narrower gap is between two letters.
const MIN_SPACE = 0.17;

/** A stretch of the x axis with no ink. */
interface Gap {
  left: number;
  right: number;
}

/** Cuts each line at the rules and the gutters that cross it. */
export function cutAtGutters(lineBoxes: readonly TextLineBox[], ink: Ink): TextLineBox[] {
  const letters = ink.marks.filter((mark) => couldBeLetter(mark, ink.side));
  const lettersAt = indexByMiddle(letters, ({ box }) => box);
  const gapsIn = (box: Box): Gap[] =>
    gapsBetween(lettersAt(box).filter((mark) => mark.box[2] > box[0] && mark.box[0] < box[2]));

  /** Counts the rows over or under the line through which the gap runs on, with text on both its sides. */
  function rowsAlong({ left, right }: Gap, { y, height }: TextLineBox, direction: number): number {
    for (let rows = 0; rows < MIN_ROWS; rows++) {
      const middle = y + direction * (rows + 1) * height;
      const around: Box = [left - FLANK * height, middle - height / 2, right + FLANK * height, middle + height / 2];
      const gap = gapsIn(around).find(
        (other) => Math.min(right, other.right) - Math.max(left, other.left) > MIN_GUTTER * height,
      );
      if (!gap) return rows;
      [left, right] = [Math.max(left, gap.left), Math.min(right, gap.right)];
    }
    return MIN_ROWS;
  }

  return lineBoxes.flatMap((lineBox) => {
    const { y, length, height, angle } = lineBox;
    if (Math.abs(angle) > MAX_SLOPE || length < 2 * MIN_COLUMN * height) return lineBox;
    const [start, , end] = boundsOf(lineBox);
    const gaps = gapsIn([start, y - height / 2, end, y + height / 2]);
    const space = median(gaps.map(widthOfGap).filter((width) => width > MIN_SPACE * height));
    const isRuled = ({ left, right }: Gap): boolean =>
      ink.rules.down.some(
        (rule) => rule[1] < y - height && rule[3] > y && centreX(rule) > left && centreX(rule) < right,
      );
    const isGutter = (gap: Gap): boolean =>
      widthOfGap(gap) > Math.max(MIN_GUTTER * height, MIN_SPACE_RATIO * space) &&
      1 + rowsAlong(gap, lineBox, -1) + rowsAlong(gap, lineBox, 1) >= MIN_ROWS;
    const cuts = gaps
      .filter(({ left, right }) => left - start > MIN_COLUMN * height && end - right > MIN_COLUMN * height)
      .filter((gap) => isRuled(gap) || isGutter(gap));
    return cuts.length > 0 ? partsBetween(lineBox, start, end, cuts) : lineBox;
  });
}

const widthOfGap = ({ left, right }: Gap): number => right - left;

function gapsBetween(marks: readonly { box: Box }[]): Gap[] {
  const gaps: Gap[] = [];
  let reached: number | undefined;
  for (const { box } of marks.toSorted(leftToRight)) {
    if (reached !== undefined && box[0] > reached) gaps.push({ left: reached, right: box[0] });
    reached = Math.max(reached ?? 0, box[2]);
  }
  return gaps;
}

/** Each part keeps a third of the gaps beside it as its margin, which leaves out a rule in their middle. */
function partsBetween(lineBox: TextLineBox, start: number, end: number, cuts: readonly Gap[]): TextLineBox[] {
  const marginOf = (gap: Gap): number => Math.min(widthOfGap(gap), lineBox.height) / 3;
  const lefts = [start, ...cuts.map((gap) => gap.right - marginOf(gap))];
  const rights = [...cuts.map((gap) => gap.left + marginOf(gap)), end];
  return lefts.map((left, at) => {
    const x = (left + rights[at]) / 2;
    return { ...lineBox, x, y: lineBox.y + (x - lineBox.x) * Math.tan(lineBox.angle), length: rights[at] - left };
  });
}
