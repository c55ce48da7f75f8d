// One analysis of a long page from those of its strips, so that no cut parts a table, a paragraph or a listing.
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
import type { Line } from '../core/lines';
import { isFurniture } from '../core/page';
import type { DraftBlock, PagePrimitives, PageAnalysis } from '../core/analysis';
import { layOut } from '../layout/layOut';
import { textOf } from '../core/block';

// Radians. Strips that were turned upright by more different angles have no layout in common.
const MAX_TWIST = 0.03;
// Of the page's width: how far in from its ends furniture may stand. The layout's own margin grows with the page's length.
const END_MARGIN = 0.15;

export interface JoinedAnalysis {
  analysis: PageAnalysis;
  /** Where each strip's upright raster starts in the scene. */
  corners: Point[];
}

/** Undefined where the strips don't lie the same way. */
export function joinSlices(strips: readonly PageAnalysis[]): JoinedAnalysis | undefined {
  const toDisplayed = commonFrame(strips);
  if (!toDisplayed) return undefined;
  const areas = strips.map((strip) => areaIn(toDisplayed, strip));
  const [left, top, right, bottom] = union(areas);
  const corners = areas.map((area): Point => [area[0] - left, area[1] - top]);
  const all = (boxesOf: (primitives: PagePrimitives) => Box[]): Box[] =>
    strips.flatMap(({ primitives }, at) => boxesOf(primitives).map((box) => shiftBox(box, corners[at])));
  const primitives: PagePrimitives = {
    width: right - left,
    height: bottom - top,
    lines: strips.flatMap((strip, at) => strip.primitives.lines.map((line) => shiftLine(line, corners[at]))),
    rules: { across: all(({ rules }) => rules.across), down: all(({ rules }) => rules.down) },
    fills: all(({ fills }) => fills),
    graphics: all(({ graphics }) => graphics),
    pictures: all(({ pictures }) => pictures),
    bars: all(({ bars }) => bars),
  };
  const analysis: PageAnalysis = {
    primitives,
    blocks: layOut(primitives).map((block) =>
      isStrayFurniture(block, primitives) ? { ...block, kind: 'text', text: textOf(block) } : block,
    ),
    stamps: strips.flatMap(({ stamps }, at) => stamps.map((one) => ({ ...one, box: shiftBox(one.box, corners[at]) }))),
    sort: strips.map(({ sort }) => sort).find((sort) => sort !== 'digital') ?? 'digital',
    toDisplayed: multiply(toDisplayed, [1, 0, 0, 1, left, top]),
  };
  return { analysis, corners };
}

/** That of the strip whose skew is in the middle. A blank strip was never turned, and has no say. */
function commonFrame(strips: readonly PageAnalysis[]): Matrix | undefined {
  const frames = strips.filter(({ primitives }) => primitives.lines.length > 0).map(({ toDisplayed }) => toDisplayed);
  const twistOf = (frame: Matrix): number => {
    const [cosine, sine] = multiply(invert(frames[0]), frame);
    return Math.atan2(sine, cosine);
  };
  const middle = median(frames.map(twistOf));
  if (frames.some((frame) => Math.abs(twistOf(frame) - middle) > MAX_TWIST)) return undefined;
  return minBy(frames, (frame) => Math.abs(twistOf(frame) - middle));
}

/** The strip keeps its own turn, and its middle lies where the page has it. */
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

/** Furniture is left out, and a long page seldom has others that could show it to be none. So it must be one line, at an end. */
function isStrayFurniture({ kind, lines, box }: DraftBlock, { width, height }: PagePrimitives): boolean {
  if (!isFurniture({ kind }) || lines.some(({ angle }) => angle !== undefined)) return false;
  return lines.length > 1 || Math.min(box[1], height - box[3]) > END_MARGIN * width;
}
