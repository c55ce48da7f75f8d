// Finds the large patches of plain cells, which are a page's background. Most of a page is one long stretch of like cells
// after another, so the work is done on stretches, and cells are skipped four at a time.
import { viewOf } from '../../image/raster';
import { DisjointSets } from '../../util/collections';
import type { Cells } from './cells';

// In cells: the least area of a patch of background, and the least size of a long, low one. Smaller patches are parts of letters.
const LARGE_AREA = 500;
const BAND = { width: 24, height: 2, area: 70 };
// A byte times this is four copies of it.
const FOUR_TIMES = 0x01010101;

export interface Patches {
  count: number;
  /** Each cell's patch. Patches count from 1, in the order of their first cells, and a free cell has 0. */
  ofCell: Uint16Array;
}

/** `greys` is the sum over the area. The rest are in cells. */
export type Extent = Record<'area' | 'greys' | 'left' | 'top' | 'right' | 'bottom', number>;

/** The stretches of plain cells with one mean, each within a row, in reading order. These are indexes of cells. */
interface Stretches {
  starts: number[];
  ends: number[];
}

export function findPatches(cells: Cells, noise: number): Patches {
  const { columns, mean } = cells;
  const stretches = stretchesOf(cells, noise);
  const { starts, ends } = stretches;
  const labels = joinStretches(stretches, cells, noise >> 1);
  const extents = new Array<Extent>(labels.length);
  for (let at = 0; at < labels.length; at++)
    extents[labels[at]] = extended(extents[labels[at]], starts[at], ends[at], columns, 0);

  const patches = { count: 0, ofCell: new Uint16Array(mean.length) };
  const numbers = new Uint16Array(labels.length);
  for (let at = 0; at < labels.length; at++) {
    if (labels[at] === at && isBackground(extents[at])) numbers[at] = ++patches.count;
    if (numbers[labels[at]] > 0) patches.ofCell.fill(numbers[labels[at]], starts[at], ends[at]);
  }
  return patches;
}

const isBackground = ({ area, left, top, right, bottom }: Extent): boolean =>
  area >= LARGE_AREA || (area >= BAND.area && right - left >= BAND.width && bottom - top >= BAND.height);

function stretchesOf(cells: Cells, noise: number): Stretches {
  const stretches: Stretches = { starts: [], ends: [] };
  const [means, spreads] = [viewOf(cells.mean), viewOf(cells.spread)];
  for (let start = 0; start < cells.mean.length; start += cells.columns)
    addStretches(stretches, cells, means, spreads, start, noise);
  return stretches;
}

/** Each row has a call of its own, since V8 compiles a short function sooner than a long loop, and only once. */
function addStretches(
  { starts, ends }: Stretches,
  { columns, mean, spread }: Cells,
  means: DataView,
  spreads: DataView,
  start: number,
  noise: number,
): void {
  const end = start + columns;
  for (let cell = start; cell < end;) {
    if (spread[cell] > noise) {
      cell++;
      continue;
    }
    starts.push(cell);
    const grey = mean[cell];
    const four = Math.imul(grey, FOUR_TIMES);
    do {
      cell++;
      while (cell + 4 <= end && means.getInt32(cell, true) === four && spreads.getInt32(cell, true) === 0) cell += 4;
    } while (cell < end && mean[cell] === grey && spread[cell] <= noise);
    ends.push(cell);
  }
}

/** Joins each stretch to those on its left and above it whose greys are within `step`. Gives each the first of its set. */
function joinStretches({ starts, ends }: Stretches, { columns, mean }: Cells, step: number): Int32Array {
  const sets = new DisjointSets(starts.length);
  for (let at = 1, above = 0; at < starts.length; at++) {
    const start = starts[at];
    const grey = mean[start];
    if (ends[at - 1] === start && start % columns > 0 && Math.abs(mean[start - 1] - grey) <= step)
      sets.join(at - 1, at);
    while (ends[above] <= start - columns) above++;
    for (let other = above; starts[other] < ends[at] - columns; other++)
      if (Math.abs(mean[starts[other]] - grey) <= step) sets.join(other, at);
  }
  return sets.labels();
}

/** Adds the cells from `start` to `end`, which lie in one row, at or below the extent's last. */
function extended(extent: Extent | undefined, start: number, end: number, columns: number, greys: number): Extent {
  const left = start % columns;
  const top = (start / columns) | 0;
  extent ??= { area: 0, greys: 0, left, top, right: left, bottom: top };
  extent.area += end - start;
  extent.greys += greys;
  extent.left = Math.min(extent.left, left);
  extent.right = Math.max(extent.right, left + end - start);
  extent.bottom = top + 1;
  return extent;
}

/** Measures the patches, in their order, once they have spread over every cell. */
export function measurePatches({ count, ofCell }: Patches, columns: number, grey: Uint8Array): Extent[] {
  const extents = new Array<Extent>(count);
  for (let start = 0; start < ofCell.length; start += columns) measureRow(extents, ofCell, grey, start, columns);
  return extents;
}

function measureRow(extents: Extent[], ofCell: Uint16Array, grey: Uint8Array, start: number, columns: number): void {
  for (let cell = start; cell < start + columns;) {
    const first = cell;
    const patch = ofCell[cell];
    let greys = 0;
    for (; cell < start + columns && ofCell[cell] === patch; cell++) greys += grey[cell];
    extents[patch - 1] = extended(extents[patch - 1], first, cell, columns, greys);
  }
}

/** Gives every free cell to the nearest patch. Returns the grey of each cell's background. */
export function spreadPatches({ ofCell }: Patches, { columns, mean }: Cells): Uint8Array {
  const level = mean.slice();
  const queue = new Int32Array(ofCell.length);
  let end = 0;
  let free = ofCell.indexOf(0);
  for (let start = 0; free >= 0 && start < ofCell.length; start += columns) {
    // A row has edges only if there is a free cell in it, or in the row above or below.
    if (free < start + 2 * columns) end = queueEdges(ofCell, start, columns, queue, end);
    if (free < start) free = ofCell.indexOf(0, start);
  }
  for (let next = 0; next < end; next++) end = spreadFrom(queue[next], ofCell, level, columns, queue, end);
  return level;
}

/** Queues the cells of a row that are in a patch and have a free neighbour. Returns the queue's new end. */
function queueEdges(ofCell: Uint16Array, start: number, columns: number, queue: Int32Array, from: number): number {
  // The first row and the last stand in for those beyond them.
  const up = start > 0 ? columns : 0;
  const down = start + columns < ofCell.length ? columns : 0;
  const last = start + columns - 1;
  let end = from;
  for (let cell = start; cell <= last; cell++) {
    if (ofCell[cell] === 0) continue;
    const isInner =
      (cell === start || ofCell[cell - 1] > 0) &&
      (cell === last || ofCell[cell + 1] > 0) &&
      ofCell[cell - up] > 0 &&
      ofCell[cell + down] > 0;
    if (!isInner) queue[end++] = cell;
  }
  return end;
}

/** Gives a cell's free neighbours to its patch, and queues them. Returns the queue's new end. */
function spreadFrom(
  cell: number,
  ofCell: Uint16Array,
  level: Uint8Array,
  columns: number,
  queue: Int32Array,
  from: number,
): number {
  const x = cell % columns;
  let end = from;
  if (cell >= columns && ofCell[cell - columns] === 0) queue[end++] = cell - columns;
  if (cell + columns < ofCell.length && ofCell[cell + columns] === 0) queue[end++] = cell + columns;
  if (x > 0 && ofCell[cell - 1] === 0) queue[end++] = cell - 1;
  if (x + 1 < columns && ofCell[cell + 1] === 0) queue[end++] = cell + 1;
  for (let at = from; at < end; at++) {
    ofCell[queue[at]] = ofCell[cell];
    level[queue[at]] = level[cell];
  }
  return end;
}
