import { clusters, runsOf } from '../../util/collections';
import type { PagePrimitives } from '../../core/analysis';
import {
  centreX,
  centreY,
  grow,
  heightOf,
  holdsCentreOf,
  holdsMiddleOf,
  overlapX,
  union,
  widthOf,
  type Box,
} from '../../core/geometry';
import { wordsOf } from '../../core/lines';
import { indexByOverlap } from '../../core/rowIndex';
import { transpose } from '../../image/components';
import { SLICE_ASPECT } from '../../image/raster';
// A page with more rules is a map or a pattern. A long page may have as many in each of its slices.
const MAX_RULES = 1500;
// In font sizes: an underline's depth under the baseline, the spread of that depth, and its reach beyond its line.
const UNDERLINE = { depth: 0.08, spread: 0.2, overhang: 0.4 };
// In font sizes: the least size of a fill that may be a shaded cell.
const MIN_CELL = { width: 1.5, height: 0.9 };
// In font sizes: the offset and the gap between two pieces of one rule, and the width of a double rule.
const PIECES = { offset: 0.3, gap: 0.4 };
const DOUBLE_RULE = 0.7;
// In font sizes: how far inside a word a rule must pass to cross it.
const CROSSING_INSET = 0.3;
// In heights of a word: the longest stroke of one of its letters.
const MAX_STROKE = 1.1;

/** The lines that may part cells, in pixels. */
export interface Ruling {
  across: Box[];
  down: Box[];
}

/** Collects the rules and the edges of fills, without underlines and the strokes of large letters. */
export function rulingOf({ rules, fills, lines, width, height }: PagePrimitives, size: number): Ruling {
  const words = wordsOf(lines);
  const [wordsNear, linesNear] = [indexByOverlap(words), indexByOverlap(lines)];
  const isStroke = (rule: Box): boolean =>
    wordsNear([0, centreY(rule), 0, centreY(rule)]).some(
      ({ box }) =>
        holdsCentreOf(box, rule) &&
        heightOf(rule) < MAX_STROKE * heightOf(box) &&
        widthOf(rule) < widthOf(box) + size / 2,
    );
  const isUnderline = (rule: Box): boolean =>
    linesNear(grow(rule, size)).some(
      ({ box, baseline }) =>
        Math.abs(centreY(rule) - baseline - UNDERLINE.depth * size) < UNDERLINE.spread * size &&
        rule[0] > box[0] - UNDERLINE.overhang * size &&
        rule[2] < box[2] + UNDERLINE.overhang * size,
    );
  const crossesText = (rule: Box): boolean =>
    words.filter(
      ({ box }) =>
        box[0] + CROSSING_INSET * size < centreX(rule) &&
        box[2] - CROSSING_INSET * size > centreX(rule) &&
        holdsMiddleOf(rule, box),
    ).length > 1;

  const cells = fills.filter(
    (fill) => heightOf(fill) > MIN_CELL.height * size && widthOf(fill) > MIN_CELL.width * size,
  );
  const across = [...rules.across.filter((rule) => !isUnderline(rule)), ...cells.flatMap(horizontalEdges)];
  const down = [...rules.down, ...cells.map(transpose).flatMap(horizontalEdges).map(transpose)];
  const slices = Math.max(1, height / (SLICE_ASPECT * width));
  if (across.length + down.length > MAX_RULES * slices) return { across: [], down: [] };
  const horizontal = across.filter((rule) => !isStroke(rule));
  const vertical = down.filter((rule) => !isStroke(rule) && !crossesText(rule));
  return { across: joinPieces(horizontal, size), down: joinPieces(vertical.map(transpose), size).map(transpose) };
}

/** Sorts the positions of parallel rules, and groups those that are close enough to be one double rule. */
export function groupDoubleRules(positions: readonly number[], size: number): number[][] {
  const sorted = positions.toSorted((a, b) => a - b);
  return runsOf(sorted, ([first], next) => next - first < DOUBLE_RULE * size);
}

function horizontalEdges([left, top, right, bottom]: Box): Box[] {
  return [top, bottom].map((y) => [left, y - 1, right, y + 1]);
}

/** The rules run across. */
export function joinPieces(rules: readonly Box[], size: number): Box[] {
  const areOneRule = (a: Box, b: Box): boolean =>
    Math.abs(centreY(a) - centreY(b)) < PIECES.offset * size && overlapX(grow(a, PIECES.gap * size), b) > 0;
  return clusters(rules, areOneRule).map(union);
}
