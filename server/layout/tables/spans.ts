// Merges the places of a table's grid into cells that span rows and columns.
import { centreX, centreY } from '../../core/geometry';
import { startsInLowerCase } from './cellText';
import type { Columns } from './columns';
import type { CellLine, GridRow } from './rows';
import type { Ruling } from './ruling';

// Pixels by which a rule may lie off the edge of a row, and off the edge of a column.
const RULE_SLACK = { row: 6, column: 8 };
// In heights of a row: how far a label that spans its band may lie off the band's middle.
const MAX_OFF_CENTRE = 0.3;
// Outside the head and this many first columns, a label spans no more than this many rows.
const LABEL_COLUMNS = 2;
const MAX_SPANNED_ROWS = 4;

export interface GridCell {
  row: number;
  column: number;
  rowSpan: number;
  columnSpan: number;
  entries: CellLine[];
}

interface Frame extends Columns, Ruling {
  rows: readonly GridRow[];
}

/** Joins places that text runs across, or that a rule is missing between. The cells never overlap, and leave no place out. */
export function mergeCells(rows: readonly GridRow[], columns: Columns, ruling: Ruling): GridCell[] {
  const frame = { rows, ...columns, ...ruling };
  const count = columns.edges.length - 1;
  const cells: GridCell[] = [];
  for (const row of rows.keys()) {
    for (let column = 0, end = 1; column < count; column = end++) {
      while (end < count && joinsLeft(row, end, column, frame)) end++;
      const cell = { row, column, rowSpan: 1, columnSpan: end - column, entries: textIn(rows[row], column, end - 1) };
      const above = cells.find((other) => other.row + other.rowSpan === row && joinsUp(cell, other, frame));
      if (!above) cells.push(cell);
      else Object.assign(above, { rowSpan: above.rowSpan + 1, entries: [...above.entries, ...cell.entries] });
    }
  }
  return cells;
}

const middleOf = (column: number, edges: readonly number[]): number => (edges[column] + edges[column + 1]) / 2;

function textIn({ entries }: GridRow, firstColumn: number, lastColumn: number): CellLine[] {
  return entries.filter(({ first, last }) => first <= lastColumn && last >= firstColumn);
}

/** Whether the place in `column` belongs to the cell on its left, which starts in the column `start`. */
function joinsLeft(index: number, column: number, start: number, frame: Frame): boolean {
  const row = frame.rows[index];
  if (row.entries.some(({ first, last }) => first < column && last >= column)) return true;
  if (textIn(row, start, column - 1).length > 0 && textIn(row, column, column).length > 0) return false;
  if (!frame.ruled[column - 1]) return hasSpanningRule(row, column, frame);
  const y = (row.top + row.bottom) / 2;
  const dividers = frame.down.filter((rule) => rule[1] < y && rule[3] > y);
  const isDivided = dividers.some((rule) => Math.abs(centreX(rule) - frame.edges[column]) < RULE_SLACK.column);
  return !isDivided && (dividers.length > 0 || index === 0);
}

/** A short rule under a heading shows which columns it heads. */
function hasSpanningRule({ bottom, entries }: GridRow, column: number, { across, edges }: Frame): boolean {
  return across.some(
    (rule) =>
      Math.abs(centreY(rule) - bottom) < RULE_SLACK.row &&
      rule[0] < middleOf(column - 1, edges) + RULE_SLACK.row &&
      rule[2] > middleOf(column, edges) - RULE_SLACK.row &&
      (rule[0] > middleOf(0, edges) || rule[2] < middleOf(edges.length - 2, edges)) &&
      entries.filter(({ box }) => centreX(box) > rule[0] && centreX(box) < rule[2]).length === 1,
  );
}

function joinsUp(cell: GridCell, above: GridCell, { rows, edges, ruled, across }: Frame): boolean {
  if (above.column !== cell.column || above.columnSpan !== cell.columnSpan) return false;
  const row = rows[cell.row];
  const x = middleOf(cell.column, edges);
  if (across.some((rule) => Math.abs(centreY(rule) - row.top) < RULE_SLACK.row && rule[0] < x && rule[2] > x))
    return false;
  if (above.rowSpan === 1 && cell.entries.length === 0 && above.entries.some(({ straddles }) => straddles)) return true;
  const bothHaveText = above.entries.length > 0 && cell.entries.length > 0;
  if (bothHaveText && above.entries.length >= above.rowSpan && !ruled.every(Boolean) && isValueOfRow(cell, row))
    return false;
  if (row.isRuledAbove) return !bothHaveText || rows.every(({ isRuledAbove }) => isRuledAbove);
  return hasCentredLabel(cell.column, row.band, rows);
}

/** Whether each line of the cell starts afresh, on the baseline of another cell of its row. */
function isValueOfRow({ entries }: GridCell, row: GridRow): boolean {
  return entries.every(
    ({ line, first }) =>
      !startsInLowerCase(line) &&
      row.entries.some((other) => other.first !== first && Math.abs(other.line.baseline - line.baseline) < 1),
  );
}

/** Whether the column has one label for all the rows of a band, set in their middle. */
function hasCentredLabel(column: number, band: number, allRows: readonly GridRow[]): boolean {
  const rows = allRows.filter((row) => row.band === band);
  const labels = rows.flatMap((row) => textIn(row, column, column));
  const { top } = rows[0];
  const { bottom } = rows.at(-1)!;
  return (
    labels.length === 1 &&
    Math.abs(centreY(labels[0].line.box) - (top + bottom) / 2) < (MAX_OFF_CENTRE * (bottom - top)) / rows.length &&
    (column < LABEL_COLUMNS || band === 0 || rows.length <= MAX_SPANNED_ROWS)
  );
}
