import { range } from 'es-toolkit';
import type { Addon } from '../../../kernels/native/addon';
import { intersects, scaleBox, type Box } from '../../core/geometry';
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
export const FONT_SIZES = { usual: 32, most: 56 };

export interface Tiling {
  rows: number;
  columns: number;
  /** The tiles come row by row. The last one is the whole page, squeezed into one tile. */
  tiles: Raster[];
  /** The share of the grid's width and height that the page fills, from the top left. The rest is padding. */
  filled: readonly [x: number, y: number];
}

interface GridLayout extends Omit<Tiling, 'tiles'> {
  /** The page's size in pixels before it is stretched or padded to the grid. */
  scaled: [width: number, height: number];
  isPadded: boolean;
}

/** With `fontSize`, in its pixels, a small picture is enlarged only until its letters are as large as a page's. */
function gridLayout(page: Raster, fontSize: number): GridLayout {
  const full = [scaledSide(page.width, page.height), scaledSide(page.height, page.width)];
  const enlargement = LONGEST_SIDE / Math.max(page.width, page.height);
  const share =
    fontSize * enlargement > FONT_SIZES.most ? Math.min(1, Math.max(1, FONT_SIZES.usual / fontSize) / enlargement) : 1;
  const scaled: GridLayout['scaled'] = [Math.ceil(full[0] * share), Math.ceil(full[1] * share)];
  const [columns, rows] = scaled.map((side, axis) =>
    Math.ceil((full[axis] === LONGEST_SIDE ? LONGEST_SIDE : side) / TILE),
  );
  const [width, height] = [columns * TILE, rows * TILE];
  const isPadded = share < 1 || width / scaled[0] > MAX_STRETCH || height / scaled[1] > MAX_STRETCH;
  return { rows, columns, scaled, isPadded, filled: isPadded ? [scaled[0] / width, scaled[1] / height] : [1, 1] };
}

/** Fits the page to a whole number of tiles. */
export function layOnGrid(page: Raster, fontSize = 0, addon?: Addon): { grid: Raster; filled: Tiling['filled'] } {
  const { rows, columns, scaled: size, isPadded, filled } = gridLayout(page, fontSize);
  const scaled = resample(page, ...size, addon);
  const [width, height] = [columns * TILE, rows * TILE];
  const grid = isPadded ? pad(scaled, width, height, background(scaled)) : resample(scaled, width, height, addon);
  return { grid, filled };
}

/** Counts the tiles of the page's grid that these boxes touch. */
export function tilesTouched(page: Raster, boxes: readonly Box[], fontSize = 0): number {
  const { rows, columns, filled } = gridLayout(page, fontSize);
  const inTiles = boxes.map((box) =>
    scaleBox(box, (filled[0] * columns) / page.width, (filled[1] * rows) / page.height),
  );
  const places = range(rows).flatMap((y) => range(columns).map((x): Box => [x, y, x + 1, y + 1]));
  return places.filter((place) => inTiles.some((box) => intersects(box, place))).length;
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
export function background({ pixels }: Raster): Uint8Array {
  return new Uint8Array(CHANNELS).map((_, channel) => {
    const counts = new Uint32Array(256);
    for (let index = channel; index < pixels.length; index += CHANNELS) counts[pixels[index]]++;
    return counts.indexOf(Math.max(...counts));
  });
}
