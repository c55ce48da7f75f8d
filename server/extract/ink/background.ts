import type { Box } from '../../core/geometry';
import { toGrey } from '../../image/convert';
import { viewOf, WHITE, type Raster } from '../../image/raster';
import { measureCells, subtractLevel, type Cells } from './cells';
import { findPatches, measurePatches, spreadPatches, type Extent, type Patches } from './patches';

// Greys on 0..255: the limits of the spread in one cell of plain paper, and the least difference between a fill and the paper.
export const MIN_NOISE = 10;
const MAX_NOISE = 64;
const MIN_FILL_TINT = 7;
// The noise is this many times the lower quartile of the cells' spreads, above its minimum.
const NOISE_FACTOR = 1.7;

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
  const level = patches.count > 0 ? spreadPatches(patches, cells) : new Uint8Array(mean.length).fill(mode(mean));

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
  const view = viewOf(values);
  for (let at = 0; at < values.length; at++) {
    // Most values are 0 or 255, and those are taken four at a time.
    const four = at + 4 <= values.length ? view.getInt32(at, true) : 1;
    const count = four === 0 || four === -1 ? 4 : 1;
    counts[values[at]] += count;
    at += count - 1;
  }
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

function fillsOf(patches: Patches, { side, columns, mean }: Cells, minTint: number): Box[] {
  if (patches.count < 2) return [];
  const extents = measurePatches(patches, columns, mean).sort((a, b) => b.area - a.area);
  const tone = ({ greys, area }: Extent): number => greys / area;
  return extents
    .filter((extent) => Math.abs(tone(extent) - tone(extents[0])) >= minTint)
    .map(({ left, top, right, bottom }) => [left * side, top * side, right * side, bottom * side]);
}
