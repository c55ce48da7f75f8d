// Finds the lines on the page that lie between a table's cells, since a parse stores only the cells' text.
import { range } from 'es-toolkit';
import { gridOf, type Cell } from '../../../core/block';
import { uprightBox } from '../../../core/frame';
import { grow, type PageBox } from '../../../core/geometry';
import type { Region, TableGrid } from '../../../core/page';
import { isSoundGrid, MIN_LINE_GAP, type CellRange } from '../../../api/tableGrid';
import { minBy, runsOf } from '../../../util/collections';
import { cellsOf } from './cells';
import { matchPrinted, tokensIn, tokensInside, type PrintedPage, type PrintedToken } from './tokens';

/** The outer lines keep this share of the page clear of the text. */
const MARGIN = 0.002;

/** A token's box, and the cell that has it. */
interface Placed {
  box: PageBox;
  cell: CellRange;
}

export function uprightBoxOf({ box }: Pick<Region, 'box'>, page: PrintedPage): PageBox {
  return uprightBox(page, box);
}

/** Returns the grid of a table with the user's text, or the one that layout proposes for any other region. */
export function gridFor(region: Region, printed: PrintedPage): TableGrid {
  const cells = region.kind === 'table' && region.markdown !== '' ? cellsOf(region) : undefined;
  const rows = cells ?? printed.tableIn(region.box);
  const positions = gridOf(rows);
  const [height, width] = [positions.length || 1, positions.at(0)?.length || 1];
  const { grid } = region;
  if (cells && grid && isSoundGrid(grid) && grid.rows.length === height + 1 && grid.columns.length === width + 1)
    return grid;

  const ranges = positions.flatMap((row, y) =>
    row.flatMap((position, x) => {
      if (!position?.isOrigin) return [];
      const { cell } = position;
      return [{ cell, range: [y, x, Math.min(cell.rowSpan, height - y), cell.columnSpan] satisfies CellRange }];
    }),
  );
  const box = uprightBoxOf(region, printed);
  const placed = placeCells(ranges, inRows(tokensInside(printed.tokens, box)));
  const outer = grow(box, MARGIN);
  const found = {
    rows: linesBetween(placed, height, 0, outer),
    columns: linesBetween(placed, width, 1, outer),
    headerRows: headerRowsOf(rows, region.markdown.startsWith('<')),
    spans: ranges.map((one): CellRange => one.range).filter(([, , down, across]) => down * across > 1),
  };
  // The spans that a model gave may overlap.
  return isSoundGrid(found) ? found : { ...found, spans: [] };
}

/** With pipes, the first row is the header whatever its cells say. */
function headerRowsOf(rows: readonly Cell[][], isHtml: boolean): number {
  const body = rows.findIndex((row) => row.some(({ header }) => !header));
  return isHtml && body >= 0 ? body : 1;
}

/** Sorts things line by line from the top, and each line from the left. */
export function inRows<T extends { box: PageBox }>(items: readonly T[]): T[] {
  const middleOf = ({ box }: T): number => (box[1] + box[3]) / 2;
  const sorted = items.toSorted((a, b) => middleOf(a) - middleOf(b));
  return runsOf(sorted, ([first], next) => middleOf(next) < first.box[3] || next.box[1] < middleOf(first)).flatMap(
    (row) => row.sort((a, b) => a.box[0] - b.box[0]),
  );
}

function placeCells(cells: readonly { cell: Cell; range: CellRange }[], printed: readonly PrintedToken[]): Placed[] {
  const tokens = cells.flatMap(({ cell, range }) => tokensIn(cell.text).map(({ text }) => ({ text, cell: range })));
  return matchPrinted(tokens, printed).flatMap((match, at) =>
    match === undefined ? [] : [{ box: printed[match].box, cell: tokens[at].cell }],
  );
}

/** Returns the lines of `count` rows, for the `axis` 0, or columns, for 1. */
function linesBetween(placed: readonly Placed[], count: number, axis: 0 | 1, outer: PageBox): number[] {
  const [low, high] = axis === 0 ? [1, 3] : [0, 2];
  const extents = placed.map(({ box, cell }) => ({
    from: box[low],
    to: box[high],
    first: cell[axis],
    last: cell[axis] + cell[axis + 2] - 1,
  }));
  const inner = range(1, count).map((line) =>
    gapBetween(
      extents.filter(({ last }) => last === line - 1),
      extents.filter(({ first }) => first === line),
    ),
  );
  return ascending([outer[low], ...inner, outer[high]]);
}

type Stretch = { from: number; to: number };

/** Returns the middle of the gap that puts the fewest tokens on the wrong side. Beside an empty band, it hugs the other's text. */
function gapBetween(before: readonly Stretch[], after: readonly Stretch[]): number | undefined {
  if (after.length === 0) return before.length > 0 ? Math.max(...before.map(({ to }) => to)) + MARGIN : undefined;
  if (before.length === 0) return Math.min(...after.map(({ from }) => from)) - MARGIN;
  const middleOf = ({ from, to }: Stretch): number => (from + to) / 2;
  const misplaced = (cut: number): number =>
    before.filter((one) => middleOf(one) > cut).length + after.filter((one) => middleOf(one) <= cut).length;
  const cut = minBy(before.map(middleOf), misplaced)!;
  const end = Math.max(...before.filter((one) => middleOf(one) <= cut).map(({ to }) => to));
  const starts = after.filter((one) => middleOf(one) > cut).map(({ from }) => from);
  return starts.length > 0 ? (end + Math.min(...starts)) / 2 : undefined;
}

/** Spreads the lines that are unknown or out of order evenly between their neighbours. The first and the last are known. */
export function ascending(lines: readonly (number | undefined)[]): number[] {
  const result = [lines[0]!];
  const end = Math.max(lines.at(-1)!, lines[0]! + 2 * MIN_LINE_GAP * lines.length);
  for (const [at, line] of lines.with(-1, end).entries()) {
    const [last, steps] = [result[result.length - 1], at - result.length + 1];
    const room = end - MIN_LINE_GAP * (lines.length - 1 - at);
    const isSound = line !== undefined && line - last >= MIN_LINE_GAP * steps && line <= room;
    if (at === 0 || !(isSound || at === lines.length - 1)) continue;
    result.push(...range(1, steps + 1).map((step) => last + ((line! - last) * step) / steps));
  }
  return result.map((line) => Math.round(1e4 * line) / 1e4);
}
