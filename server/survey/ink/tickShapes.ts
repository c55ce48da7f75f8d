// Tells a tick from a speck, and from the letter on a key cap.
import { shareOf, sum } from '../../document/collections';
import { areaOf, grow, heightOf, shareInside, widthOf, type Box, type Point } from '../../document/geometry';
import type { Ink } from './ink';
import { CORE, type Outline } from './outlines';
import { blobsIn, inkTest, pointsIn, wholePixels, type IsInk } from './patch';

// In sides of the square. Less is a speck.
const MIN_MARK = 0.28;
const MAX_FLAT = 0.18;
const RIM = 0.12;
// Shares of a box that are ink.
const [MAX_STROKES, BLOT, SOLID] = [0.6, 0.7, 0.96];
// Of the outline's contrast. A watermark or show-through is paler.
const MIN_STRENGTH = 0.35;
// The rest are on 0..1 of a mark's box.
const END = 0.12;
const DIAGONAL = 0.27;
const MIN_ON_DIAGONALS = 0.85;

export type Shape = 'tick' | 'cross' | 'blot' | 'other';

/** What a square holds. A `scrawl` has no known shape and runs into the outline, as no key cap's letter does. */
export type Content = Shape | 'nothing' | 'solid' | 'scrawl';

export function contentOf({ box, inside }: Outline, ink: Ink): Content {
  const side = widthOf(box);
  const isInk = inkTest(ink, MIN_STRENGTH * ink.peak(box));
  const core = wholePixels(box, -RIM * side);
  const isDark = inkTest(ink, CORE * ink.peak(box));
  const filled = pointsIn(core, isDark).length / areaOf(core);
  if (filled > SOLID) return 'solid';
  const isMark = (mark: Box): boolean => Math.max(widthOf(mark), heightOf(mark)) >= MIN_MARK * side;
  if (Math.min(widthOf(inside), heightOf(inside)) < MIN_MARK * side) {
    // A browser draws a white tick on a dark square.
    const isPaper: IsInk = (x, y) => !isDark(x, y);
    const [hole] = blobsIn(core, isPaper);
    return hole && isMark(hole.box) && shapeOf(hole.box, isPaper) === 'tick' ? 'tick' : 'blot';
  }
  const [mark] = blobsIn(inside, isInk);
  if (!mark || !isMark(mark.box)) return 'nothing';
  const isCore = inkTest(ink, CORE * ink.peak(mark.box));
  const free = blobsIn(box, isCore).find(
    (blob) => shareInside(grow(box, -2), blob.box) === 1 && shareInside(blob.box, mark.box) > CORE,
  );
  if (free) return shapeOf(free.box, isCore);
  // A line that strikes out the row passes through its box, and so may a wavering side.
  if (Math.min(widthOf(mark.box), heightOf(mark.box)) < MAX_FLAT * side) return 'nothing';
  const shape = shapeOf(mark.box, isCore);
  return shape === 'other' ? 'scrawl' : shape;
}

/** Of the ink that fills a box of whole pixels. */
export function shapeOf(box: Box, isInk: IsInk): Shape {
  const [width, height] = [widthOf(box), heightOf(box)];
  const points = pointsIn(box, isInk).map(([x, y]): Point => [(x + 0.5 - box[0]) / width, (y + 0.5 - box[1]) / height]);
  const filled = points.length / areaOf(box);
  if (Math.max(width, height) > 2 * Math.min(width, height)) return 'other';
  if (isCross(points)) return 'cross';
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

/** It reaches all four corners, and the middle of no side. */
function isCross(points: readonly Point[]): boolean {
  const around = (x: number, y: number, reach: number): Box => grow([x, y, x, y], reach);
  return (
    shareOf(points, ([x, y]) => Math.min(Math.abs(x - y), Math.abs(x + y - 1)) < DIAGONAL) > MIN_ON_DIAGONALS &&
    [0, 1].every((x) => [0, 1].every((y) => hasInk(points, around(x, y, DIAGONAL)))) &&
    [0, 1].every((end) => !hasInk(points, around(0.5, end, END / 1.5)) && !hasInk(points, around(end, 0.5, END / 1.5)))
  );
}
