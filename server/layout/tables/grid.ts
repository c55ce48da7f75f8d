import { groupBy, runsOf, sum } from '../../util/collections';
import type { Cell } from '../../core/block';
import { centreX, centreY, widthOf, type Box } from '../../core/geometry';
import { lineOf, wordsOf, type Line, type Word } from '../../core/lines';
import { proseOf, vocabularyOf } from '../../core/prose';
import { inRowOrder } from '../../core/rows';
import { stylesOf } from '../../extract/emphasis';
import { isNumericLine } from './cellText';
import { columnAt, findColumns, type Columns } from './columns';
import { findRows, type CellLine } from './rows';
import type { Ruling } from './ruling';
import { mergeCells, type GridCell } from './spans';
// In font sizes: the offset of lines that start together, the widest space in a cell, and how far text may overhang its column.
const ALIGNED = 0.2;
const MAX_SPACE = 0.5;
const OVERHANG = 0.6;
// The share of places that hold text in a grid whose alignment leaves no doubt.
const MIN_PLAIN_FILLED = 0.9;

export interface Grid {
  rows: Cell[][];
  columnCount: number;
  /** The share of places that hold text. */
  filled: number;
  /** Whether rules or plain alignment leave no other way to read the grid. */
  sure: boolean;
}

/** Builds the cells that these lines make inside `box`. Every word ends up in one cell. */
export function buildGrid(box: Box, lines: readonly Line[], pageRuling: Ruling, size: number): Grid {
  const ruling = rulingIn(box, pageRuling, size);
  const columns = findColumns(box, lines, ruling.down, size);
  const columnCount = columns.edges.length - 1;
  const areColumnsRuled = columns.ruled.every(Boolean);
  const entries = lines.flatMap((line) => placeLine(line, columns, lines));
  const rows = findRows(box, entries, ruling.across, size, columnCount > 1 && areColumnsRuled);
  const cells = mergeCells(rows, columns, ruling);
  const byRow = groupBy(cells, ({ row }) => row);

  // A heading over some of the columns has a second row of headings under it.
  const depthOf = ({ columnSpan, rowSpan }: GridCell): number =>
    columnSpan > 1 && columnSpan < columnCount ? 2 : rowSpan;
  const headerRows = Math.max(1, ...(byRow.get(0) ?? []).map(depthOf));
  const placesOf = (cell: GridCell): number => cell.rowSpan * cell.columnSpan;
  const filled =
    sum(cells, (cell) => (cell.entries.length > 0 ? placesOf(cell) : 0)) / (rows.length * columnCount || 1);
  const isPlain = cells.every((cell) => placesOf(cell) === 1 && cell.entries.length <= 1);
  const isRuled = areColumnsRuled && rows.every(({ isRuledAbove }) => isRuledAbove);
  return {
    rows: rows.map((_, at) => (byRow.get(at) ?? []).map((cell) => toCell(cell, at < headerRows, lines))),
    columnCount,
    filled,
    sure: (isPlain && columnCount > 1 && filled > MIN_PLAIN_FILLED) || (isRuled && !cells.some(stacksNumbers)),
  };
}

/** Several numbers in one cell suggest rows that no rule parts. */
function stacksNumbers({ entries }: GridCell): boolean {
  return entries.length > 1 && entries.every(({ line }) => isNumericLine(line));
}

function rulingIn([left, top, right, bottom]: Box, { across, down }: Ruling, size: number): Ruling {
  return {
    across: across
      .filter((rule) => centreY(rule) > top - size && centreY(rule) < bottom + size)
      .filter((rule) => rule[2] > left + size && rule[0] < right - size),
    down: down
      .filter((rule) => centreX(rule) > left - size && centreX(rule) < right + size)
      .filter((rule) => rule[3] > top + size / 2 && rule[1] < bottom - size / 2),
  };
}

function toCell({ entries, rowSpan, columnSpan }: GridCell, header: boolean, tableLines: readonly Line[]): Cell {
  const lines = inRowOrder(entries.map(({ line }) => line));
  const text = proseOf(lines, vocabularyOf(tableLines));
  const styles = stylesOf(text, wordsOf(lines), tableLines);
  return { text, ...(styles && { styles }), header, rowSpan, columnSpan };
}

/** A line that crosses a column's edge is cut there if it has a gap that is wider than a space, and spans otherwise. */
function placeLine(line: Line, columns: Columns, tableLines: readonly Line[]): CellLine[] {
  const startsColumn = (word: Word): boolean =>
    line.words.length > 2 &&
    tableLines.filter(({ box }) => Math.abs(box[0] - word.box[0]) < ALIGNED * line.size).length > 1;
  const isCut = (last: Word, next: Word): boolean =>
    columnAt(columns, centreX(last.box)) < columnAt(columns, centreX(next.box)) &&
    (next.box[0] - last.box[2] >= MAX_SPACE * line.size || startsColumn(next));
  return runsOf(line.words, (run, next) => !isCut(run.at(-1)!, next)).map((words) => {
    const part = lineOf(words);
    const { box } = part;
    const slack = Math.min(OVERHANG * line.size, widthOf(box) / 2);
    return { line: part, box, first: columnAt(columns, box[0] + slack), last: columnAt(columns, box[2] - slack) };
  });
}
