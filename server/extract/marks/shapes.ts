// Filled boxes, found in a page's pixels.
import { columnRuns, labelRuns, rowRuns, type Plane, type Runs } from '../../image/components';
import { groupBy, sum } from '../../util/collections';
import { areaOf, grow, heightOf, scaleBox, union, widthOf, type Box } from '../../core/geometry';
import { CHANNELS, greyAt, greyOf, WHITE, type Raster } from '../../image/raster';
import type { Background } from '../ink/background';
import type { DeskewedPage } from '../deskew';

// In font sizes: the side of the least square that must fit in a shape, which no letter's stroke holds.
const MIN_SIDE = 0.45;
// Samples along the side of that square.
const SAMPLES = 4;
// In font sizes: how far the edge of one box may wander, as on a scan.
const EDGE_SLACK = 0.35;
// The share of a shape that its boxes must make up. A shadow in a photo has no straight sides.
const MIN_SHARE_BOXED = 0.8;
// A stroke of a marker pen fills this much of the box around it, and is no higher than this many font sizes.
const PEN = { share: 0.8, height: 2 };
// What may differ from a box's colour, and be no writing on it: square font sizes, and a share of its area.
const SPECKS = { area: 0.02, share: 0.0005 };
// Greys on 0..255: the least spread that plain paint may have.
const MIN_TOLERANCE = 24;
/** Greys on 0..255: the least by which a tint is darker than the paper. */
export const MIN_TINT = 8;

/** Whether a pixel of this colour can be part of a shape. */
export type Paint = (red: number, green: number, blue: number) => boolean;

/** Anything that is darker than the paper. */
export function tintOn({ paper, noise }: Background): Paint {
  return (red, green, blue) => paper - greyOf(red, green, blue) > Math.max(MIN_TINT, noise - MIN_TINT);
}

/** Each shape as its boxes. Those on lines that follow one another may touch, and then make one shape. `size` is the font's, in pixels. */
export function findShapes(raster: Raster, size: number, paint: Paint): Box[][] {
  const step = Math.max(1, Math.round((MIN_SIDE * size) / SAMPLES));
  const least = Math.max(SAMPLES - 1, Math.round((MIN_SIDE * size) / step));
  const runs = thickRuns(sample(raster, step, paint), least);
  const labels = labelRuns(runs);
  return [...groupBy(labels.keys(), (run) => labels[run]).values()].flatMap((own) => {
    const rows = own.map((run): Box => [runs[3 * run + 1], runs[3 * run], runs[3 * run + 2], runs[3 * run] + 1]);
    const [whole, area] = [union(rows), sum(rows, areaOf)];
    const isOneStroke = area > PEN.share * areaOf(whole) && heightOf(whole) * step < PEN.height * size;
    const boxes = isOneStroke
      ? [whole]
      : stack(rows, (EDGE_SLACK * size) / step).filter((box) => heightOf(box) >= least);
    return sum(boxes, areaOf) > MIN_SHARE_BOXED * area ? [boxes.map((box) => scaleBox(box, step, step))] : [];
  });
}

export interface Backdrop {
  /** The commonest in the box. */
  grey: number;
  /** Greys from it beyond which a pixel is of another paint. */
  tolerance: number;
  /** The shares of the pixels that are of another paint, and that are within the paper's grain of this one. */
  oddShare: number;
  evenShare: number;
}

export function backdropOf({ raster, ink }: DeskewedPage, box: Box): Backdrop {
  const counts = new Uint32Array(WHITE + 1);
  let total = 0;
  for (let y = Math.ceil(box[1]); y < box[3]; y++)
    for (let x = Math.ceil(box[0]); x < box[2]; x++, total++) counts[greyAt(raster, x, y)]++;
  const [grey, tolerance] = [counts.indexOf(Math.max(...counts)), Math.max(MIN_TOLERANCE, 2 * ink.background.noise)];
  const shareBeyond = (reach: number): number =>
    counts.reduce((count, own, other) => count + (Math.abs(other - grey) > reach ? own : 0), 0) / (total || 1);
  return { grey, tolerance, oddShare: shareBeyond(tolerance), evenShare: 1 - shareBeyond(ink.background.noise) };
}

/** Without its edge, which may be ragged. */
export function insideOf(box: Box, size: number): Box {
  return grow(box, -Math.min(EDGE_SLACK * size, heightOf(box) / 5, widthOf(box) / 4));
}

/** Whether nothing is written or drawn on the box. */
export function isSolid(page: DeskewedPage, box: Box, size: number): boolean {
  const inside = insideOf(box, size);
  const { grey, tolerance, oddShare } = backdropOf(page, inside);
  if (oddShare > (SPECKS.area * size ** 2) / areaOf(inside) + SPECKS.share) return false;
  // Writing cuts a panel into boxes. Beside each, the panel's colour then goes on between the letters, with no clear gap.
  const [left, top, right, bottom] = box;
  const shareLike = (x: number): number => {
    let count = 0;
    for (let y = top; y < bottom; y++) if (Math.abs(greyAt(page.raster, x, y) - grey) <= tolerance) count++;
    return count / (bottom - top);
  };
  return [left - Math.ceil(size), right].every((from) => {
    const shares = Array.from({ length: Math.ceil(size) }, (_, at) => shareLike(from + at));
    return sum(shares, (share) => share) < shares.length / 2 || shares.includes(0);
  });
}

/** The rows or columns of pixels that start between two places. */
export function range(from: number, to: number): number[] {
  return Array.from({ length: Math.ceil(to) - Math.ceil(from) }, (_, at) => Math.ceil(from) + at);
}

function sample({ width, height, pixels }: Raster, step: number, paint: Paint): Plane {
  const [columns, rows] = [Math.floor(width / step), Math.floor(height / step)];
  const values = new Uint8Array(columns * rows);
  for (let y = 0, to = 0; y < rows; y++) {
    let from = CHANNELS * ((y * step + (step >> 1)) * width + (step >> 1));
    for (let x = 0; x < columns; x++, from += CHANNELS * step)
      values[to++] = Number(paint(pixels[from], pixels[from + 1], pixels[from + 2]));
  }
  return { width: columns, height: rows, values };
}

/** The runs that are left by a morphological opening with a square, which takes away the letters and rules that touch a box. */
function thickRuns(plane: Plane, side: number): Runs {
  const { width } = plane;
  const values = new Uint8Array(plane.values.length);
  const across = rowRuns(plane, 0, side);
  for (let at = 0; at < across.length; at += 3)
    values.fill(1, across[at] * width + across[at + 1], across[at] * width + across[at + 2]);
  const down = columnRuns({ ...plane, values }, 0, side);
  values.fill(0);
  for (let at = 0; at < down.length; at += 3)
    for (let y = down[at + 1]; y < down[at + 2]; y++) values[y * width + down[at]] = 1;
  return rowRuns({ ...plane, values }, 0, side);
}

/** Puts rows that start and end alike together. They come from the top. */
function stack(rows: readonly Box[], slack: number): Box[] {
  const stacks: Box[][] = [];
  let open: Box[][] = [];
  for (const row of rows) {
    open = open.filter((own) => own[own.length - 1][3] >= row[1]);
    const own = open.find((other) => {
      const middle = other[other.length >> 1];
      return Math.abs(middle[0] - row[0]) <= slack && Math.abs(middle[2] - row[2]) <= slack;
    });
    if (own) own.push(row);
    else stacks.push(open[open.push([row]) - 1]);
  }
  return stacks.map(union);
}
