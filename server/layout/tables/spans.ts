// Widens a cell over the blank places beside it. Rows are spanned in the same way, with x and y exchanged.
import { centreX, centreY, overlapX, overlapY, widthOf, type Box } from '../../core/geometry';
import { minBy } from '../../util/collections';
import type { Separator } from './separators';

// The least probability of a span: where a short rule does not reach the cell, and where nothing is drawn.
const MIN_CHANCE = { ruled: 0.15, unruled: 0.5 };
// A separator that is drawn along more than this share of the table is left out only where a cell spans it.
const MOSTLY_RULED = 0.6;
// In font sizes: how far a cell may be off the middle of its columns, and from the rule that underlines them.
const MAX_OFF_CENTRE = 1.5;
const MAX_RULE_GAP = 1;

/** The first and the last column. */
export type Range = [first: number, last: number];

export interface Columns {
  separators: readonly Separator[];
  /** The x of each column's sides, from the table's left side to its right side. */
  edges: readonly number[];
  /** The rules that run across. */
  underlines: readonly Box[];
}

/** `chance` is the probability that the cell spans, and `isBlank` says whether a column is free beside it. */
export function spanned(
  [first, last]: Range,
  { box, size, chance }: { box: Box; size: number; chance: number },
  { separators, edges, underlines }: Columns,
  isBlank: (column: number) => boolean,
): Range {
  const isRuled = (after: number): boolean =>
    separators[after].rules.some((rule) => rule[1] < centreY(box) && rule[3] > centreY(box));
  let [from, to] = [first, last];
  while (from > 0 && !isRuled(from - 1) && isBlank(from - 1)) from--;
  while (to < separators.length && !isRuled(to) && isBlank(to + 1)) to++;
  const isClosed = (from === 0 || isRuled(from - 1)) && (to === separators.length || isRuled(to));
  const isMissing = ({ rules, share }: Separator): boolean =>
    share > MOSTLY_RULED || (rules.length > 0 && chance > MIN_CHANCE.ruled);
  if (isClosed && separators.slice(from, to).every(isMissing)) return [from, to];
  if (chance < MIN_CHANCE.unruled) return [first, last];

  const ranges = Array.from({ length: (first - from + 1) * (to - last + 1) }, (_, at): Range => [
    from + (at % (first - from + 1)),
    last + Math.floor(at / (first - from + 1)),
  ]).filter(([left, right]) => right > left);
  const offCentre = ([left, right]: Range, of: Box): number =>
    Math.abs((edges[left] + edges[right + 1]) / 2 - centreX(of)) / size;
  const underline = underlines.find(
    (rule) =>
      centreY(rule) > centreY(box) &&
      overlapY(rule, box) > -MAX_RULE_GAP * size &&
      overlapX(rule, box) > 0 &&
      widthOf(rule) < Math.min(edges[to + 1] - edges[from] + size, edges[edges.length - 1] - edges[1] + size),
  );
  if (underline) {
    const misfit = ([left, right]: Range): number =>
      Math.abs(edges[left] - underline[0]) + Math.abs(edges[right + 1] - underline[2]);
    return minBy(ranges, misfit) ?? [first, last];
  }
  const centred = ranges.filter((range) => offCentre(range, box) < MAX_OFF_CENTRE);
  return minBy(centred, ([left, right]) => left - right) ?? [first, last];
}
