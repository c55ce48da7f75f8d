import type { Cell } from '../../core/block';
import { centreX, centreY, type Box } from '../../core/geometry';
import { lineOf, plainText, wordsOf, type Line } from '../../core/lines';
import { runsOf, sum } from '../../util/collections';
import { stylesOf } from '../../extract/emphasis';
import { isNumeric } from '../../text/patterns';
import { proseOf, vocabularyOf } from '../../core/prose';
import { inRowOrder } from '../../core/rows';
import { columnAt, findColumns, type Columns } from './columns';
import type { Ruling } from './ruling';
import { findRows, type Entry, type Row } from './tableRows';

export interface Grid {
  rows: Cell[][];
  columnCount: number;
  /** The share of places that hold text. */
  filled: number;
  /** Whether rules or plain alignment leave no other way to read it. */
  sure: boolean;
}

interface Merged {
  row: number;
  column: number;
  rowSpan: number;
  columnSpan: number;
  entries: Entry[];
}

/** The cells that these lines make inside `box`. Every word ends up in one. */
export function buildGrid(box: Box, lines: readonly Line[], page: Ruling, size: number): Grid {
  const ruling = {
    across: page.across.filter(
      (rule) =>
        centreY(rule) > box[1] - size &&
        centreY(rule) < box[3] + size &&
        rule[2] > box[0] + size &&
        rule[0] < box[2] - size,
    ),
    down: page.down.filter(
      (rule) =>
        centreX(rule) > box[0] - size &&
        centreX(rule) < box[2] + size &&
        rule[3] > box[1] + size / 2 &&
        rule[1] < box[3] - size / 2,
    ),
  };
  const columns = findColumns(box, lines, ruling.down, size);
  const entries = lines.flatMap((line) => placeLine(line, columns, lines));
  const count = columns.edges.length - 1;
  const { rows, isRuled } = findRows(box, entries, ruling.across, size, count > 1 && columns.ruled.every(Boolean));
  const cells = mergeCells(rows, columns, ruling, isRuled);

  const headerRows = Math.max(
    1,
    ...cells
      .filter(({ row }) => row === 0)
      .map((cell) => (cell.columnSpan > 1 && cell.columnSpan < count ? 2 : cell.rowSpan)),
  );
  const filled =
    sum(cells, (cell) => (cell.entries.length > 0 ? cell.rowSpan * cell.columnSpan : 0)) / (rows.length * count || 1);
  const isPlain =
    count > 1 &&
    cells.every((cell) => cell.rowSpan * cell.columnSpan === 1 && cell.entries.length <= 1) &&
    filled > 0.9;
  return {
    rows: rows.map((_, index) =>
      cells
        .filter(({ row }) => row === index)
        .map(({ entries: own, rowSpan, columnSpan }) => {
          const ordered = inRowOrder(own.map(({ line }) => line));
          const text = proseOf(ordered, vocabularyOf(lines));
          const styles = stylesOf(text, wordsOf(ordered), lines);
          return { text, ...(styles && { styles }), header: index < headerRows, rowSpan, columnSpan };
        }),
    ),
    columnCount: count,
    filled,
    sure:
      isPlain ||
      (isRuled &&
        columns.ruled.every(Boolean) &&
        !cells.some(({ entries: own }) => own.length > 1 && own.every(({ line }) => isNumeric(plainText(line))))),
  };
}

/** A line that crosses a column's edge is cut there if it has a gap that is wider than a space, and spans otherwise. */
function placeLine(line: Line, columns: Columns, all: readonly Line[]): Entry[] {
  const startsColumn = (x: number): boolean =>
    all.filter(({ box }) => Math.abs(box[0] - x) < 0.2 * line.size).length >= 2;
  return runsOf(line.words, (run, next) => {
    const last = run[run.length - 1];
    const gap = next.box[0] - last.box[2];
    const isAcrossEdge = columnAt(columns, centreX(last.box)) < columnAt(columns, centreX(next.box));
    return !isAcrossEdge || (gap < 0.5 * line.size && !(startsColumn(next.box[0]) && line.words.length > 2));
  }).map((words) => {
    const part = lineOf(words);
    const slack = Math.min(0.6 * line.size, (part.box[2] - part.box[0]) / 2);
    return {
      line: part,
      box: part.box,
      first: columnAt(columns, part.box[0] + slack),
      last: columnAt(columns, part.box[2] - slack),
    };
  });
}

/** Joins places that text runs across, or that a rule is missing between. The cells never overlap, and leave no place out. */
function mergeCells(
  rows: readonly Row[],
  { edges, ruled }: Columns,
  { across, down }: Ruling,
  isRuled: boolean,
): Merged[] {
  const count = edges.length - 1;
  const middleOf = (column: number): number => (edges[column] + edges[column + 1]) / 2;
  const hasRuleAbove = (row: number, column: number): boolean =>
    across.some(
      (rule) => Math.abs(centreY(rule) - rows[row].top) < 6 && rule[0] < middleOf(column) && rule[2] > middleOf(column),
    );
  const textAt = (row: number, from: number, to: number): Entry[] =>
    rows[row].entries.filter(({ first, last }) => first <= to && last >= from);

  function joinsLeft(row: number, column: number, start: number): boolean {
    const { top, bottom, entries } = rows[row];
    if (entries.some(({ first, last }) => first < column && last >= column)) return true;
    if (textAt(row, start, column - 1).length > 0 && textAt(row, column, column).length > 0) return false;
    const y = (top + bottom) / 2;
    if (ruled[column - 1])
      return down.some((rule) => rule[1] < y && rule[3] > y) || row === 0
        ? !down.some((rule) => Math.abs(centreX(rule) - edges[column]) < 8 && rule[1] < y && rule[3] > y)
        : false;
    // A short rule under a heading shows which columns it heads.
    return across.some(
      (rule) =>
        Math.abs(centreY(rule) - bottom) < 6 &&
        rule[0] < middleOf(column - 1) + 6 &&
        rule[2] > middleOf(column) - 6 &&
        (rule[0] > middleOf(0) || rule[2] < middleOf(count - 1)) &&
        entries.filter(({ box }) => centreX(box) > rule[0] && centreX(box) < rule[2]).length === 1,
    );
  }

  function joinsUp(cell: Merged, above: Merged): boolean {
    if (above.column !== cell.column || above.columnSpan !== cell.columnSpan || hasRuleAbove(cell.row, cell.column))
      return false;
    const row = rows[cell.row];
    if (above.rowSpan === 1 && cell.entries.length === 0 && above.entries.some(({ straddles }) => straddles))
      return true;
    const isOwnValue = (entry: Entry): boolean =>
      !/^\p{Ll}/u.test(plainText(entry.line)) &&
      row.entries.some(
        (other) => other.first !== entry.first && Math.abs(other.line.baseline - entry.line.baseline) < 1,
      );
    if (
      above.entries.length > 0 &&
      cell.entries.length > 0 &&
      above.entries.length >= above.rowSpan &&
      cell.entries.every(isOwnValue) &&
      !ruled.every(Boolean)
    )
      return false;
    if (row.isRuledAbove) return isRuled || above.entries.length === 0 || cell.entries.length === 0;
    // One label, centred on the rows between two rules.
    const band = rows.filter((other) => other.band === row.band);
    const labels = band.flatMap(({ entries }) =>
      entries.filter(({ first, last }) => first <= cell.column && last >= cell.column),
    );
    const [top, bottom] = [band[0].top, band[band.length - 1].bottom];
    const isCentred =
      labels.length === 1 &&
      Math.abs(centreY(labels[0].line.box) - (top + bottom) / 2) < (0.3 * (bottom - top)) / band.length;
    return isCentred && (cell.column < 2 || row.band === 0 || band.length <= 4);
  }

  const cells: Merged[] = [];
  rows.forEach((_, row) => {
    for (let column = 0, end = 1; column < count; column = end++) {
      while (end < count && joinsLeft(row, end, column)) end++;
      const cell = { row, column, rowSpan: 1, columnSpan: end - column, entries: textAt(row, column, end - 1) };
      const above = cells.find((other) => other.row + other.rowSpan === row && joinsUp(cell, other));
      if (!above) cells.push(cell);
      else Object.assign(above, { rowSpan: above.rowSpan + 1, entries: [...above.entries, ...cell.entries] });
    }
  });
  return cells;
}
