// The changes that a user can make to a table's grid. The preview and the server both apply them.
import { clamp, range } from 'es-toolkit';
import type { PageBox } from '../core/geometry';
import type { TableGrid } from '../core/page';
import { Failure } from '../util/failure';

/** Two lines stay this share of the page apart. */
export const MIN_LINE_GAP = 0.001;
const MAX_LINES = 1000;

export type Axis = 'rows' | 'columns';
/** A rectangle of a grid's positions. */
export type CellRange = TableGrid['spans'][number];

/** `line` counts from the outer line at the top or the left, which is 0. A position is a share of the page. */
export type GridEdit =
  | { add: Axis; at: number }
  | { remove: Axis; line: number }
  | { move: Axis; line: number; to: number }
  | { merge: CellRange }
  | { split: CellRange }
  | { headerRows: number };

export function editedGrid(grid: TableGrid, edit: GridEdit): TableGrid {
  if ('add' in edit) return withLine(grid, edit.add, edit.at);
  if ('remove' in edit) return withoutLine(grid, edit.remove, edit.line);
  if ('move' in edit) return withLineMoved(grid, edit.move, edit.line, edit.to);
  if ('merge' in edit) return merged(grid, edit.merge);
  if ('split' in edit) return { ...grid, spans: grid.spans.filter((span) => !overlap(span, edit.split)) };
  return { ...grid, headerRows: clamp(edit.headerRows, 0, grid.rows.length - 1) };
}

/** Lists the cells of each row, as a table's rows do: a spanning cell is at its top-left position only. */
export function cellRangesOf({ rows, columns, spans }: TableGrid): CellRange[][] {
  return range(rows.length - 1).map((row) =>
    range(columns.length - 1).flatMap((column): CellRange[] => {
      const position: CellRange = [row, column, 1, 1];
      const cell = spans.find((span) => overlap(span, position)) ?? position;
      return cell[0] === row && cell[1] === column ? [cell] : [];
    }),
  );
}

export function boxOfRange({ rows, columns }: TableGrid, [row, column, down, across]: CellRange): PageBox {
  return [columns[column], rows[row], columns[column + across], rows[row + down]];
}

export function boxOfGrid(grid: TableGrid): PageBox {
  return boxOfRange(grid, [0, 0, grid.rows.length - 1, grid.columns.length - 1]);
}

/** Gives the row or the column that holds a position, or else the nearest one. */
export function bandAt(lines: readonly number[], position: number): number {
  const line = lines.findLastIndex((one) => one <= position);
  return clamp(line, 0, lines.length - 2);
}

export function rangeAround(ranges: readonly CellRange[]): CellRange {
  const [top, left] = [0, 1].map((at) => Math.min(...ranges.map((one) => one[at])));
  const [bottom, right] = [0, 1].map((at) => Math.max(...ranges.map((one) => one[at] + one[at + 2])));
  return [top, left, bottom - top, right - left];
}

export function overlap(a: CellRange, b: CellRange): boolean {
  return [0, 1].every((at) => a[at] < b[at] + b[at + 2] && b[at] < a[at] + a[at + 2]);
}

/** A grid may come from a program, or from a record that anyone wrote. */
export function isSoundGrid({ rows, columns, headerRows, spans }: TableGrid): boolean {
  const ascends = (lines: number[]): boolean =>
    Array.isArray(lines) &&
    lines.length >= 2 &&
    lines.length <= MAX_LINES &&
    lines.every((line, at) => Number.isFinite(line) && (at === 0 || line > lines[at - 1]));
  if (!ascends(rows) || !ascends(columns) || !Array.isArray(spans)) return false;
  const isInside = (span: CellRange): boolean =>
    span.every(Number.isInteger) &&
    [rows, columns].every((lines, at) => span[at] >= 0 && span[at + 2] >= 1 && span[at] + span[at + 2] < lines.length);
  return (
    range(rows.length).includes(headerRows) &&
    spans.every((span, at) => isInside(span) && !spans.slice(0, at).some((other) => overlap(span, other)))
  );
}

/** A line inside a spanning cell leaves that cell whole. One outside the table adds a row or a column there. */
function withLine(grid: TableGrid, axis: Axis, at: number): TableGrid {
  if (grid[axis].some((line) => Math.abs(line - at) < MIN_LINE_GAP)) return grid;
  const index = grid[axis].filter((line) => line < at).length;
  return renumbered(grid, axis, grid[axis].toSpliced(index, 0, at), (line) => (line < index ? line : line + 1));
}

function withoutLine(grid: TableGrid, axis: Axis, index: number): TableGrid {
  if (!range(1, grid[axis].length - 1).includes(index))
    throw new Failure('usage', 'only a line inside the table can be removed');
  return renumbered(grid, axis, grid[axis].toSpliced(index, 1), (line) => (line < index ? line : line - 1));
}

function withLineMoved(grid: TableGrid, axis: Axis, index: number, to: number): TableGrid {
  const lines = grid[axis];
  if (lines[index] === undefined) throw new Failure('usage', 'the table has no such line');
  const [least, most] = [lines[index - 1] ?? -Infinity, lines[index + 1] ?? Infinity];
  return { ...grid, [axis]: lines.with(index, clamp(to, least + MIN_LINE_GAP, most - MIN_LINE_GAP)) };
}

/** `indexOf` gives each old line its index among the new `lines`. */
function renumbered(grid: TableGrid, axis: Axis, lines: number[], indexOf: (line: number) => number): TableGrid {
  const at = axis === 'rows' ? 0 : 1;
  const spans = grid.spans.map((span) => {
    const [first, last] = [span[at], span[at] + span[at + 2]].map(indexOf);
    return span.with(at, first).with(at + 2, last - first) as CellRange;
  });
  const hasTallHeader = axis === 'rows' && grid.headerRows > 1;
  // A line that cuts the last header row most often frees the first row of data from it.
  const headerRows = hasTallHeader ? indexOf(grid.headerRows - 1) + 1 : grid.headerRows;
  const result = { ...grid, [axis]: lines, spans: spans.filter(isSpan) };
  return { ...result, headerRows: Math.min(headerRows, result.rows.length - 1) };
}

const isSpan = ([, , down, across]: CellRange): boolean => down * across > 1;

/** The range grows to take in each spanning cell that it cuts. */
function merged(grid: TableGrid, wanted: CellRange): TableGrid {
  const cut = grid.spans.filter((span) => overlap(span, wanted));
  const rest = { ...grid, spans: grid.spans.filter((span) => !cut.includes(span)) };
  if (cut.length > 0) return merged(rest, rangeAround([wanted, ...cut]));
  return isSpan(wanted) ? { ...grid, spans: [...grid.spans, wanted] } : grid;
}
