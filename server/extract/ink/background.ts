import { DisjointSets } from '../../util/collections';
import type { Box } from '../../core/geometry';
import { WHITE, type Raster } from '../../image/raster';
import { measureCells, subtractLevel, toGrey, type Cells } from './cells';

// Greys on 0..255: the limits of the spread in one cell of plain paper, and the least difference between a fill and the paper.
export const MIN_NOISE = 10;
const MAX_NOISE = 64;
const MIN_FILL_TINT = 7;
// The noise is this many times the lower quartile of the cells' spreads, above its minimum.
const NOISE_FACTOR = 1.7;
// In cells: the least area of a patch of background, and the least size of a long, low one. Smaller patches are parts of letters.
const LARGE_AREA = 500;
const BAND = { width: 24, height: 2, area: 70 };

/** What a page's marks are drawn on: its paper, and its panels, bands and bars of other colours. */
export interface Background {
  /** How far each pixel's grey lies from the background under it, so that light on dark counts like dark on light. */
  contrast: Uint8Array;
  /** The contrast that the paper's grain reaches. */
  noise: number;
  /** The commonest grey of the background. */
  paper: number;
  /** Patches of another colour than the paper. */
  fills: Box[];
  greyAt(x: number, y: number): number;
}

export function findBackground(raster: Raster): Background {
  const { width, height } = raster;
  const grey = toGrey(raster);
  const cells = measureCells(grey, width, height);
  const { side, columns, mean } = cells;
  const noise = Math.min(MAX_NOISE, MIN_NOISE + Math.round(NOISE_FACTOR * lowQuartile(cells.spread)));
  const patches = findPatches(cells, noise);
  const level = spreadPatches(patches, cells);

  subtractLevel(grey, width, cells, level);
  const cellAt = (value: number, limit: number): number => Math.floor(Math.min(limit - 1, Math.max(0, value)) / side);
  return {
    contrast: grey,
    noise,
    paper: mode(level),
    fills: fillsOf(patches, { ...cells, mean: level }, Math.max(MIN_FILL_TINT, noise / 2)),
    greyAt: (x, y) => level[cellAt(y, height) * columns + cellAt(x, width)] ?? mean[0],
  };
}

function histogram(values: Uint8Array): Uint32Array {
  const counts = new Uint32Array(WHITE + 1);
  for (let at = 0; at < values.length; at++) counts[values[at]]++;
  return counts;
}

function mode(values: Uint8Array): number {
  const counts = histogram(values);
  return counts.indexOf(Math.max(...counts));
}

function lowQuartile(values: Uint8Array): number {
  let seen = 0;
  return histogram(values).findIndex((count) => (seen += count) >= values.length / 4);
}

/** Gives each cell the number of the large plain patch that it is part of, or -1. */
function findPatches(cells: Cells, noise: number): Int32Array {
  const { columns, mean } = cells;
  const patches = new Int32Array(mean.length).fill(-1);
  const sets = new DisjointSets();
  for (let start = 0; start < mean.length; start += columns) joinRow(patches, sets, cells, start, noise);
  const labels = sets.labels();
  renumber(patches, labels);
  const extents = measurePatches(patches, columns, mean);
  const isBackground = ({ area, left, top, right, bottom }: Extent): boolean =>
    area >= LARGE_AREA || (area >= BAND.area && right - left >= BAND.width && bottom - top >= BAND.height);
  for (const [patch, extent] of extents) if (!isBackground(extent)) labels[patch] = -1;
  renumber(patches, labels);
  return patches;
}

/** Joins each plain cell of the row that begins at `start` to those on its left and above it that are like it. */
function joinRow(
  patches: Int32Array,
  sets: DisjointSets,
  { columns, mean, spread }: Cells,
  start: number,
  noise: number,
): void {
  const step = noise >> 1;
  let joined = -1;
  for (let cell = start; cell < start + columns; cell++) {
    if (spread[cell] > noise) continue;
    const left = cell > start && Math.abs(mean[cell - 1] - mean[cell]) <= step ? patches[cell - 1] : -1;
    const up = start > 0 && Math.abs(mean[cell - columns] - mean[cell]) <= step ? patches[cell - columns] : -1;
    patches[cell] = left >= 0 ? left : up >= 0 ? up : sets.add();
    if (left < 0) joined = up;
    // A stretch of cells is joined to the stretch above it only once.
    else if (up >= 0 && up !== joined) sets.join(left, (joined = up));
  }
}

function renumber(patches: Int32Array, numbers: Int32Array): void {
  for (let cell = 0; cell < patches.length; cell++) if (patches[cell] >= 0) patches[cell] = numbers[patches[cell]];
}

type Extent = Record<'area' | 'greys' | 'left' | 'top' | 'right' | 'bottom', number>;

/** The result is keyed by patch number. */
function measurePatches(patches: Int32Array, columns: number, grey: Uint8Array): Map<number, Extent> {
  const extents = new Map<number, Extent>();
  for (let y = 0; y * columns < patches.length; y++) measureRow(extents, patches, grey, y, columns);
  return extents;
}

function measureRow(
  extents: Map<number, Extent>,
  patches: Int32Array,
  grey: Uint8Array,
  y: number,
  columns: number,
): void {
  const start = y * columns;
  for (let x = 0; x < columns;) {
    const left = x;
    const patch = patches[start + x];
    let greys = 0;
    for (; x < columns && patches[start + x] === patch; x++) greys += grey[start + x];
    if (patch < 0) continue;
    let extent = extents.get(patch);
    if (!extent) extents.set(patch, (extent = { area: 0, greys: 0, left, top: y, right: x, bottom: y }));
    extent.area += x - left;
    extent.greys += greys;
    extent.bottom = y + 1;
    extent.left = Math.min(extent.left, left);
    extent.right = Math.max(extent.right, x);
  }
}

/** Gives every other cell to the nearest patch. Returns the grey of each cell's background. */
function spreadPatches(patches: Int32Array, { columns, mean }: Cells): Uint8Array {
  const level = mean.slice();
  const queue = new Int32Array(patches.length);
  let end = 0;
  for (let start = 0; start < patches.length; start += columns) end = queueEdges(patches, start, columns, queue, end);
  // With no edge, either every cell is in a patch or none is.
  if (end === 0 && patches[0] < 0) return level.fill(mode(mean));
  for (let next = 0; next < end; next++) end = spreadFrom(queue[next], patches, level, columns, queue, end);
  return level;
}

/** Queues the cells of a row that are in a patch and have a neighbour that is not. Returns the queue's new end. */
function queueEdges(patches: Int32Array, start: number, columns: number, queue: Int32Array, from: number): number {
  // The first row and the last stand in for those beyond them.
  const up = start > 0 ? columns : 0;
  const down = start + columns < patches.length ? columns : 0;
  const last = start + columns - 1;
  let end = from;
  for (let cell = start; cell <= last; cell++) {
    const sides = patches[cell > start ? cell - 1 : cell] | patches[cell < last ? cell + 1 : cell];
    if (patches[cell] >= 0 && (sides | patches[cell - up] | patches[cell + down]) < 0) queue[end++] = cell;
  }
  return end;
}

/** Gives a cell's free neighbours to its patch, and queues them. Returns the queue's new end. */
function spreadFrom(
  cell: number,
  patches: Int32Array,
  level: Uint8Array,
  columns: number,
  queue: Int32Array,
  from: number,
): number {
  const x = cell % columns;
  let end = from;
  if (cell >= columns && patches[cell - columns] < 0) queue[end++] = cell - columns;
  if (cell + columns < patches.length && patches[cell + columns] < 0) queue[end++] = cell + columns;
  if (x > 0 && patches[cell - 1] < 0) queue[end++] = cell - 1;
  if (x + 1 < columns && patches[cell + 1] < 0) queue[end++] = cell + 1;
  for (let at = from; at < end; at++) {
    patches[queue[at]] = patches[cell];
    level[queue[at]] = level[cell];
  }
  return end;
}

function fillsOf(patches: Int32Array, { side, columns, mean }: Cells, minTint: number): Box[] {
  const extents = [...measurePatches(patches, columns, mean)]
    .sort((a, b) => b[1].area - a[1].area || a[0] - b[0])
    .map(([, extent]) => extent);
  const tone = ({ greys, area }: Extent): number => greys / area;
  return extents
    .filter((extent) => Math.abs(tone(extent) - tone(extents[0])) >= minTint)
    .map(({ left, top, right, bottom }) => [left * side, top * side, right * side, bottom * side]);
}
