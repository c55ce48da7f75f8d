import { minBy } from '../../util/collections';
import { centreX, type Box } from '../../core/geometry';
import { isMarker, plainText, type Line } from '../../core/lines';
import { rowsOf } from '../../core/rows';
import { isNumericLine } from './cellText';
import { groupDoubleRules } from './ruling';
// In font sizes: the widest gap between a bullet and its text, which is no gap between columns.
const MAX_BULLET_GAP = 2;
// Pixels by which an edge may lie outside the gap that it accounts for.
const EDGE_SLACK = 2;

export interface Columns {
  /** The x of each edge, from the table's left side to its right side. */
  edges: number[];
  /** For each edge between two columns, whether a rule marks it. */
  ruled: boolean[];
}

/** The blank paper between two lines of a row. */
interface Gap {
  from: number;
  to: number;
}

export function columnAt({ edges }: Columns, x: number): number {
  return edges.slice(1, -1).filter((edge) => edge < x).length;
}

/** Columns part at vertical rules, and at gaps that more rows leave open than cross. */
export function findColumns(box: Box, lines: readonly Line[], rules: readonly Box[], size: number): Columns {
  const [left, , right] = box;
  const places = rules.map(centreX).filter((x) => x > left + size && x < right - size);
  const ruled = groupDoubleRules(places, size).map((run) => (run[0] + run.at(-1)!) / 2);
  const isBullet = (line: Line): boolean =>
    isMarker(line) && !isNumericLine(line) && !/[-–—−✓✗×]/.test(plainText(line));
  const gaps = rowsOf(lines)
    .flatMap((row) => row.slice(1).map((next, at) => ({ before: row[at], from: row[at].box[2], to: next.box[0] })))
    .filter(({ from, to }) => to > from)
    .filter(({ before, from, to }) => !(ruled.length > 0 && to - from < MAX_BULLET_GAP * size && isBullet(before)));

  const edges = [...ruled];
  const holdsEdge = ({ from, to }: Gap): boolean => edges.some((x) => x >= from - EDGE_SLACK && x <= to + EDGE_SLACK);
  for (const gap of gaps.toSorted((a, b) => a.to - a.from - (b.to - b.from))) {
    if (holdsEdge(gap)) continue;
    const x = clearestPlaceIn(gap, lines);
    const support = gaps.filter((other) => other.from < x && other.to > x && !holdsEdge(other)).length;
    const crossings = countCrossings(x, lines);
    // In a table with vertical rules, a column that has none needs stronger evidence.
    if (support >= (ruled.length > 0 ? Math.max(2, 2 * crossings + 1) : Math.max(1, crossings))) edges.push(x);
  }
  edges.sort((a, b) => a - b);
  return { edges: [left, ...edges, right], ruled: edges.map((x) => ruled.includes(x)) };
}

function countCrossings(x: number, lines: readonly Line[]): number {
  return lines.filter(({ box }) => box[0] < x && box[2] > x).length;
}

/** Returns the middle of the part of the gap that the fewest lines cross. The widest such part wins a tie. */
function clearestPlaceIn({ from, to }: Gap, lines: readonly Line[]): number {
  const ends = lines.flatMap(({ box }) => [box[0], box[2]]).filter((x) => x > from && x < to);
  const stops = [from, to, ...ends].sort((a, b) => a - b);
  const parts = stops.slice(1).map((end, at) => ({ x: (stops[at] + end) / 2, width: end - stops[at] }));
  return minBy(parts, ({ x, width }) => countCrossings(x, lines) + 1 / (2 + width))!.x;
}
