// Lays a small region on one tile of its own, where its page would take several tiles and a long prompt.
import type { Addon } from '../../../kernels/native/addon';
import {
  grow,
  heightOf,
  holdsCentreOf,
  intersection,
  longerSide,
  transformBox,
  widthOf,
  type Box,
} from '../../core/geometry';
import type { LayoutHints } from '../../core/layoutHints';
import type { RegionKind } from '../../core/page';
import type { Raster } from '../../image/raster';
import { median } from '../../util/collections';
import type { PageInput } from '../pageModel';
import { cutOut, pad } from '../vision/pictures';
import { resample } from '../vision/resample';
import { background, FONT_SIZES, TILE, tilesTouched } from './tiles';

/** The publisher's instructions for a picture of one region. Asked for a page instead, the model repeats the region. */
const INSTRUCTIONS: Partial<Record<RegionKind, string>> = { formula: 'Convert formula to LaTeX.' };
// In pixels of the tile: the least size of a legible font, and the paper that is left around the cut.
export const MIN_FONT_SIZE = 20;
const BORDER = 8;
/** In font sizes: what is cut out around a region. */
const MARGIN = 0.3;

export interface Crop {
  kind: RegionKind;
  box: Box;
  instruction: string;
  /** The part of the page that is cut out, in whole pixels. */
  area: Box;
  /** The square that the tile covers, in the page's pixels. */
  frame: Box;
}

/** Chooses the boxes to read from crops, which is none unless that takes at most the page's tiles. `rest` are the others. */
export function planCrops({ raster, hints, only = [] }: PageInput): { crops: Crop[]; rest: Box[] } {
  const crops = only.flatMap((box) => cropOf(raster, box, hints) ?? []);
  const rest = only.filter((box) => !crops.some((crop) => crop.box === box));
  const tilesFor = (boxes: readonly Box[]): number =>
    boxes.length > 0 ? tilesTouched(raster, boxes, fontSizeOf(hints)) + 1 : 0;
  return crops.length + tilesFor(rest) <= tilesFor(only) ? { crops, rest } : { crops: [], rest: [...only] };
}

/** Gives 0 where there is no word. */
export function fontSizeOf({ lines }: LayoutHints, within?: Box): number {
  return median(lines.flat().flatMap(({ box, size }) => (!within || holdsCentreOf(within, box) ? size : []))) || 0;
}

function cropOf(page: Raster, box: Box, hints: LayoutHints): Crop | undefined {
  const kind = hints.blocks.find((block) => block.box.join() === box.join())?.kind;
  const instruction = kind && INSTRUCTIONS[kind];
  const fontSize = fontSizeOf(hints, box);
  if (!instruction || fontSize === 0) return undefined;
  const [left, top, right, bottom] = intersection(grow(box, MARGIN * fontSize), [0, 0, page.width, page.height]);
  const area: Box = [Math.floor(left), Math.floor(top), Math.ceil(right), Math.ceil(bottom)];
  const scale = Math.min(FONT_SIZES.usual / fontSize, (TILE - 2 * BORDER) / longerSide(area));
  if (scale * fontSize < MIN_FONT_SIZE) return undefined;
  const frame = grow(area, (TILE / scale - widthOf(area)) / 2, (TILE / scale - heightOf(area)) / 2);
  return { kind, box, instruction, area, frame };
}

export function cutCrop(page: Raster, { area, frame }: Crop, addon?: Addon): Raster {
  const [width, height] = [widthOf(area), heightOf(area)].map((side) =>
    Math.max(1, Math.round((side * TILE) / widthOf(frame))),
  );
  const cut = resample(cutOut(page, area), width, height, addon);
  return pad(cut, TILE, TILE, background(cut), [(TILE - width) >> 1, (TILE - height) >> 1]);
}

/** Keeps what lies in the crop, and measures it from the frame's corner. The unit stays the page's pixel. */
export function hintsInFrame({ area, frame: [x, y] }: Crop, { lines, graphics, blocks }: LayoutHints): LayoutHints {
  const moved = <T extends { box: Box }>(items: readonly T[]): T[] =>
    items
      .filter(({ box }) => holdsCentreOf(area, box))
      .map((item) => ({ ...item, box: transformBox([1, 0, 0, 1, -x, -y], item.box) }));
  return {
    lines: lines.map(moved).filter((words) => words.length > 0),
    graphics: moved(graphics.map((box) => ({ box }))).map(({ box }) => box),
    blocks: moved(blocks),
  };
}
