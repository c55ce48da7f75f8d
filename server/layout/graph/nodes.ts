// The nodes of a page's graph: its segments of text, and its shapes.
import type { PagePrimitives } from '../../core/analysis';
import { areaOf, grow, intersects, longerSide, mergeNear, shorterSide, union, type Box } from '../../core/geometry';
import { isCutOff, isFromTextLayer, wordsOf, type Line } from '../../core/lines';
import { SLICE_ASPECT } from '../../image/raster';
import { clusters } from '../../util/collections';
import type { Ruling } from '../tables/ruling';
import { segmentsOf } from './segments';

// In body sizes: the gap within one drawing, a drawing's least length, and the least breadth of any other shape.
const SHAPE = { gap: 0.5, minLength: 1.5, minBreadth: 0.6 };
// Besides pictures, only this many of the largest shapes of each sort are nodes, in each slice of a long page.
// They are chosen from this many marks.
const MAX_SHAPES = 40;
const MAX_MARKS = 1500;
// In font sizes.
const CELL_PADDING = 1.5;
// Pixels between the strips that one picture may be stored in.
const STRIP_GAP = 1;
// Pixels by which two rules of one frame may miss each other.
const RULE_SLACK = 3;

/** A frame is a set of rules that touch, such as a table's grid or a chart's axes. */
const SHAPE_SORTS = ['picture', 'drawing', 'fill', 'frame'] as const;

export interface GraphNode {
  box: Box;
  /** The font size in pixels. A shape has the body's. */
  size: number;
  /** A node has either a line or a shape. */
  line?: Line;
  shape?: (typeof SHAPE_SORTS)[number];
  /** Its place among the segments in the file's order, where the text layer gave it. */
  drawn?: number;
}

export type TextNode = GraphNode & { line: Line };

export function textNodesOf({ lines }: PagePrimitives, ruling: Ruling): TextNode[] {
  const places = new Map(wordsOf(lines).map((word, at) => [word, at]));
  return segmentsOf(lines, ruling.down)
    .sort((a, b) => places.get(a.words[0])! - places.get(b.words[0])!)
    .map((line, at) => ({
      box: isCutOff(line.words[line.words.length - 1]) ? withPadding(line) : line.box,
      size: Math.max(line.size, Number.EPSILON),
      line,
      drawn: isFromTextLayer(line.words[0]) ? at : undefined,
    }));
}

/** Text that a cell's edge clips touches the next cell's, so it is given the padding that other cells have. */
function withPadding({ box: [left, top, right, bottom], size }: Line): Box {
  return [left, top, Math.max((left + right) / 2, right - CELL_PADDING * size), bottom];
}

export function shapeNodesOf(
  { pictures, graphics, fills, rules, width, height }: PagePrimitives,
  size: number,
): GraphNode[] {
  const largest = (boxes: readonly Box[], count: number): Box[] =>
    boxes.toSorted((a, b) => areaOf(b) - areaOf(a)).slice(0, count);
  const isBroad = (box: Box): boolean => shorterSide(box) > SHAPE.minBreadth * size;
  const touch = (a: Box, b: Box): boolean => intersects(grow(a, RULE_SLACK), b);
  const shapes = {
    picture: mergeNear(largest(pictures, MAX_MARKS), STRIP_GAP).filter(isBroad),
    drawing: mergeNear(largest(graphics, MAX_MARKS), SHAPE.gap * size).filter(
      (box) => longerSide(box) > SHAPE.minLength * size,
    ),
    fill: fills.filter(isBroad),
    frame: clusters(largest([...rules.across, ...rules.down], MAX_MARKS), touch)
      .map(union)
      .filter((box) => shorterSide(box) > size),
  };
  const most = MAX_SHAPES * Math.ceil(height / (SLICE_ASPECT * width));
  return SHAPE_SORTS.flatMap((shape) =>
    largest(shapes[shape], shape === 'picture' ? MAX_MARKS : most).map((box) => ({ box, size, shape })),
  );
}
