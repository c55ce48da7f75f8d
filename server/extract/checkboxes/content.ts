// Tells a tick from a speck, and from the letter on a key cap.
import { sum } from '../../util/collections';
import { areaOf, centreX, grow, heightOf, shareInside, widthOf, type Box, type Point } from '../../core/geometry';
import { componentsIn, pointsIn, wholePixels, type Mask } from '../../image/mask';
import type { Ink } from '../ink/ink';
import { CORE, type Square } from './outlines';

// In sides of the square. Less is a speck.
const MIN_MARK = 0.28;
const MAX_FLAT = 0.18;
const RIM = 0.12;
// The insets of the largest squares in a ring, and in its dot.
const [DISC, DOT] = [0.17, 0.33];
// Shares of a box that are ink.
const [MAX_SPECKS, MAX_STROKES, BLOT, SOLID] = [0.1, 0.6, 0.7, 0.96];
// Of the outline's contrast. A watermark or show-through is paler.
const MIN_STRENGTH = 0.35;
// The rest are on 0..1 of a mark's box.
const END = 0.12;
const BANDS = { upper: [0, 0.3], middle: [0.35, 0.65], lower: [0.7, 0.95] };
const MAX_WAIST = 0.62;
const MAX_OFF_CENTRE = 0.15;

export type MarkShape = 'tick' | 'cross' | 'blot' | 'other';

/** What a square holds. A `scrawl` has no known shape and runs into the outline, as no key cap's letter does. */
export type BoxContent = MarkShape | 'nothing' | 'solid' | 'scrawl';

/** Whether it is what a checkbox mostly holds, and little else does. */
export function isUsualContent(content: BoxContent): boolean {
  return content === 'nothing' || content === 'tick' || content === 'cross';
}

/** Of the ring that fills `box`. */
export function buttonContent(box: Box, ink: Ink): BoxContent {
  const inkWithin = (inset: number): number => ink.density(grow(box, -inset * widthOf(box)));
  if (inkWithin(DISC) > SOLID) return 'solid';
  if (inkWithin(DOT) > BLOT) return 'blot';
  if (inkWithin(DOT) < MAX_SPECKS) return 'nothing';
  // A pen's mark runs into the ring, and a circled letter or number does not.
  return componentsIn(box, ink.mask()).length > 1 ? 'other' : 'scrawl';
}

export function contentOf({ box, inside }: Square, ink: Ink): BoxContent {
  const side = widthOf(box);
  const isInk = ink.mask(MIN_STRENGTH * ink.peak(box));
  const core = wholePixels(box, -RIM * side);
  const isDark = ink.mask(CORE * ink.peak(box));
  const filled = pointsIn(core, isDark).length / areaOf(core);
  if (filled > SOLID) return 'solid';
  const isMark = (mark: Box): boolean => Math.max(widthOf(mark), heightOf(mark)) >= MIN_MARK * side;
  if (filled > BLOT || Math.min(widthOf(inside), heightOf(inside)) < MIN_MARK * side) {
    // A browser draws a white tick on a dark square.
    const isPaper: Mask = (x, y) => !isDark(x, y);
    const [hole] = componentsIn(core, isPaper);
    return hole && isMark(hole.box) && shapeOf(hole.box, isPaper) === 'tick' ? 'tick' : 'blot';
  }
  const [mark] = componentsIn(inside, isInk);
  if (!mark || !isMark(mark.box)) return 'nothing';
  const isCore = ink.mask(CORE * ink.peak(mark.box));
  const free = componentsIn(box, isCore).find(
    (component) => shareInside(grow(box, -2), component.box) === 1 && shareInside(component.box, mark.box) > CORE,
  );
  if (free) return shapeOf(free.box, isCore);
  // A line that strikes out the row passes through its box, and so may a wavering side.
  if (Math.min(widthOf(mark.box), heightOf(mark.box)) < MAX_FLAT * side) return 'nothing';
  const shape = shapeOf(mark.box, isCore);
  return shape === 'other' ? 'scrawl' : shape;
}

/** Of the ink that fills a box of whole pixels. */
export function shapeOf(box: Box, isInk: Mask): MarkShape {
  const [width, height] = [widthOf(box), heightOf(box)];
  const points = pointsIn(box, isInk).map(([x, y]): Point => [(x + 0.5 - box[0]) / width, (y + 0.5 - box[1]) / height]);
  const filled = points.length / areaOf(box);
  if (Math.max(width, height) > 2 * Math.min(width, height)) return 'other';
  if (isCross(box, isInk)) return 'cross';
  if (filled < MAX_STROKES && isTick(points)) return 'tick';
  return filled > BLOT && isInk((box[0] + box[2]) >> 1, (box[1] + box[3]) >> 1) ? 'blot' : 'other';
}

function hasInk(points: readonly Point[], [left, top, right, bottom]: Box): boolean {
  return points.some(([x, y]) => x >= left && x <= right && y >= top && y <= bottom);
}

/** It ends at the top right, and leaves the corners on either side of its long stroke clear. */
function isTick(points: readonly Point[]): boolean {
  const end = points.filter(([x]) => x > 1 - END);
  const clear: Box[] = [
    [0, 0, 0.35, 0.2],
    [0.75, 0.7, 1, 1],
  ];
  return sum(end, ([, y]) => y) < 0.3 * end.length && !clear.some((corner) => hasInk(points, corner));
}

/** It has two arms above and two below, open to the outside, that meet in a narrow waist. It may lean. */
function isCross(box: Box, isInk: Mask): boolean {
  const [left, top, right, bottom] = box;
  const rowsIn = ([from, to]: readonly number[]): Box[][] =>
    Array.from({ length: Math.ceil((to - from) * heightOf(box)) }, (_, at) => {
      const y = Math.floor(top + from * heightOf(box)) + at;
      return componentsIn([left, y, right, y + 1], isInk).map((run) => run.box);
    });
  const isOpenTo = (edge: number) => (runs: Box[]) => {
    if (runs.length !== 2) return false;
    const x = (Math.min(runs[0][2], runs[1][2]) + Math.max(runs[0][0], runs[1][0])) >> 1;
    const y = runs[0][1];
    return pointsIn([x, Math.min(y, edge), x + 1, Math.max(y, edge)], isInk).length === 0;
  };
  const isWaist = (runs: Box[]): boolean =>
    runs.length === 1 &&
    widthOf(runs[0]) < MAX_WAIST * widthOf(box) &&
    Math.abs(centreX(runs[0]) - centreX(box)) < MAX_OFF_CENTRE * widthOf(box);
  return (
    rowsIn(BANDS.upper).some(isOpenTo(top)) &&
    rowsIn(BANDS.middle).some(isWaist) &&
    rowsIn(BANDS.lower).some(isOpenTo(bottom))
  );
}

export const isTickOrCross = (content: BoxContent): boolean => content === 'tick' || content === 'cross';
