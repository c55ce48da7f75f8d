// Moves a page's content onto as few tiles as keep it legible. White tiles cost nothing, so this nearly halves a recording's time.
import { minBy, range } from 'es-toolkit';
import {
  grow,
  heightOf,
  intersection,
  transformBox,
  union,
  widthOf,
  type Box,
  type Matrix,
} from '../../server/core/geometry';
import type { LayoutHints } from '../../server/core/layoutHints';
import { WHITE, type Raster } from '../../server/image/raster';
import { fontSizeOf, MIN_FONT_SIZE } from '../../server/models/granite/crops';
import { TILE } from '../../server/models/granite/tiles';
import { cutOut, pad } from '../../server/models/vision/pictures';
import { resample } from '../../server/models/vision/resample';
import type { Dice } from '../generator/dice';

/** In pixels: the paper that is kept around the content. */
const BORDER = 12;

export interface HintedPage {
  raster: Raster;
  hints: LayoutHints;
}

/** `page` has the size of the model's grid. The tiles are chosen at random, so that the layout branch learns no fixed margin. */
export function packPage(page: HintedPage, dice: Dice): HintedPage {
  const { raster, hints } = page;
  if (hints.blocks.length === 0) return page;
  const content = grow(union([...hints.blocks.map(({ box }) => box), ...hints.graphics]), BORDER);
  const [left, top, right, bottom] = intersection(content, [0, 0, raster.width, raster.height]);
  const area: Box = [Math.floor(left), Math.floor(top), Math.ceil(right), Math.ceil(bottom)];
  const grid = [raster.width, raster.height].map((side) => Math.ceil(side / TILE));
  const leastScale = Math.min(1, MIN_FONT_SIZE / fontSizeOf(hints));
  const spans = range(1, grid[0] + 1).flatMap((columns) =>
    range(1, grid[1] + 1).map((rows) => ({
      tiles: [columns, rows],
      scale: Math.min(1, (columns * TILE) / widthOf(area), (rows * TILE) / heightOf(area)),
    })),
  );
  // The whole grid is always among the legible spans.
  const { tiles, scale } = minBy(
    spans.filter((span) => span.scale >= leastScale),
    (span) => span.tiles[0] * span.tiles[1],
  )!;
  const size = [widthOf(area), heightOf(area)].map((side) => Math.floor(side * scale));
  const [x, y] = size.map(
    (side, axis) => TILE * dice.whole(0, grid[axis] - tiles[axis]) + dice.whole(0, TILE * tiles[axis] - side),
  );
  const cut = resample(cutOut(raster, area), size[0], size[1]);
  return {
    raster: pad(cut, grid[0] * TILE, grid[1] * TILE, WHITE, [x, y]),
    hints: moveHints(hints, [scale, 0, 0, scale, x - scale * area[0], y - scale * area[1]]),
  };
}

function moveHints({ lines, graphics, blocks }: LayoutHints, matrix: Matrix): LayoutHints {
  const moved = (box: Box): Box => transformBox(matrix, box);
  return {
    lines: lines.map((words) => words.map((word) => ({ ...word, box: moved(word.box), size: matrix[0] * word.size }))),
    graphics: graphics.map(moved),
    blocks: blocks.map((block) => ({ ...block, box: moved(block.box) })),
  };
}
