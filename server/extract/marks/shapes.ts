// Finds filled boxes in a page's pixels.
import { mean } from 'es-toolkit';
import { groupBy, shareOf, sum } from '../../util/collections';
import { areaOf, grow, heightOf, scaleBox, union, widthOf, type Box } from '../../core/geometry';
import { labelRuns, openedRuns } from '../../image/components';
import { sampleDark, type Darkness } from '../../image/convert';
import { pixelRange } from '../../image/mask';
import { greyAt, WHITE, type Raster } from '../../image/raster';
import type { DeskewedPage } from '../deskew';
import type { Background } from '../ink/background';

// In font sizes: the side of the least square that must fit in a shape, which no letter's stroke holds.
const MIN_SIDE = 0.45;
// The page is sampled this many times along the side of that square.
const SAMPLES = 4;
// In font sizes: how far the edge of one box may wander, as on a scan.
const EDGE_SLACK = 0.35;
// Shares of a small box's sides that its edge takes at most.
const MAX_EDGE = { height: 0.2, width: 0.25 };
// The share of a shape that its boxes must make up. A shadow in a photo has no straight sides.
const MIN_SHARE_BOXED = 0.8;
// A stroke of a marker pen fills this much of the box around it, and is no higher than this many font sizes.
const PEN = { share: 0.8, height: 2 };
// What may differ from a box's colour, and be no writing on it: square font sizes, and a share of its area.
const SPECKS = { area: 0.02, share: 0.0005 };
// Greys on 0..255: the least spread that plain paint may have.
const MIN_TOLERANCE = 24;
// Pixels between the samples of the paper around a word.
const PAPER_STEP = 2;
/** Greys on 0..255: the least by which a tint is darker than the paper. */
export const MIN_TINT = 8;

/** Anything that is darker than the paper. */
export function tintOn({ paper, noise }: Background): Darkness {
  return { grey: paper - Math.max(MIN_TINT, noise - MIN_TINT), brightest: WHITE + 1 };
}

/** Returns each shape as its boxes. Those on lines that follow one another may touch, and then make one shape. `size` is the font's, in pixels. */
export function findShapes(raster: Raster, size: number, paint: Darkness): Box[][] {
  const step = Math.max(1, Math.round((MIN_SIDE * size) / SAMPLES));
  const least = Math.max(SAMPLES - 1, Math.round((MIN_SIDE * size) / step));
  // The opening takes away the letters and rules that touch a box.
  const runs = openedRuns(sampleDark(raster, step, paint), least);
  const labels = labelRuns(runs);
  return [...groupBy(labels.keys(), (run) => labels[run]).values()].flatMap((shape) => {
    const rows = shape.map((run): Box => [runs[3 * run + 1], runs[3 * run], runs[3 * run + 2], runs[3 * run] + 1]);
    const whole = union(rows);
    const area = sum(rows, areaOf);
    const isOneStroke = area > PEN.share * areaOf(whole) && heightOf(whole) * step < PEN.height * size;
    const boxes = isOneStroke
      ? [whole]
      : stack(rows, (EDGE_SLACK * size) / step).filter((box) => heightOf(box) >= least);
    return sum(boxes, areaOf) > MIN_SHARE_BOXED * area ? [boxes.map((box) => scaleBox(box, step, step))] : [];
  });
}

export interface Backdrop {
  /** The commonest grey in the box. */
  grey: number;
  /** A pixel that differs from it by more greys than this is of another paint. */
  tolerance: number;
  /** The shares of the pixels that are of another paint, and that are within the paper's grain of this one. */
  oddShare: number;
  evenShare: number;
}

/** Counts the greys of one pixel in `step` squared. */
function greysIn(raster: Raster, box: Box, step: number): { counts: Uint32Array; total: number; grey: number } {
  const counts = new Uint32Array(WHITE + 1);
  let total = 0;
  for (let y = Math.ceil(box[1]); y < box[3]; y += step)
    for (let x = Math.ceil(box[0]); x < box[2]; x += step, total++) counts[greyAt(raster, x, y)]++;
  let grey = 0;
  for (let other = 1; other <= WHITE; other++) if (counts[other] > counts[grey]) grey = other;
  return { counts, total, grey };
}

/** The commonest grey in a box around writing, which a sample shows. */
export const paperIn = (raster: Raster, box: Box): number => greysIn(raster, box, PAPER_STEP).grey;

export function backdropOf({ raster, ink }: DeskewedPage, box: Box): Backdrop {
  const { counts, total, grey } = greysIn(raster, box, 1);
  const tolerance = Math.max(MIN_TOLERANCE, 2 * ink.background.noise);
  const shareBeyond = (reach: number): number =>
    counts.reduce((beyond, count, other) => beyond + (Math.abs(other - grey) > reach ? count : 0), 0) / (total || 1);
  return { grey, tolerance, oddShare: shareBeyond(tolerance), evenShare: 1 - shareBeyond(ink.background.noise) };
}

/** Returns the box without its edge, which may be ragged. */
export function insideOf(box: Box, size: number): Box {
  return grow(box, -Math.min(EDGE_SLACK * size, MAX_EDGE.height * heightOf(box), MAX_EDGE.width * widthOf(box)));
}

/** Whether nothing is written or drawn on the box. */
export function isSolid(page: DeskewedPage, box: Box, size: number): boolean {
  const inside = insideOf(box, size);
  const { grey, tolerance, oddShare } = backdropOf(page, inside);
  if (oddShare > (SPECKS.area * size ** 2) / areaOf(inside) + SPECKS.share) return false;
  // Writing cuts a panel into boxes. Beside each, the panel's colour then goes on between the letters, with no clear gap.
  const [left, top, right, bottom] = box;
  const rows = pixelRange(top, bottom);
  const shareLike = (x: number): number =>
    shareOf(rows, (y) => Math.abs(greyAt(page.raster, x, y) - grey) <= tolerance);
  return [left - Math.ceil(size), right].every((from) => {
    const shares = pixelRange(from, from + size).map(shareLike);
    return mean(shares) < 0.5 || shares.includes(0);
  });
}

/** Merges rows, which are sorted from the top, that start and end alike. `slack` is in their units. */
function stack(rows: readonly Box[], slack: number): Box[] {
  const stacks: Box[][] = [];
  let open: Box[][] = [];
  for (const row of rows) {
    open = open.filter((pile) => pile.at(-1)![3] >= row[1]);
    const alike = open.find((other) => {
      const middle = other[other.length >> 1];
      return Math.abs(middle[0] - row[0]) <= slack && Math.abs(middle[2] - row[2]) <= slack;
    });
    if (alike) alike.push(row);
    else stacks.push(open[open.push([row]) - 1]);
  }
  return stacks.map(union);
}
