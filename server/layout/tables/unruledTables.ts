// Finds the tables that only the alignment of short texts shows.
import { clusters, runsOf, shareOf } from '../../util/collections';
import {
  boxAround,
  centreY,
  grow,
  intersection,
  mergeNear,
  onOneLine,
  overlapX,
  overlapY,
  widthOf,
  type Box,
} from '../../core/geometry';
import { countWords, isLevel, isMarker, isProse, plainText, type Line } from '../../core/lines';
import { rowsOf } from '../../core/rows';
import { isNumeric } from '../../text/patterns';
import { hasLeader, isInlineMaths } from '../../text/text';
import { isBracketed, isCaptionLine, isMarkedList, isNumericLine, startsInLowerCase } from './cellText';
import type { Ruling } from './ruling';
import { linesIn, tableIn, type Table, type TableSearch } from './table';

// In sizes of the body's font: a paragraph's least width, and the gap and the indent between two of its lines.
const PARAGRAPH = { width: 14, gap: 0.5, indent: 0.3 };
// In sizes of the body's font: the gap between two rows, and from a table to a column heading or to a wrapped line.
const MAX_GAP = { row: 2.6, heading: 0.8, wrapped: 0.4 };
// In sizes of the body's font: how much wider than its table the rule under a head may be.
const MAX_RULE_EXCESS = 4;
// In sizes of the table's font. Larger type above a table is a section's heading.
const MAX_HEADING_SIZE = 1.1;
// Pixels that are added around a table's text.
const PADDING = 2;
// Counts of words: a line with `cell` of them is no cell, and a terse cell has up to `terse`.
const WORDS = { cell: 8, terse: 3 };
// Counts of rows: under a ruled head, in a wide table, and in one of two columns.
const MIN_ROWS = { headRule: 2, wide: 3, narrow: 4 };
// Counts of cells in a row: the least of a wide table, and the most of a table of contents, in all and with words.
const MIN_WIDE_CELLS = 3;
const MAX_CONTENTS_CELLS = { all: 3, worded: 2 };
// Shares: of the grid that holds text, of lines that are prose, and of a table's width that the rule under its head spans.
const MIN_FILLED = 0.55;
const MAX_PROSE = 0.25;
const MIN_HEAD_RULE = 0.9;
// Shares of a wide table's cells that are numbers, or else terse, and of a narrow table's rows that end in a number.
const MIN_SHARE = { numeric: 0.15, terse: 0.8, valued: 0.7 };
// The share of the rows of a table of contents that have words.
const MIN_TITLED = 0.8;

export function findUnruledTables(lines: readonly Line[], ruling: Ruling, size: number): Table[] {
  const search = { lines, ruling, size };
  const boxes = clusters(rowsOfCells(search), (upper, lower) => areNextRows(upper, lower, search))
    .filter((rows) => looksTabular(rows, search))
    .map((rows) => withLoneCells(rows, search));
  return mergeNear(boxes, 0)
    .map((box) => tableIn(grow(box, PADDING), lines, ruling, size))
    .filter((table) => table.rows.length >= (hasHeadRule(table.lines, search) ? MIN_ROWS.headRule : MIN_ROWS.wide))
    .filter((table) => table.columnCount > 1 && table.filled > MIN_FILLED && shareOf(table.lines, isProse) < MAX_PROSE);
}

/** Returns the runs of two or more short lines that stand side by side, with no prose between them. */
function rowsOfCells({ lines, size }: TableSearch): Line[][] {
  const prose = lines.filter(isProse);
  const endsParagraph = ({ box }: Line): boolean =>
    prose.some(
      ({ box: above }) =>
        above[1] < box[1] &&
        Math.abs(above[0] - box[0]) < PARAGRAPH.indent * size &&
        overlapY(above, box) > -PARAGRAPH.gap * size &&
        widthOf(above) > PARAGRAPH.width * size,
    );
  const cells = lines.filter(
    (line) => isLevel(line) && countWords(line) < WORDS.cell && !endsParagraph(line) && !hasLeader(plainText(line)),
  );
  const barriers = prose.filter((line) => !cells.includes(line));
  const isParted = (first: Box, next: Box): boolean =>
    barriers.some(({ box }) => onOneLine(box, next) && box[0] > first[0] && box[0] < next[0]);
  return rowsOf(cells)
    .flatMap((row) => runsOf(row, ([first], next) => !isParted(first.box, next.box)))
    .filter((row) => row.length > 1);
}

function areNextRows(upper: Line[], lower: Line[], { lines, size }: TableSearch): boolean {
  const a = boxAround(upper);
  const b = boxAround(lower);
  if (overlapY(a, b) < -MAX_GAP.row * size || overlapX(a, b) < 0) return false;
  const [left, top, right, bottom] = intersection(a, b);
  // The intersection of two boxes that lie apart is the gap between them, upside down.
  const between = linesIn([left, bottom, right, top], lines);
  const aligned = upper.filter((cell) => lower.some((other) => overlapX(cell.box, other.box) > 0));
  return !between.some(isProse) && aligned.length >= Math.max(2, Math.min(upper.length, lower.length) / 2);
}

/** Whether a rule of about the table's width lies under its first row. */
function hasHeadRule(cells: readonly Line[], { ruling, size }: TableSearch): boolean {
  const [head, ...body] = rowsOf(cells).map(boxAround);
  if (body.length === 0) return false;
  const box = boxAround(cells);
  return ruling.across
    .filter((rule) => centreY(rule) > centreY(head) && centreY(rule) < centreY(body[0]))
    .some(
      (rule) =>
        overlapX(rule, box) > MIN_HEAD_RULE * widthOf(box) && widthOf(rule) < widthOf(box) + MAX_RULE_EXCESS * size,
    );
}

function looksTabular(rows: Line[][], search: TableSearch): boolean {
  const cells = rows.flat();
  const lastTexts = rows.map((row) => plainText(row.at(-1)!));
  if (isTableOfContents(rows, lastTexts)) return false;
  if (hasHeadRule(cells, search) && !isMarkedList(cells)) return true;
  if (rows.length < MIN_ROWS.wide || shareOf(cells, (cell) => isInlineMaths(plainText(cell))) > 0.5) return false;
  const hasBullet = ([first]: Line[]): boolean => isMarker(first) && !/^\d+$/.test(plainText(first));
  if (shareOf(rows, (row) => row.length - Number(hasBullet(row)) >= MIN_WIDE_CELLS) >= 0.5) {
    const terse = shareOf(cells, (cell) => countWords(cell) <= WORDS.terse);
    return shareOf(cells, isNumericLine) > MIN_SHARE.numeric || terse > MIN_SHARE.terse;
  }
  // Numbers in brackets at the ends of the rows are those of equations.
  const isValued = shareOf(lastTexts, isNumeric) >= MIN_SHARE.valued && shareOf(lastTexts, isBracketed) < 0.5;
  return rows.length >= MIN_ROWS.narrow && isValued && !isMarkedList(cells);
}

function isTableOfContents(rows: Line[][], lastTexts: readonly string[]): boolean {
  const isEntry = (row: Line[]): boolean =>
    row.length <= MAX_CONTENTS_CELLS.all &&
    row.filter((cell) => !isMarker(cell) && !isNumericLine(cell)).length <= MAX_CONTENTS_CELLS.worded;
  return (
    lastTexts.every((text, at) => /^(\d+|[ivx]+)$/.test(text) && !(Number(text) < Number(lastTexts[at - 1]))) &&
    rows.every(isEntry) &&
    shareOf(rows, (row) => row.some((cell) => countWords(cell) >= 1)) > MIN_TITLED
  );
}

/** Returns the box of the rows and of the lines that stand alone: a heading over some columns, or a cell's wrapped end. */
function withLoneCells(rows: Line[][], { lines, size }: TableSearch): Box {
  const box = boxAround(rows.flat());
  const [left, top, right, bottom] = box;
  const secondColumn = Math.min(...rows.map((row) => row[1].box[0]));
  const isHeading = (line: Line): boolean =>
    line.box[1] < top &&
    line.box[0] > secondColumn - size &&
    overlapY(line.box, box) > -MAX_GAP.heading * size &&
    line.size < MAX_HEADING_SIZE * rows[0][0].size;
  const isWrapped = (line: Line): boolean =>
    line.box[3] > bottom &&
    line.box[0] > left - size &&
    overlapY(line.box, box) > -MAX_GAP.wrapped * size &&
    startsInLowerCase(line);
  const lone = lines
    .filter((line) => line.box[2] < right + size && (isHeading(line) || isWrapped(line)))
    .filter((line) => !isProse(line) && !isCaptionLine(line));
  return boxAround([{ box }, ...lone]);
}
