import type { Addon } from '../../../kernels/native/addon';
import { scaleBox, type Box } from '../../core/geometry';
import type { Raster } from '../../image/raster';
import { minBy } from '../../util/collections';
import { BICUBIC, resample } from '../vision/resample';
import { tilesOf } from '../vision/tileEncoder';

// These are the publisher's settings: a difference between ratios of width to height, and a number of grids.
const MAX_ASPECT_ERROR = 0.2;
const NEAREST_BY_AREA = 3;

export interface TileRule {
  /** A tile's side is in pixels. */
  side: number;
  /** These bound the number of tiles, without the thumbnail. */
  least: number;
  most: number;
  hasThumbnail: boolean;
}

type Grid = [columns: number, rows: number];

/**
 * Takes the few grids of about the page's shape that are nearest to its area, and of those the nearest to its shape.
 */
export function gridOf({ width, height }: Pick<Raster, 'width' | 'height'>, { side, least, most }: TileRule): Grid {
  const all: Grid[] = [];
  for (let count = least; count <= most; count++)
    for (let columns = 1; columns <= count; columns++) if (count % columns === 0) all.push([columns, count / columns]);
  const aspectError = ([columns, rows]: Grid): number => Math.abs(width / height - columns / rows);
  const areaError = ([columns, rows]: Grid): number => Math.abs(width * height - side ** 2 * columns * rows);
  const alike = all.filter((grid) => aspectError(grid) <= MAX_ASPECT_ERROR);
  const nearest = (alike.length > 0 ? alike : all).sort((a, b) => areaError(a) - areaError(b));
  return minBy(nearest.slice(0, NEAREST_BY_AREA), aspectError)!;
}

/** The thumbnail comes last. A tile that touches none of `only`, in the page's pixels, is left white. */
export function cutTiles(page: Raster, rule: TileRule, only?: readonly Box[], addon?: Addon): Raster[] {
  const { side } = rule;
  const [columns, rows] = gridOf(page, rule);
  const grid = resample(page, columns * side, rows * side, addon, BICUBIC);
  const wanted = only?.map((box) => scaleBox(box, grid.width / page.width, grid.height / page.height));
  const tiles = tilesOf(grid, side, wanted);
  return rule.hasThumbnail && tiles.length > 1 ? [...tiles, resample(page, side, side, addon, BICUBIC)] : tiles;
}
