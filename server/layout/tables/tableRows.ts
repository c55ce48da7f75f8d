import { groupBy, median, runsOf, shareOf } from '../../util/collections';
import { boxAround, centreY, overlapY, widthOf, type Box } from '../../core/geometry';
import { plainText, type Line } from '../../core/lines';
import { isNumeric } from '../../text/patterns';
import { rowsOf } from '../../core/rows';

/** One line of a cell's text, and the columns that it lies in. */
export interface Entry {
  line: Line;
  box: Box;
  first: number;
  last: number;
  /** It stands between two rows, and belongs to both. */
  straddles?: boolean;
}

export interface Row {
  top: number;
  bottom: number;
  entries: Entry[];
  /** Rows between the same two rules share it. */
  band: number;
  isRuledAbove: boolean;
}

const isValue = ({ line }: Entry): boolean => isNumeric(plainText(line)) && !/^\(.*\)$/.test(plainText(line));
const shareColumn = (a: Entry, b: Entry): boolean => a.first <= b.last && b.first <= a.last;

/** `isRuled`: a rule parts every row from the next. */
export function findRows(
  box: Box,
  entries: readonly Entry[],
  rules: readonly Box[],
  size: number,
  hasRuledColumns: boolean,
): { rows: Row[]; isRuled: boolean } {
  const heights = rules
    .filter((rule) => widthOf(rule) > 1.5 * size)
    .map(centreY)
    .filter((y) => y > box[1] + size / 2 && y < box[3] - size / 2)
    .sort((a, b) => a - b);
  const cuts = [
    box[1] - size,
    ...runsOf(heights, (run, y) => y - run[0] < 0.7 * size).map((run) => run[0]),
    box[3] + size,
  ];
  const placed = liftStraddlers(entries);
  const bands = cuts.slice(1).map((bottom, index) => {
    const own = placed.filter((entry) => centreY(entry.box) >= cuts[index] && centreY(entry.box) < bottom);
    return { top: Math.max(box[1], cuts[index]), bottom: Math.min(box[3], bottom), lines: rowsOf(own) };
  });

  const counts = bands.map(({ lines }) => lines.length);
  const hasValueRows = (lines: Entry[][]): boolean => {
    const valued = lines.filter((line) => line.some(isValue));
    return (
      valued.length >= 2 &&
      valued.filter(
        (line) =>
          line.length >= 2 &&
          line.some(
            (entry) => isValue(entry) && valued[0].some((other) => isValue(other) && shareColumn(entry, other)),
          ),
      ).length >= 2
    );
  };
  // With three rules or so, most rows lie between two of them. With more, a tall band is one row of wrapped text.
  const rulesEveryRow =
    bands.length >= 4 ||
    (bands.length === 3 && Math.max(...counts) <= 2 * median(counts)) ||
    (hasRuledColumns &&
      bands.length > 1 &&
      entries.every(({ first }) => first < 2) &&
      shareOf(entries, isValue) < 0.15);
  const rows = bands.flatMap(({ top, bottom, lines }, band): Row[] => {
    const isHead = band === 0 && bands.length > 1 && lines.length <= 4;
    const isOneRow =
      (rulesEveryRow || isHead) &&
      !hasValueRows(lines) &&
      !(isHead && hasSpanOverHeadings(lines)) &&
      !(band > 0 && isList(lines));
    const groups = isOneRow ? [lines.flat()] : groupLines(lines, size);
    if (lines.length === 0 && bottom - top < 1.1 * size) return [];
    const parting = (index: number): number => (boxAround(groups[index - 1])[3] + boxAround(groups[index])[1]) / 2;
    return (groups.length > 0 ? groups : [[]]).map((own, index) => ({
      top: index === 0 ? top : parting(index),
      bottom: index >= groups.length - 1 ? bottom : parting(index + 1),
      entries: own,
      band,
      isRuledAbove: index === 0,
    }));
  });
  return { rows, isRuled: rows.every(({ isRuledAbove }) => isRuledAbove) };
}

/** Moves each label that is centred on two rows into the upper one. */
function liftStraddlers(entries: readonly Entry[]): Entry[] {
  // A long table has tens of thousands of entries, so each is compared only with those at about its height.
  const reach = 1.25 * entries.reduce((most, { line }) => Math.max(most, line.size), 1);
  const levelOf = ({ box }: Entry): number => Math.floor(centreY(box) / reach);
  const levels = groupBy(entries.keys(), (at) => levelOf(entries[at]));
  const around = (level: number): Entry[] =>
    [level - 1, level, level + 1]
      .flatMap((one) => levels.get(one) ?? [])
      .sort((a, b) => a - b)
      .map((at) => entries[at]);
  return entries.map((entry) => {
    const { box, line } = entry;
    const drop = (other: Entry): number => (centreY(other.box) - centreY(box)) / line.size;
    const near = around(levelOf(entry)).filter((other) => other !== entry && Math.abs(drop(other)) < 1.25);
    const [above, below] = [-1, 1].map((side) => near.filter((other) => side * drop(other) > 0.3));
    if (above.length === 0 || below.length === 0 || near.some((other) => shareColumn(entry, other))) return entry;
    const isLevelWithRow = near.some(
      (other) => Math.abs(drop(other)) <= 0.3 && [...above, ...below].some((cell) => shareColumn(cell, other)),
    );
    const areTwoRows =
      hasSpanOverHeadings([above, below]) || [above, below].every((row) => row.filter(isValue).length >= 2);
    return areTwoRows && !isLevelWithRow
      ? { ...entry, straddles: true, box: [box[0], above[0].box[1], box[2], above[0].box[3]] }
      : entry;
  });
}

function hasSpanOverHeadings(lines: Entry[][]): boolean {
  return (
    lines.some((line, index) =>
      line.some((entry) => (lines[index + 1] ?? []).filter((under) => shareColumn(entry, under)).length > 1),
    ) ||
    (lines.length > 1 && lines[0].some(({ first, last }) => last > first))
  );
}

/** Lines that each fill the same columns with a short text of their own. */
function isList(lines: Entry[][]): boolean {
  const isWrapped = ({ line }: Entry): boolean => /^\p{Ll}/u.test(plainText(line)) && line.words.length > 1;
  return (
    lines.length >= 3 &&
    lines[0].length >= 3 &&
    lines.every((line) => line.length >= lines[0].length - 1) &&
    shareOf(lines.slice(1).flat(), isWrapped) < 0.15
  );
}

/** With no rule to go by, a line belongs to the row above if it only goes on with some of that row's text. */
function groupLines(lines: Entry[][], size: number): Entry[][] {
  const gaps = lines.slice(1).map((line, index) => -overlapY(boxAround(lines[index]), boxAround(line)));
  const widest = Math.max(...gaps.filter((gap) => gap < 2 * size));
  const fullest = Math.max(...lines.map((line) => line.length));
  return runsOf(lines, (run, next) => {
    const row = run.flat();
    const gap = -overlapY(boxAround(row), boxAround(next));
    const clashes = next.filter((entry) => row.some((other) => shareColumn(entry, other)));
    // Cells that are centred in their row stand at different heights.
    if (
      gap < -0.2 * size &&
      !clashes.some((entry) => isValue(entry) && row.some((other) => shareColumn(entry, other) && isValue(other)))
    )
      return true;
    if (clashes.length < next.length || next.some(isValue) || gap > 0.7 * size) return false;
    if (hasSpanOverHeadings([row, next])) return false;
    const startsSmall = next.every(({ line }) => /^[\p{Ll}(]/u.test(plainText(line)));
    const wasCapital = row.some(({ line }) => /^\p{Lu}/u.test(plainText(line)));
    return (
      (gap < widest - 0.25 * size && next.length < fullest) ||
      (fullest > 1 && startsSmall && wasCapital && next.length < fullest) ||
      (next.length < fullest && next[0].first > 0 && row[0].first === 0 && next.length <= fullest / 2)
    );
  }).map((run) => run.flat());
}
