import { transpose } from '../../image/components';
import { clusters } from '../../util/collections';
import {
  centreX,
  centreY,
  grow,
  heightOf,
  holdsCentreOf,
  overlapX,
  union,
  widthOf,
  type Box,
} from '../../core/geometry';
import { wordsOf } from '../../core/lines';
import { SLICE_ASPECT } from '../../image/raster';
import type { PagePrimitives } from '../../core/analysis';

export interface Ruling {
  across: Box[];
  down: Box[];
}

// A page with more is a map or a pattern. A long page may have as many in each of its strips.
const MAX_RULES = 1500;

/** The lines that may part cells: rules and the edges of fills, without underlining and the strokes of large letters. */
export function rulingOf({ rules, fills, lines, width, height }: PagePrimitives, size: number): Ruling {
  const words = wordsOf(lines);
  const isStroke = (rule: Box): boolean =>
    words.some(
      ({ box }) =>
        holdsCentreOf(box, rule) && heightOf(rule) < 1.1 * heightOf(box) && widthOf(rule) < widthOf(box) + size / 2,
    );
  const isUnderline = (rule: Box): boolean =>
    lines.some(
      ({ box, baseline }) =>
        Math.abs(centreY(rule) - baseline - 0.08 * size) < 0.2 * size &&
        rule[0] > box[0] - 0.4 * size &&
        rule[2] < box[2] + 0.4 * size,
    );
  const panels = fills.filter((fill) => heightOf(fill) > 0.9 * size && widthOf(fill) > 1.5 * size);
  const across = [
    ...rules.across.filter((rule) => !isUnderline(rule)),
    ...panels.flatMap(([left, top, right, bottom]) => [top, bottom].map((y): Box => [left, y - 1, right, y + 1])),
  ];
  const down = [
    ...rules.down,
    ...panels.flatMap(([left, top, right, bottom]) => [left, right].map((x): Box => [x - 1, top, x + 1, bottom])),
  ];
  if (across.length + down.length > MAX_RULES * Math.max(1, height / (SLICE_ASPECT * width)))
    return { across: [], down: [] };
  const crossesText = (rule: Box): boolean =>
    words.filter(
      ({ box }) =>
        box[0] + 0.3 * size < centreX(rule) &&
        box[2] - 0.3 * size > centreX(rule) &&
        centreY(box) > rule[1] &&
        centreY(box) < rule[3],
    ).length > 1;
  return {
    across: joinPieces(
      across.filter((rule) => !isStroke(rule)),
      size,
    ),
    down: joinPieces(down.filter((rule) => !isStroke(rule) && !crossesText(rule)).map(transpose), size).map(transpose),
  };
}

function joinPieces(rules: readonly Box[], size: number): Box[] {
  return clusters(
    rules,
    (a, b) => Math.abs(centreY(a) - centreY(b)) < 0.3 * size && overlapX(grow(a, 0.4 * size), b) > 0,
  ).map(union);
}
