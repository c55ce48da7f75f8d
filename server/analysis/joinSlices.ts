// Makes one analysis of a long page from those of its slices, so that no cut parts a table, a paragraph or a listing.
import { minBy, median } from '../util/collections';
import {
  invert,
  multiply,
  transformBox,
  transformPoint,
  union,
  type Box,
  type Matrix,
  type Point,
} from '../core/geometry';
import { isLevel, type Line } from '../core/lines';
import { isFurniture } from '../core/page';
import { marksBy, type DraftBlock, type PageAnalysis, type PagePrimitives } from '../core/analysis';
import { layOut } from '../layout/layOut';
import { textOf } from '../core/block';

// Radians. Slices that were turned upright by more different angles have no layout in common.
const MAX_TWIST = 0.03;
// How far in from a long page's ends furniture may stand, as a share of its width. The detector's margin grows with the page's length.
const END_MARGIN = 0.15;

export interface JoinedAnalysis {
  analysis: PageAnalysis;
  /** Where each slice's upright raster starts, in the pixels of the joined page. */
  corners: Point[];
}

/** Returns nothing where the slices don't lie the same way. */
export function joinSlices(slices: readonly PageAnalysis[]): JoinedAnalysis | undefined {
  const toDisplayed = commonFrame(slices);
  if (!toDisplayed) return undefined;
  const areas = slices.map((slice) => areaIn(toDisplayed, slice));
  const [left, top, right, bottom] = union(areas);
  const corners = areas.map((area): Point => [area[0] - left, area[1] - top]);
  const primitives: PagePrimitives = {
    width: right - left,
    height: bottom - top,
    lines: slices.flatMap((slice, at) => slice.primitives.lines.map((line) => shiftLine(line, corners[at]))),
    ...marksBy((boxesOf) =>
      slices.flatMap((slice, at) => boxesOf(slice.primitives).map((box) => shiftBox(box, corners[at]))),
    ),
  };
  const analysis: PageAnalysis = {
    primitives,
    blocks: layOut(primitives).map((block) =>
      isFalseFurniture(block, primitives) ? { ...block, kind: 'text', text: textOf(block) } : block,
    ),
    stamps: slices.flatMap(({ stamps }, at) =>
      stamps.map((stamp) => ({ ...stamp, box: shiftBox(stamp.box, corners[at]) })),
    ),
    sort: slices.some(({ sort }) => sort === 'scan') ? 'scan' : 'digital',
    toDisplayed: multiply(toDisplayed, [1, 0, 0, 1, left, top]),
  };
  return { analysis, corners };
}

/** Gives a slice the blocks that its analysis left out, where it can't be joined after all. */
export function layOutAlone(slice: PageAnalysis): void {
  slice.blocks = layOut(slice.primitives);
}

/** The frame of the slice with the median skew. A blank slice was never turned, and has no say. */
function commonFrame(slices: readonly PageAnalysis[]): Matrix | undefined {
  const frames = slices.filter(({ primitives }) => primitives.lines.length > 0).map(({ toDisplayed }) => toDisplayed);
  const twistOf = (frame: Matrix): number => {
    const [cosine, sine] = multiply(invert(frames[0]), frame);
    return Math.atan2(sine, cosine);
  };
  const middle = median(frames.map(twistOf));
  if (frames.some((frame) => Math.abs(twistOf(frame) - middle) > MAX_TWIST)) return undefined;
  return minBy(frames, (frame) => Math.abs(twistOf(frame) - middle));
}

/** The slice keeps its own rotation, and its centre lies where the page has it. */
function areaIn(frame: Matrix, { primitives: { width, height }, toDisplayed }: PageAnalysis): Box {
  const [x, y] = transformPoint(multiply(invert(frame), toDisplayed), width / 2, height / 2);
  return [x - width / 2, y - height / 2, x + width / 2, y + height / 2];
}

export function shiftBox(box: Box, [x, y]: Point): Box {
  return transformBox([1, 0, 0, 1, x, y], box);
}

function shiftLine(line: Line, by: Point): Line {
  const words = line.words.map((word) => ({
    ...word,
    box: shiftBox(word.box, by),
    baseline: word.baseline + by[1],
    glyphs: word.glyphs?.map((glyph) => ({ ...glyph, x: glyph.x + by[0], y: glyph.y + by[1] })),
  }));
  return { ...line, words, box: shiftBox(line.box, by), baseline: line.baseline + by[1] };
}

/** Furniture is left out, and a long page seldom has other pages to correct a wrong label, so it must be one line at an end. */
function isFalseFurniture({ kind, lines, box }: DraftBlock, { width, height }: PagePrimitives): boolean {
  if (!isFurniture({ kind }) || !lines.every(isLevel)) return false;
  return lines.length > 1 || Math.min(box[1], height - box[3]) > END_MARGIN * width;
}
