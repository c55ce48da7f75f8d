// Groups a table's text into rows. A band is the space between two horizontal rules, and a tier is the text at one height.
import { groupBy, median, runsOf, shareOf } from '../../util/collections';
import { boxAround, centreY, overlapY, widthOf, type Box } from '../../core/geometry';
import { plainText, type Line } from '../../core/lines';
import { rowsOf } from '../../core/rows';
import { isBracketed, isNumericLine, startsInLowerCase } from './cellText';
import { groupDoubleRules } from './ruling';

// In font sizes: the shortest rule that parts rows, and the lowest band that is an empty row.
const MIN_RULE_LENGTH = 1.5;
const MIN_EMPTY_ROW = 1.1;
// In font sizes: how far the middles of two entries lie apart when they are level, and when one straddles the other's row.
const DROP = { level: 0.3, straddling: 1.25 };
// In font sizes, between two tiers: the overlap of centred cells, the widest gap in a cell, and the widest between rows.
const TIER_GAP = { centred: -0.2, inCell: 0.7, betweenRows: 2 };
// In font sizes: how much closer than two rows the lines of one cell are set.
const TIGHTER = 0.25;
// Counts of bands: those that the rules of a head and a foot make, and those that show a rule under every row.
const BANDS = { usual: 3, everyRow: 4 };
// A head has at most this many tiers, and a list of entries at least this many tiers and columns.
const MAX_HEAD_TIERS = 4;
const MIN_LIST = 3;
// Shares of entries: those that are values in a table of text, and those that go on with a sentence in a list.
const MAX_SHARE = { values: 0.15, wrapped: 0.15 };

/** One line of a cell's text, and the first and last columns that it lies in. */
export interface CellLine {
  line: Line;
  box: Box;
  first: number;
  last: number;
  /** Whether it stands between two rows, and so belongs to both. */
  straddles?: boolean;
}

export interface GridRow {
  top: number;
  bottom: number;
  entries: CellLine[];
  /** The index of its band. */
  band: number;
  isRuledAbove: boolean;
}

interface Band {
  top: number;
  bottom: number;
  tiers: CellLine[][];
}

const isValue = ({ line }: CellLine): boolean => isNumericLine(line) && !isBracketed(plainText(line));
const shareColumn = (a: CellLine, b: CellLine): boolean => a.first <= b.last && b.first <= a.last;
const hasValueUnder = (upper: readonly CellLine[], lower: readonly CellLine[]): boolean =>
  lower.some((entry) => isValue(entry) && upper.some((other) => shareColumn(entry, other) && isValue(other)));

export function findRows(
  box: Box,
  entries: readonly CellLine[],
  rules: readonly Box[],
  size: number,
  hasRuledColumns: boolean,
): GridRow[] {
  const bands = bandsOf(box, liftStraddlers(entries), rules, size);
  const isEveryRowRuled = rulesEveryRow(bands, entries, hasRuledColumns);
  return bands.flatMap(({ top, bottom, tiers }, band): GridRow[] => {
    if (tiers.length === 0)
      return bottom - top < MIN_EMPTY_ROW * size ? [] : [{ top, bottom, entries: [], band, isRuledAbove: true }];
    const isHead = band === 0 && bands.length > 1 && tiers.length <= MAX_HEAD_TIERS;
    const mayBeOneRow = isHead ? !hasSpanOverHeadings(tiers) : isEveryRowRuled && !(band > 0 && isList(tiers));
    const rows = mayBeOneRow && !hasValueRows(tiers) ? [tiers.flat()] : groupTiers(tiers, size);
    const partings = rows.slice(1).map((row, at) => (boxAround(rows[at])[3] + boxAround(row)[1]) / 2);
    const edges = [top, ...partings, bottom];
    return rows.map((row, at) => ({
      top: edges[at],
      bottom: edges[at + 1],
      entries: row,
      band,
      isRuledAbove: at === 0,
    }));
  });
}

function bandsOf([, top, , bottom]: Box, entries: readonly CellLine[], rules: readonly Box[], size: number): Band[] {
  const heights = rules
    .filter((rule) => widthOf(rule) > MIN_RULE_LENGTH * size)
    .map(centreY)
    .filter((y) => y > top + size / 2 && y < bottom - size / 2);
  const cuts = [top - size, ...groupDoubleRules(heights, size).map(([first]) => first), bottom + size];
  return cuts.slice(1).map((end, at) => ({
    top: Math.max(top, cuts[at]),
    bottom: Math.min(bottom, end),
    tiers: rowsOf(entries.filter(({ box }) => centreY(box) >= cuts[at] && centreY(box) < end)),
  }));
}

/** With few rules, most rows share a band. With many, a tall band is one row of wrapped text. */
function rulesEveryRow(bands: readonly Band[], entries: readonly CellLine[], hasRuledColumns: boolean): boolean {
  const heights = bands.map(({ tiers }) => tiers.length);
  if (bands.length >= BANDS.everyRow) return true;
  if (bands.length === BANDS.usual && Math.max(...heights) <= 2 * median(heights)) return true;
  const isTwoColumnsOfText = entries.every(({ first }) => first < 2) && shareOf(entries, isValue) < MAX_SHARE.values;
  return hasRuledColumns && bands.length > 1 && isTwoColumnsOfText;
}

/** Whether two tiers have values in one column, which no wrapped cell does. */
function hasValueRows(tiers: CellLine[][]): boolean {
  const valued = tiers.filter((tier) => tier.some(isValue));
  return valued.filter((tier) => tier.length > 1 && hasValueUnder(valued[0], tier)).length > 1;
}

/** Moves each label that is centred on two rows into the upper one. */
function liftStraddlers(entries: readonly CellLine[]): CellLine[] {
  // A long table has tens of thousands of entries, so each is compared only with those at about its height.
  const reach = DROP.straddling * entries.reduce((most, { line }) => Math.max(most, line.size), 1);
  const levelOf = ({ box }: CellLine): number => Math.floor(centreY(box) / reach);
  const levels = groupBy(entries.keys(), (at) => levelOf(entries[at]));
  return entries.map((entry) => {
    const level = levelOf(entry);
    const around = [level - 1, level, level + 1].flatMap((one) => levels.get(one) ?? []).sort((a, b) => a - b);
    return lifted(
      entry,
      around.map((at) => entries[at]),
    );
  });
}

function lifted(entry: CellLine, around: readonly CellLine[]): CellLine {
  const { box, line } = entry;
  const dropTo = (other: CellLine): number => (centreY(other.box) - centreY(box)) / line.size;
  const near = around.filter((other) => other !== entry && Math.abs(dropTo(other)) < DROP.straddling);
  const above = near.filter((other) => dropTo(other) < -DROP.level);
  const below = near.filter((other) => dropTo(other) > DROP.level);
  if (above.length === 0 || below.length === 0 || near.some((other) => shareColumn(entry, other))) return entry;
  const isLevelWithRow = near.some(
    (other) => Math.abs(dropTo(other)) <= DROP.level && [...above, ...below].some((cell) => shareColumn(cell, other)),
  );
  const areTwoRows =
    hasSpanOverHeadings([above, below]) || [above, below].every((row) => row.filter(isValue).length > 1);
  const [, top, , bottom] = above[0].box;
  return areTwoRows && !isLevelWithRow ? { ...entry, straddles: true, box: [box[0], top, box[2], bottom] } : entry;
}

function hasSpanOverHeadings(tiers: CellLine[][]): boolean {
  const spansTwoOf = (lower: CellLine[], entry: CellLine): boolean =>
    lower.filter((under) => shareColumn(entry, under)).length > 1;
  return (
    tiers.slice(1).some((lower, at) => tiers[at].some((entry) => spansTwoOf(lower, entry))) ||
    (tiers.length > 1 && tiers[0].some(({ first, last }) => last > first))
  );
}

/** Whether each tier fills the same columns with short texts that stand on their own. */
function isList(tiers: CellLine[][]): boolean {
  const isWrapped = ({ line }: CellLine): boolean => startsInLowerCase(line) && line.words.length > 1;
  return (
    Math.min(tiers.length, tiers[0].length) >= MIN_LIST &&
    tiers.every((tier) => tier.length >= tiers[0].length - 1) &&
    shareOf(tiers.slice(1).flat(), isWrapped) < MAX_SHARE.wrapped
  );
}

/** With no rule to go by, a tier belongs to the row above if it only goes on with some of that row's text. */
function groupTiers(tiers: CellLine[][], size: number): CellLine[][] {
  const gaps = tiers.slice(1).map((tier, at) => -overlapY(boxAround(tiers[at]), boxAround(tier)));
  const rowGap = Math.max(...gaps.filter((gap) => gap < TIER_GAP.betweenRows * size));
  const fullest = Math.max(...tiers.map((tier) => tier.length));
  const continuesRow = (row: CellLine[], next: CellLine[]): boolean => {
    const gap = -overlapY(boxAround(row), boxAround(next));
    // Cells that are centred in their row stand at different heights.
    if (gap < TIER_GAP.centred * size && !hasValueUnder(row, next)) return true;
    if (gap > TIER_GAP.inCell * size || next.length === fullest || next.some(isValue)) return false;
    if (!next.every((entry) => row.some((other) => shareColumn(entry, other)))) return false;
    if (hasSpanOverHeadings([row, next])) return false;
    const lacksLabel = next[0].first > 0 && row[0].first === 0 && next.length <= fullest / 2;
    return gap < rowGap - TIGHTER * size || lacksLabel || continuesSentences(row, next);
  };
  return runsOf(tiers, (run, next) => continuesRow(run.flat(), next)).map((run) => run.flat());
}

function continuesSentences(row: readonly CellLine[], next: readonly CellLine[]): boolean {
  return (
    next.every(({ line }) => /^[\p{Ll}(]/u.test(plainText(line))) &&
    row.some(({ line }) => /^\p{Lu}/u.test(plainText(line)))
  );
}
