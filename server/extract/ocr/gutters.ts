// Where columns stand close together, OCR's detector runs a line across them. This cuts it again, before it is read.
import { centreX, grow, heightOf, leftToRight, overlapX, type Box } from '../../core/geometry';
import { boundsOf, type TextLineBox } from '../../image/ocr';
import { median } from '../../util/collections';
import { couldBeLetter } from '../ink/chains';
import type { Ink } from '../ink/ink';
import { indexByMiddle } from '../rowIndex';
import { MAX_SLOPE } from './readLines';

// In heights of the line's box: the least width of a column and of a gutter, and how near to a gutter the text beside it starts.
const MIN_COLUMN = 5;
const MIN_GUTTER = 0.4;
const FLANK = 2;
// A gutter runs beside this many rows of text. The spaces of justified text line up over fewer.
const MIN_ROWS = 7;
// This many rows may have no text on one side, as at the end of a paragraph.
const MAX_SKIPPED = 2;
// A gutter goes on through any line that is within this many of its heights of this many cuts.
const MAX_REACH = 20;
const MIN_KNOWN_CUTS = 2;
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
  const isClear = (box: Box): boolean => !lettersAt(box).some((mark) => overlapX(mark.box, box) > 0);

  /** Counts the rows over or under the line through which the gap runs on, with text on both its sides. */
  function rowsAlong({ left, right }: Gap, { y, height }: TextLineBox, direction: number): number {
    let rows = 0;
    for (let step = 1, skipped = 0; rows < MIN_ROWS && skipped <= MAX_SKIPPED; step++) {
      const middle = y + direction * step * height;
      const row: Box = [left, middle - height / 2, right, middle + height / 2];
      const gap = gapsIn(grow(row, FLANK * height, 0)).find(
        (other) => widthOfGap(sharedBy(other, { left, right })) > MIN_GUTTER * height,
      );
      if (!gap && !isClear(row)) break;
      if (gap) ({ left, right } = sharedBy(gap, { left, right }));
      rows += Number(gap !== undefined);
      skipped += Number(gap === undefined);
    }
    return rows;
  }

  /** The gaps in a line that show by themselves that they part two columns. */
  function plainCuts(lineBox: TextLineBox, gaps: readonly Gap[]): Gap[] {
    const { y, height } = lineBox;
    const [start, , end] = boundsOf(lineBox);
    const space = median(gaps.map(widthOfGap).filter((width) => width > MIN_SPACE * height));
    const isRuled = ({ left, right }: Gap): boolean =>
      ink.rules.down.some(
        (rule) => rule[1] < y - height && rule[3] > y && centreX(rule) > left && centreX(rule) < right,
      );
    const isGutter = (gap: Gap): boolean =>
      widthOfGap(gap) > Math.max(MIN_GUTTER * height, MIN_SPACE_RATIO * space) &&
      1 + rowsAlong(gap, lineBox, -1) + rowsAlong(gap, lineBox, 1) >= MIN_ROWS;
    return gaps
      .filter(({ left, right }) => left - start > MIN_COLUMN * height && end - right > MIN_COLUMN * height)
      .filter((gap) => isRuled(gap) || isGutter(gap));
  }

  const lines = lineBoxes.map((lineBox) => {
    const { y, length, height, angle } = lineBox;
    const [start, , end] = boundsOf(lineBox);
    const isLong = Math.abs(angle) <= MAX_SLOPE && length >= 2 * MIN_COLUMN * height;
    const gaps = isLong ? gapsIn([start, y - height / 2, end, y + height / 2]) : [];
    return { lineBox, start, end, gaps, cuts: plainCuts(lineBox, gaps) };
  });
  const known = lines.flatMap(({ lineBox, cuts }) => cuts.map((cut) => ({ ...cut, y: lineBox.y })));

  /** In narrow justified columns, many lines have spaces as wide as the gutter. Those are cut where the others are. */
  function continuesCuts(gap: Gap, { y, height }: TextLineBox): boolean {
    const reaching = known.filter((cut) => {
      const { left, right } = sharedBy(gap, cut);
      const inset = (right - left) / 3;
      const between: Box = [left + inset, Math.min(y, cut.y), right - inset, Math.max(y, cut.y)];
      return right - left > MIN_GUTTER * height && heightOf(between) < MAX_REACH * height && isClear(between);
    });
    return reaching.length >= MIN_KNOWN_CUTS;
  }

  return lines.flatMap(({ lineBox, start, end, gaps, cuts }) => {
    const all = gaps.filter((gap) => cuts.includes(gap) || continuesCuts(gap, lineBox));
    return all.length > 0 ? partsBetween(lineBox, start, end, all) : lineBox;
  });
}

const sharedBy = (a: Gap, b: Gap): Gap => ({ left: Math.max(a.left, b.left), right: Math.min(a.right, b.right) });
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
