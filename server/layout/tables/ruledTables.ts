// Finds the tables that rules or shaded rows mark out. A band is the space between two rules of one width.
import { clusters, runsOf, shareOf } from '../../util/collections';
import type { PagePrimitives } from '../../core/analysis';
import {
  boxAround,
  centreX,
  centreY,
  grow,
  heightOf,
  holdsCentreOf,
  intersects,
  mergeNear,
  overlapX,
  overlapY,
  shareInside,
  union,
  widthOf,
  type Box,
} from '../../core/geometry';
import { countWords, isMarker, isProse, isUnread, plainText, wordsOf, type Line } from '../../core/lines';
import { rowsOf } from '../../core/rows';
import { TABLE_CAPTION } from '../../text/patterns';
import { isCaptionLine, isMarkedList } from './cellText';
import { isChart } from './charts';
import type { Ruling } from './ruling';
import { linesIn, tableIn, type Table, type TableSearch } from './table';

// In sizes of the body's font: a table's shortest rule, the offset of two rules' ends, and the gap between two parts of one table.
const MIN_RULE_LENGTH = 5;
const ALIGNED = 0.6;
const MERGE_GAP = 0.3;
// In sizes of the body's font: the heights of a double rule and of a band of one row, and blank paper in a band and at its edge.
const MAX_HEIGHT = { doubleRule: 0.8, row: 2.2, blank: 3.5, margin: 2.2 };
// In sizes of the body's font: the type of a heading, and the gaps from a table to an unruled row and to its caption.
const MIN_HEADING_SIZE = 1.25;
const MAX_GAP = { openRow: 1.1, caption: 3 };
// Pixels by which a rule may lie outside its table's box.
const RULE_BLUR = 2;
// Shares of a box's area that lie in another box.
const INSIDE = { mostly: 0.9, wholly: 0.99 };
// The share of a band's height that a rule between its columns spans, and of its width that a line of a paragraph does.
const MIN_SPAN = { divider: 0.8, paragraph: 0.75 };
// The ratio of a band's two margins, and that of the height of a rule between columns to its table's.
const MAX_MARGIN_RATIO = 3;
const MAX_DIVIDER_RATIO = 2.5;
// A table usually has a rule above its head, one under it, and one at its foot.
const USUAL_RULES = 3;
// Rows in a band. With more, one divider parts a page's columns, and prose is a paragraph's.
const MAX_ROWS = { oneDivider: 24, prose: 8 };
// A row's label has at most `words` words, and at least `share` of a band's rows have one.
const LABELS = { words: 3, share: 0.4 };
// Shares of lines that may be prose, in a band and in a table with few rules.
const MAX_PROSE = { band: 0.4, table: 0.3 };
// Counts of rows: in a table of one column, in one with few rules, and in one where few rows have two cells.
const MIN_ROWS = { oneColumn: 4, fewRules: 3, fewPairs: 4 };
// Counts of lines in a table, and of rows with two cells in a short table that only shading marks out.
const MIN_LINES = 3;
const MIN_SHADED_PAIRS = 3;
// Shares of the grid that hold text: in any table, in a blank form with a head, among graphics, and in one column.
const MIN_FILLED = { usual: 0.5, form: 0.12, amongGraphics: 0.8, oneColumn: 0.9 };
// A table holds at most this many graphic marks, and this many more for each line.
const MAX_GRAPHICS = { base: 20, perLine: 3 };

interface RuledSearch extends TableSearch {
  primitives: PagePrimitives;
  /** The horizontal rules that are long enough to bound a table. */
  longRules: readonly Box[];
}

export function findRuledTables(
  primitives: PagePrimitives,
  lines: readonly Line[],
  ruling: Ruling,
  size: number,
): Table[] {
  const longRules = ruling.across.filter((rule) => widthOf(rule) > MIN_RULE_LENGTH * size);
  const search = { primitives, lines, ruling, size, longRules };
  const areAligned = (a: Box, b: Box): boolean =>
    Math.abs(a[0] - b[0]) < ALIGNED * size && Math.abs(a[2] - b[2]) < ALIGNED * size;
  const stacks = clusters(longRules, areAligned).flatMap((rules) => tableStacks(rules, search));
  const unframed = stacks.filter((box) => !stacks.some((other) => other !== box && isFrameOf(box, other, search)));
  const boxes = mergeNear(unframed, MERGE_GAP * size);
  return boxes
    .map((box) => tableIn(withOpenRows(box, boxes, search), lines, ruling, size))
    .filter((table) => isTable(table, search));
}

/** Returns the box of each run of aligned rules in which every band looks like a part of a table. */
function tableStacks(rules: Box[], search: TableSearch): Box[] {
  rules.sort((a, b) => a[1] - b[1]);
  return runsOf(rules, (run, next) => isTableBand(run.at(-1)!, next, rules.length >= USUAL_RULES, search))
    .filter((run) => run.length > 1)
    .map(union);
}

/** Whether `outer` is only a frame, such as a slide's, around the table `inner`. */
function isFrameOf(outer: Box, inner: Box, { longRules, size }: RuledSearch): boolean {
  const countRules = (box: Box): number =>
    longRules.filter(
      (rule) => shareInside(grow(box, RULE_BLUR), rule) > INSIDE.mostly && widthOf(rule) > widthOf(box) - 2 * size,
    ).length;
  const isInside = shareInside(grow(outer, -size / 2), inner) > INSIDE.wholly;
  return isInside && countRules(outer) <= USUAL_RULES && countRules(inner) >= USUAL_RULES;
}

function isTableBand(upper: Box, lower: Box, isOneOfMany: boolean, { lines, ruling, size }: TableSearch): boolean {
  const [left, , right] = upper;
  const band: Box = [left, upper[3], right, lower[1]];
  const spanning = ruling.down.filter((rule) => overlapY(rule, band) > MIN_SPAN.divider * heightOf(band));
  const countVerticals = (margin: number): number =>
    spanning.filter((rule) => centreX(rule) > left - margin && centreX(rule) < right + margin).length;
  const verticals = countVerticals(size);
  const dividers = countVerticals(-size);
  const inside = linesIn(band, lines);
  if (inside.length === 0) return verticals > 0 || heightOf(band) < MAX_HEIGHT.doubleRule * size;

  const rows = rowsOf(inside);
  if (dividers > 1 || (dividers === 1 && (verticals > 2 || rows.length <= MAX_ROWS.oneDivider))) return true;
  if (holdsBreak(band, rows, size) || (verticals === 0 && liesBetweenTables(band, inside, size))) return false;
  const wide = inside.filter((line) => isProse(line) && widthOf(line.box) > MIN_SPAN.paragraph * widthOf(band));
  if (rows.length === 1) return wide.length === 0 || verticals > 0 || heightOf(band) < MAX_HEIGHT.row * size;
  if (isOneOfMany && hasRowLabels(rows)) return true;
  const hasWordyCells = isOneOfMany && rows.length <= MAX_ROWS.prose && rows.some((row) => row.length > 1);
  return wide.length <= 1 && (hasWordyCells || shareOf(inside, isProse) < MAX_PROSE.band);
}

/** Whether the band holds what no table does: text wider than the rules, a caption, or much blank paper. */
function holdsBreak(band: Box, rows: readonly Line[][], size: number): boolean {
  const [left, top, right, bottom] = band;
  const isForeign = (line: Line): boolean =>
    line.box[0] < left - size || line.box[2] > right + size || (isCaptionLine(line) && line.box[0] < centreX(band));
  const boxes = rows.map(boxAround);
  const blankStarts = [top, ...boxes.map((box) => box[3])];
  const blankEnds = [...boxes.map((box) => box[1]), bottom];
  return rows.flat().some(isForeign) || blankEnds.some((y, at) => y - blankStarts[at] > MAX_HEIGHT.blank * size);
}

/** Text between two tables is a heading, or has blank paper on one side only. */
function liesBetweenTables(band: Box, inside: readonly Line[], size: number): boolean {
  const [, top, , bottom] = boxAround(inside);
  const margins = [top - band[1], band[3] - bottom];
  return (
    inside.every((line) => line.size > MIN_HEADING_SIZE * size) ||
    Math.max(...margins) > Math.max(MAX_HEIGHT.margin * size, MAX_MARGIN_RATIO * Math.min(...margins))
  );
}

function hasRowLabels(rows: readonly Line[][]): boolean {
  const labelled = rows.filter((row) => row.length > 1 && countWords(row[0]) <= LABELS.words && !isMarker(row[0]));
  return labelled.length >= Math.max(2, LABELS.share * rows.length);
}

/** Grows a table's box over its first and last rows, which may have no rule on their outer sides. */
function withOpenRows(ruled: Box, allRuled: readonly Box[], { lines, ruling, size }: TableSearch): Box {
  const dividers = ruling.down.filter(
    (rule) => intersects(grow(ruled, -size), rule) && heightOf(rule) < MAX_DIVIDER_RATIO * heightOf(ruled),
  );
  let box = union([ruled, ...dividers]);
  const cells = linesIn(box, lines);
  const minCells = Math.max(2, ...rowsOf(cells).map((row) => row.length / 2));
  const isCell = (line: Line): boolean =>
    !isProse(line) &&
    !isCaptionLine(line) &&
    shareInside(grow(box, size, Infinity), line.box) > INSIDE.wholly &&
    cells.some((cell) => overlapX(cell.box, line.box) > 0);
  const isOpenRow = (row: Line[]): boolean =>
    overlapY(boxAround(row), box) >= -MAX_GAP.openRow * size &&
    row.length >= minCells &&
    row.every(isCell) &&
    !allRuled.some((other) => other !== ruled && holdsCentreOf(other, row[0].box));

  const rows = rowsOf(lines.filter((line) => overlapX(line.box, box) > 0 && !cells.includes(line)));
  const above = rows.filter((row) => centreY(row[0].box) < box[1]).reverse();
  const below = rows.filter((row) => centreY(row[0].box) > box[3]);
  for (const side of [above, below]) {
    for (const row of side) {
      if (!isOpenRow(row)) break;
      box = union([box, boxAround(row)]);
    }
  }
  return box;
}

function isTable(table: Table, search: RuledSearch): boolean {
  const { box, rows, lines, columnCount, filled } = table;
  const { primitives, longRules, size } = search;
  if (rows.length < 2 || lines.length < MIN_LINES) return false;
  if (isChart(table, primitives, search.lines, longRules, size)) return false;
  const isWellRuled =
    longRules.filter((rule) => shareInside(grow(box, size), rule) > INSIDE.mostly).length >= USUAL_RULES;
  if (columnCount === 1) return isFullColumn(table) && (isWellRuled || hasTableCaption(box, search));
  const graphics = primitives.graphics.filter((mark) => holdsCentreOf(box, mark)).length;
  if (graphics > MAX_GRAPHICS.base + MAX_GRAPHICS.perLine * lines.length && filled < MIN_FILLED.amongGraphics)
    return false;
  return hasCellsSideBySide(table, primitives) && isFilled(table) && (isWellRuled || hasTabularText(table));
}

function isFullColumn({ rows, lines, filled }: Table): boolean {
  return rows.length >= MIN_ROWS.oneColumn && filled > MIN_FILLED.oneColumn && lines.length < 2 * rows.length;
}

function hasTableCaption([, top]: Box, { lines, size }: TableSearch): boolean {
  return lines.some(
    (line) => TABLE_CAPTION.test(plainText(line)) && Math.abs(top - line.box[3]) < MAX_GAP.caption * size,
  );
}

function hasCellsSideBySide({ box, rows, lines }: Table, { rules }: PagePrimitives): boolean {
  const hasTwoTexts = rows.some((row) => row.filter(({ text }) => text !== '').length > 1);
  if (!hasTwoTexts && !wordsOf(lines).some(isUnread)) return false;
  const isDrawn = rules.across.some(
    (rule) => intersects(grow(box, RULE_BLUR), rule) && widthOf(rule) > widthOf(box) / 2,
  );
  const pairs = rowsOf(lines).filter((row) => row.length > 1).length;
  return rows.length >= MIN_ROWS.fewPairs || pairs >= (isDrawn ? 1 : MIN_SHADED_PAIRS);
}

function isFilled({ rows, lines, filled }: Table): boolean {
  // Text that could not be read may be a head.
  const hasHead = shareOf(rows[0], ({ text }) => text !== '') >= 0.5 || lines.some(({ words }) => words[0].text === '');
  return filled > (hasHead ? MIN_FILLED.form : MIN_FILLED.usual);
}

function hasTabularText({ rows, lines }: Table): boolean {
  return shareOf(lines, isProse) < MAX_PROSE.table && rows.length >= MIN_ROWS.fewRules && !isMarkedList(lines);
}
