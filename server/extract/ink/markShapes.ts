// Tells a tick or a cross from other marks.
import { sum } from '../../util/collections';
import {
  areaOf,
  centreX,
  heightOf,
  holdsCentreOf,
  longerSide,
  shorterSide,
  widthOf,
  type Box,
  type Point,
} from '../../core/geometry';
import { componentsIn, pointsIn, type Mask } from '../../image/mask';
import type { Ink } from './ink';

/** What is paler than this share of a mark's darkest pixel is its blur. */
export const CORE_CONTRAST = 0.5;
/** The share of its box that a blot fills. */
export const MIN_BLOT_FILL = 0.7;
// The share of its box that a tick may fill.
const MAX_TICK_FILL = 0.6;
// The rest are on 0..1 of a mark's box. A tick's tip is its rightmost part, which lies near the top.
const TIP = { width: 0.12, depth: 0.3 };
const CLEAR_OF_TICK: Box[] = [
  [0, 0, 0.35, 0.2],
  [0.75, 0.7, 1, 1],
];
const CROSS_ROWS = { upper: [0, 0.3], middle: [0.35, 0.65], lower: [0.7, 0.95] };
const WAIST = { width: 0.62, offCentre: 0.15 };

export type MarkShape = 'tick' | 'cross' | 'blot' | 'other';

/** Masks the ink without the blur of the darkest mark in `box`. */
export const coreMask = (box: Box, ink: Ink): Mask => ink.mask(CORE_CONTRAST * ink.peak(box));

/** Classifies the ink that fills a box of whole pixels. */
export function shapeOf(box: Box, isInk: Mask): MarkShape {
  const [left, top, right, bottom] = box;
  const width = widthOf(box);
  const height = heightOf(box);
  if (longerSide(box) > 2 * shorterSide(box)) return 'other';
  if (isCross(box, isInk)) return 'cross';
  const points = pointsIn(box, isInk).map(([x, y]): Point => [(x + 0.5 - left) / width, (y + 0.5 - top) / height]);
  const filled = points.length / areaOf(box);
  if (filled < MAX_TICK_FILL && isTickShape(points)) return 'tick';
  return filled > MIN_BLOT_FILL && isInk((left + right) >> 1, (top + bottom) >> 1) ? 'blot' : 'other';
}

/** Returns the character for the ink in a box of whole pixels, if it is a tick or a cross. */
export function tickOrCrossIn(box: Box, isInk: Mask): string | undefined {
  const shape = shapeOf(box, isInk);
  return shape === 'tick' ? '✓' : shape === 'cross' ? '✗' : undefined;
}

/** A tick ends at the top right, and leaves the corners on either side of its long stroke clear. */
function isTickShape(points: readonly Point[]): boolean {
  const tip = points.filter(([x]) => x > 1 - TIP.width);
  const isClear = (corner: Box): boolean => !points.some(([x, y]) => holdsCentreOf(corner, [x, y, x, y]));
  return sum(tip, ([, y]) => y) < TIP.depth * tip.length && CLEAR_OF_TICK.every(isClear);
}

/** A cross has two arms above and two below, open to the outside, that meet in a narrow waist. It may lean. */
function isCross(box: Box, isInk: Mask): boolean {
  const [left, top, right, bottom] = box;
  const rowsIn = ([from, to]: readonly number[]): Box[][] =>
    Array.from({ length: Math.ceil((to - from) * heightOf(box)) }, (_, at) => {
      const y = Math.floor(top + from * heightOf(box)) + at;
      return componentsIn([left, y, right, y + 1], isInk).map((run) => run.box);
    });
  const isOpenTo = (edge: number, runs: Box[]): boolean => {
    if (runs.length !== 2) return false;
    const x = (Math.min(runs[0][2], runs[1][2]) + Math.max(runs[0][0], runs[1][0])) >> 1;
    const y = runs[0][1];
    return pointsIn([x, Math.min(y, edge), x + 1, Math.max(y, edge)], isInk).length === 0;
  };
  const isWaist = (runs: Box[]): boolean =>
    runs.length === 1 &&
    widthOf(runs[0]) < WAIST.width * widthOf(box) &&
    Math.abs(centreX(runs[0]) - centreX(box)) < WAIST.offCentre * widthOf(box);
  return (
    rowsIn(CROSS_ROWS.upper).some((runs) => isOpenTo(top, runs)) &&
    rowsIn(CROSS_ROWS.middle).some(isWaist) &&
    rowsIn(CROSS_ROWS.lower).some((runs) => isOpenTo(bottom, runs))
  );
}
