// Widens a cell over the blank places beside it. Rows are spanned in the same way, with x and y exchanged.
import { clamp } from 'es-toolkit';
import { centreX, centreY, overlapX, overlapY, widthOf, type Box } from '../../core/geometry';
import { minBy, sum } from '../../util/collections';
import type { Separator, Span } from './separators';

// The least probability of a span: where a short rule does not reach the cell, and where nothing is drawn.
const MIN_CHANCE = { ruled: 0.15, unruled: 0.5 };
// A separator that is drawn along more than this share of the table is left out only where a cell spans it.
const MOSTLY_RULED = 0.6;
// In font sizes: how far a cell may be off the middle of its columns, and from the rule that underlines them.
const MAX_OFF_CENTRE = 1.5;
const MAX_RULE_GAP = 1;
// As logits: the most that one neighbour counts, and what a range gains if the cell is centred on it, and for each column.
const EVIDENCE = { maxVote: 3, centred: 4, column: 0.1 };

/** The first and the last column. */
export type Range = [first: number, last: number];

export interface Columns {
  separators: readonly Separator[];
  /** The x of each column's sides, from the table's left side to its right side. */
  edges: readonly number[];
  /** How far the text of each column reaches. */
  texts: readonly Span[];
  /** The rules that run across. */
  underlines: readonly Box[];
}

interface Spanner {
  box: Box;
  size: number;
  /** The probability that it spans. */
  chance: number;
  /** The columns of each neighbour, and the logit that it shares one with the cell. */
  neighbours: { range: Range; logit: number }[];
}

/** `isBlank` says whether a column is free beside it. */
export function spanned(
  [first, last]: Range,
  { box, size, chance, neighbours }: Spanner,
  { separators, edges, texts, underlines }: Columns,
  isBlank: (column: number) => boolean,
): Range {
  const isRuled = (after: number): boolean =>
    separators[after].rules.some((rule) => rule[1] < centreY(box) && rule[3] > centreY(box));
  let [from, to] = [first, last];
  while (from > 0 && !isRuled(from - 1) && isBlank(from - 1)) from--;
  while (to < separators.length && !isRuled(to) && isBlank(to + 1)) to++;
  const isClosed = (from === 0 || isRuled(from - 1)) && (to === separators.length || isRuled(to));
  const isMissing = ({ rules, share, isDrawn }: Separator): boolean =>
    (isDrawn && share > MOSTLY_RULED) || (rules.length > 0 && chance > MIN_CHANCE.ruled);
  if (isClosed && separators.slice(from, to).every(isMissing)) return [from, to];
  if (chance < MIN_CHANCE.unruled) return [first, last];

  const ranges = Array.from({ length: (first - from + 1) * (to - last + 1) }, (_, at): Range => [
    from + (at % (first - from + 1)),
    last + Math.floor(at / (first - from + 1)),
  ]).filter(([left, right]) => right > left);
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
  // A heading is centred either on its columns or on their text.
  const offCentre = ([left, right]: Range): number =>
    Math.min(
      ...[edges[left] + edges[right + 1], texts[left].from + texts[right].to].map((twice) =>
        Math.abs(twice / 2 - centreX(box)),
      ),
    ) / size;
  // Nothing on the page tells whether a section's heading at the left of a blank row spans it.
  const voters = first === 0 && to === separators.length ? [] : neighbours;
  const evidence = ([left, right]: Range): number =>
    sum(voters, ({ range, logit }) =>
      range[0] <= right && range[1] >= left ? clamp(logit, -EVIDENCE.maxVote, EVIDENCE.maxVote) : 0,
    ) +
    (right > left && offCentre([left, right]) < MAX_OFF_CENTRE
      ? EVIDENCE.centred + EVIDENCE.column * (right - left)
      : 0);
  return minBy([[first, last], ...ranges], (range: Range) => -evidence(range))!;
}
