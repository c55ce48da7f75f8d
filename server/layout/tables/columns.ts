import { minBy, runsOf } from '../../util/collections';
import { centreX, type Box } from '../../core/geometry';
import { isMarker, plainText, type Line } from '../../core/lines';
import { isNumeric } from '../../text/patterns';
import { rowsOf } from '../../core/rows';

export interface Columns {
  /** From the table's left side to its right. */
  edges: number[];
  /** For each edge between two columns, whether a rule marks it. */
  ruled: boolean[];
}

export function columnAt({ edges }: Columns, x: number): number {
  return edges.slice(1, -1).filter((edge) => edge < x).length;
}

/** Columns part at rules, and at gaps that more rows leave than cross. */
export function findColumns(box: Box, lines: readonly Line[], rules: readonly Box[], size: number): Columns {
  const places = rules
    .map(centreX)
    .filter((x) => x > box[0] + size && x < box[2] - size)
    .sort((a, b) => a - b);
  const ruled = runsOf(places, (run, x) => x - run[0] < 0.7 * size).map((run) => (run[0] + run[run.length - 1]) / 2);
  const rows = rowsOf(lines);
  const gaps = rows
    .flatMap((row) =>
      row.slice(1).map((right, index) => ({ left: row[index], from: row[index].box[2], to: right.box[0] })),
    )
    // A bullet belongs to its text.
    .filter(
      ({ left, from, to }) =>
        to > from &&
        !(
          isMarker(left) &&
          !isNumeric(plainText(left)) &&
          !/[-–—−✓✗×]/.test(plainText(left)) &&
          to - from < 2 * size &&
          ruled.length > 0
        ),
    );
  const crossings = (x: number): number => lines.filter(({ box: [left, , right] }) => left < x && right > x).length;

  const edges = [...ruled];
  const holdsEdge = ({ from, to }: { from: number; to: number }): boolean =>
    edges.some((x) => x >= from - 2 && x <= to + 2);
  for (const gap of gaps.toSorted((a, b) => a.to - a.from - (b.to - b.from))) {
    if (holdsEdge(gap)) continue;
    const stops = [
      gap.from,
      gap.to,
      ...lines.flatMap((line) => [line.box[0], line.box[2]]).filter((x) => x > gap.from && x < gap.to),
    ].sort((a, b) => a - b);
    const spans = stops.slice(1).map((to, index) => ({ x: (stops[index] + to) / 2, width: to - stops[index] }));
    const { x } = minBy(spans, (span) => crossings(span.x) + 1 / (2 + span.width))!;
    const support = gaps.filter((other) => other.from < x && other.to > x && !holdsEdge(other)).length;
    const needed = ruled.length >= 1 ? Math.max(2, 2 * crossings(x) + 1) : Math.max(1, crossings(x));
    if (support >= needed) edges.push(x);
  }
  edges.sort((a, b) => a - b);
  return { edges: [box[0], ...edges, box[2]], ruled: edges.map((x) => ruled.includes(x)) };
}
