import { DisjointSets } from '../../util/collections';
import type { Box } from '../../core/geometry';
import { CHANNELS, greyOf, WHITE, type Raster } from '../../image/raster';

// The page is cut into square cells. A square page of the same area would have this many along its side.
const CELLS_ACROSS = 450;
// Pixels. Smaller cells cost time, and fit inside the strokes of letters.
const MIN_CELL = 3;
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

interface Cells {
  /** The side of a cell, in pixels. */
  side: number;
  columns: number;
  mean: Uint8Array;
  spread: Uint8Array;
}

export function findBackground(raster: Raster): Background {
  const { width, height } = raster;
  const grey = toGrey(raster);
  const cells = measureCells(grey, width, height);
  const { side, columns, mean } = cells;
  const noise = Math.min(MAX_NOISE, MIN_NOISE + Math.round(NOISE_FACTOR * lowQuartile(cells.spread)));
  const patches = findPatches(cells, noise);
  const level = spreadPatches(patches, cells);

  const contrast = grey;
  const row = new Uint8Array(width);
  for (let y = 0; y < height; y++) {
    if (y % side === 0) for (let x = 0; x < width; x++) row[x] = level[(y / side) * columns + ((x / side) | 0)];
    for (let x = 0, at = y * width; x < width; x++, at++) contrast[at] = Math.abs(grey[at] - row[x]);
  }
  const cellAt = (value: number, limit: number): number => Math.floor(Math.min(limit - 1, Math.max(0, value)) / side);
  return {
    contrast,
    noise,
    paper: mode(level),
    fills: fillsOf(patches, { ...cells, mean: level }, Math.max(MIN_FILL_TINT, noise / 2)),
    greyAt: (x, y) => level[cellAt(y, height) * columns + cellAt(x, width)] ?? mean[0],
  };
}

function toGrey({ width, height, pixels }: Raster): Uint8Array {
  const grey = new Uint8Array(width * height);
  for (let at = 0, from = 0; at < grey.length; at++, from += CHANNELS)
    grey[at] = greyOf(pixels[from], pixels[from + 1], pixels[from + 2]);
  return grey;
}

function measureCells(grey: Uint8Array, width: number, height: number): Cells {
  const side = Math.max(MIN_CELL, Math.round(Math.sqrt(width * height) / CELLS_ACROSS));
  const columns = Math.ceil(width / side);
  const mean = new Uint8Array(columns * Math.ceil(height / side));
  const spread = new Uint8Array(mean.length);
  for (let top = 0, cell = 0; top < height; top += side) {
    const bottom = Math.min(height, top + side);
    for (let left = 0; left < width; left += side, cell++) {
      const right = Math.min(width, left + side);
      let least = WHITE;
      let most = 0;
      let total = 0;
      for (let y = top; y < bottom; y++) {
        for (let at = y * width + left, end = y * width + right; at < end; at++) {
          const value = grey[at];
          total += value;
          if (value < least) least = value;
          if (value > most) most = value;
        }
      }
      mean[cell] = total / ((bottom - top) * (right - left)) + 0.5;
      spread[cell] = most - least;
    }
  }
  return { side, columns, mean, spread };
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
function findPatches({ columns, mean, spread }: Cells, noise: number): Int32Array {
  const step = noise / 2;
  const patches = new Int32Array(mean.length).fill(-1);
  const sets = new DisjointSets();
  for (let cell = 0; cell < mean.length; cell++) {
    if (spread[cell] > noise) continue;
    const left = cell % columns > 0 && Math.abs(mean[cell - 1] - mean[cell]) <= step ? patches[cell - 1] : -1;
    const up = cell >= columns && Math.abs(mean[cell - columns] - mean[cell]) <= step ? patches[cell - columns] : -1;
    patches[cell] = left >= 0 ? left : up >= 0 ? up : sets.add();
    if (left >= 0 && up >= 0 && left !== up) sets.join(left, up);
  }
  for (let cell = 0; cell < mean.length; cell++) if (patches[cell] >= 0) patches[cell] = sets.find(patches[cell]);

  const isBackground = measurePatches(patches, columns, mean).map(
    ({ area, left, top, right, bottom }) =>
      area >= LARGE_AREA || (area >= BAND.area && right - left >= BAND.width && bottom - top >= BAND.height),
  );
  for (let cell = 0; cell < mean.length; cell++)
    if (patches[cell] >= 0 && !isBackground[patches[cell]]) patches[cell] = -1;
  return patches;
}

type Extent = Record<'area' | 'greys' | 'left' | 'top' | 'right' | 'bottom', number>;

/** The result is indexed by patch number, with holes for the numbers that no cell has. */
function measurePatches(patches: Int32Array, columns: number, grey: Uint8Array): Extent[] {
  const extents: Extent[] = [];
  for (let y = 0, cell = 0; cell < patches.length; y++) {
    for (let x = 0; x < columns; x++, cell++) {
      if (patches[cell] < 0) continue;
      const extent = (extents[patches[cell]] ??= { area: 0, greys: 0, left: x, top: y, right: x, bottom: y });
      extent.area++;
      extent.greys += grey[cell];
      extent.bottom = y + 1;
      if (x < extent.left) extent.left = x;
      if (x >= extent.right) extent.right = x + 1;
    }
  }
  return extents;
}

/** Gives every other cell to the nearest patch. Returns the grey of each cell's background. */
function spreadPatches(patches: Int32Array, { columns, mean }: Cells): Uint8Array {
  const level = mean.slice();
  const queue = new Int32Array(patches.length);
  let end = 0;
  for (let cell = 0; cell < patches.length; cell++) if (patches[cell] >= 0) queue[end++] = cell;
  if (end === 0) return level.fill(mode(mean));
  const give = (from: number, to: number): void => {
    patches[to] = patches[from];
    level[to] = level[from];
    queue[end++] = to;
  };
  for (let next = 0; next < end; next++) {
    const cell = queue[next];
    if (cell >= columns && patches[cell - columns] < 0) give(cell, cell - columns);
    if (cell + columns < patches.length && patches[cell + columns] < 0) give(cell, cell + columns);
    if (cell % columns > 0 && patches[cell - 1] < 0) give(cell, cell - 1);
    if ((cell + 1) % columns > 0 && patches[cell + 1] < 0) give(cell, cell + 1);
  }
  return level;
}

function fillsOf(patches: Int32Array, { side, columns, mean }: Cells, minTint: number): Box[] {
  const extents = Object.values(measurePatches(patches, columns, mean)).sort((a, b) => b.area - a.area);
  const tone = ({ greys, area }: Extent): number => greys / area;
  return extents
    .filter((extent) => Math.abs(tone(extent) - tone(extents[0])) >= minTint)
    .map(({ left, top, right, bottom }) => [left * side, top * side, right * side, bottom * side]);
}
