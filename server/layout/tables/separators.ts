// Finds the lines between a table's columns. Its rows are found in the same way, with x and y exchanged.
import { meanBy } from 'es-toolkit';
import { sortedIndex } from 'es-toolkit/compat';
import { centreX, heightOf, mergeNear, overlapY, type Box } from '../../core/geometry';
import { minBy, sum } from '../../util/collections';
import { groupDoubleRules } from './ruling';

// A cell that is thought to span counts this much against a separator through it.
const SPANNING_WEIGHT = 0.15;
// Pixels by which a rule may lie outside the gap that it accounts for.
const RULE_SLACK = 2;
// A fill's edge, or a rule along less than this share of the table, is a separator only where the cells ask for one.
const MIN_RULED_SHARE = 0.5;
// In font sizes: the narrowest blank column that rules mark out.
const MIN_BLANK = 1.1;

export interface Span {
  from: number;
  to: number;
}

/** A cell's extent. `spans` is the probability that it covers several columns. */
export type Extent = Span & { spans: number };

export interface Separator {
  x: number;
  /** The rules that are drawn along it, and the share of the table's height that they cover. */
  rules: Box[];
  share: number;
  /** Whether any of them is more than the edge of a fill. */
  isDrawn: boolean;
}

/**
 * `gaps` lie between neighbours that are in different columns. Each gets a separator where the fewest cells are in the
 * way, if more gaps ask for one there than cells object. `rules` and `fillEdges` run down.
 */
export function separatorsOf(
  cells: readonly Extent[],
  gaps: readonly Span[],
  { rules, fillEdges }: { rules: readonly Box[]; fillEdges: readonly Box[] },
  frame: Box,
  size: number,
): Separator[] {
  const stops = [...new Set(cells.flatMap(({ from, to }) => [from, to]))].sort((a, b) => a - b);
  const crossings = stops.map(() => 0);
  for (const { from, to, spans } of cells)
    for (let at = sortedIndex(stops, from); stops[at] < to; at++) crossings[at] += 1 - (1 - SPANNING_WEIGHT) * spans;
  const holds = ({ from, to }: Span, x: number): boolean => x >= from - RULE_SLACK && x <= to + RULE_SLACK;

  const inside = [...rules, ...fillEdges].filter(
    (rule) => centreX(rule) > frame[0] && centreX(rule) < frame[2] && overlapY(rule, frame) > size / 2,
  );
  const separators = groupDoubleRules(inside.map(centreX), size)
    .map((run) => {
      const own = inside.filter((rule) => run.includes(centreX(rule)));
      const drawn = own.filter((rule) => rules.includes(rule));
      const stretches = mergeNear(
        own.map(([, top, , bottom]) => [0, top, 1, bottom]),
        0,
      );
      return {
        x: meanBy(drawn.length > 0 ? drawn : own, centreX),
        rules: own,
        isDrawn: drawn.length > 0,
        share: sum(stretches, (rule) => overlapY(rule, frame)) / heightOf(frame),
      };
    })
    .filter(
      ({ x, share, isDrawn }) =>
        (isDrawn && share > MIN_RULED_SHARE) ||
        gaps.filter((gap) => holds(gap, x)).length > crossings[sortedIndex(stops, x) - 1],
    );
  let open = gaps.filter((gap) => !separators.some(({ x }) => holds(gap, x)));
  open.sort((a, b) => a.to - a.from - (b.to - b.from));
  while (open.length > 0) {
    const [first, last] = [sortedIndex(stops, open[0].from), sortedIndex(stops, open[0].to)];
    const places = Array.from({ length: last - first }, (_, at) => first + at);
    // The widest stretch wins a tie.
    const best = minBy(places, (at) => crossings[at] + SPANNING_WEIGHT / (2 + stops[at + 1] - stops[at]))!;
    const x = (stops[best] + stops[best + 1]) / 2;
    const rest = open.filter(({ from, to }) => x < from || x > to);
    const isWanted = open.length - rest.length >= crossings[best];
    if (isWanted) separators.push({ x, rules: [], share: 0, isDrawn: false });
    open = isWanted ? rest : open.slice(1);
  }
  return withoutSlivers(
    separators.sort((a, b) => a.x - b.x),
    cells,
    size,
  );
}

/** A column that no cell starts, ends or is centred in stays only if rules mark it out as a blank one. */
function withoutSlivers(separators: readonly Separator[], cells: readonly Extent[], size: number): Separator[] {
  const places = separators.map(({ x }) => x);
  const used = new Set(cells.flatMap(({ from, to }) => [from, to].map((x) => sortedIndex(places, x))));
  const kept: Separator[] = [];
  separators.forEach((separator, at) => {
    const last = kept.at(-1);
    const isBlank = last?.isDrawn && separator.isDrawn && separator.x - last.x > MIN_BLANK * size;
    if (used.has(at) || isBlank) kept.push(separator);
    else last?.rules.push(...separator.rules);
  });
  return kept;
}
