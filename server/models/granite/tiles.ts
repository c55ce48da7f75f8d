import type { Addon } from '../../../kernels/native/addon';
import { scaleBox, type Box } from '../../core/geometry';
import { CHANNELS, type Raster } from '../../image/raster';
import { pad } from '../vision/pictures';
import { resample } from '../vision/resample';
import { tilesOf } from '../vision/tileEncoder';

export const TILE = 512;
export const PATCH = 16;
/** The grid has this many pixels on its longer side. A coarser one costs much accuracy. */
export const LONGEST_SIDE = 2048;

// Letters stretched more than this along one axis make the model loop.
const MAX_STRETCH = 1.5;
// The model misplaces its boxes on much larger letters than a page has. These sizes are in pixels.
const FONT_SIZES = { usual: 32, most: 56 };

export interface Tiling {
  rows: number;
  columns: number;
  /** The tiles come row by row. The last one is the whole page, squeezed into one tile. */
  tiles: Raster[];
  /** The share of the grid's width and height that the page fills, from the top left. The rest is padding. */
  filled: readonly [x: number, y: number];
}

/**
 * Fits the page to a whole number of tiles.
 * With `fontSize`, in its pixels, a small picture is enlarged only until its letters are as large as a page's.
 */
export function layOnGrid(page: Raster, fontSize = 0, addon?: Addon): { grid: Raster; filled: Tiling['filled'] } {
  const full = [scaledSide(page.width, page.height), scaledSide(page.height, page.width)];
  const enlargement = LONGEST_SIDE / Math.max(page.width, page.height);
  const share =
    fontSize * enlargement > FONT_SIZES.most ? Math.min(1, Math.max(1, FONT_SIZES.usual / fontSize) / enlargement) : 1;
  const scaled = resample(page, Math.ceil(full[0] * share), Math.ceil(full[1] * share), addon);
  const [columns, rows] = [scaled.width, scaled.height].map((side, axis) =>
    Math.ceil((full[axis] === LONGEST_SIDE ? LONGEST_SIDE : side) / TILE),
  );
  const [width, height] = [columns * TILE, rows * TILE];
  const isPadded = share < 1 || width / scaled.width > MAX_STRETCH || height / scaled.height > MAX_STRETCH;
  return isPadded
    ? { grid: pad(scaled, width, height, background(scaled)), filled: [scaled.width / width, scaled.height / height] }
    : { grid: resample(scaled, width, height, addon), filled: [1, 1] };
}

/** With `only`, boxes in the page's pixels, the tiles that none of them touches are left white. */
export function cutTiles(page: Raster, only?: readonly Box[], fontSize = 0, addon?: Addon): Tiling {
  const { grid, filled } = layOnGrid(page, fontSize, addon);
  const [columns, rows] = [grid.width / TILE, grid.height / TILE];
  const wanted = only?.map((box) =>
    scaleBox(box, (filled[0] * grid.width) / page.width, (filled[1] * grid.height) / page.height),
  );
  const tiles = tilesOf(grid, TILE, wanted);
  tiles.push(resample(grid, TILE, TILE, addon));
  return { rows, columns, tiles, filled };
}

/** The shorter side is rounded up to an even number, as in the publisher's processor. */
function scaledSide(side: number, other: number): number {
  const length = Math.floor((LONGEST_SIDE * side) / Math.max(side, other));
  return Math.max(2, length + (length % 2));
}

/** The commonest value of each channel. */
function background({ pixels }: Raster): Uint8Array {
  return new Uint8Array(CHANNELS).map((_, channel) => {
    const counts = new Uint32Array(256);
    for (let index = channel; index < pixels.length; index += CHANNELS) counts[pixels[index]]++;
    return counts.indexOf(Math.max(...counts));
  });
}
