// OTSL writes a table as one tag for each place of its grid, row by row. A span's other places join left, up or both.
import { gridOf, type Cell, type GridPosition } from '../../core/block';
import type { TaggedText } from '../reading/vocabulary';

const FILLED = new Set(['<fcel>', '<ecel>', '<ched>', '<rhed>']);
const JOINS_LEFT = new Set(['<lcel>', '<xcel>']);
const JOINS_UP = new Set(['<ucel>', '<xcel>']);
const NEW_ROW = '<nl>';

export function isTableTag(tag: string): boolean {
  return tag === NEW_ROW || FILLED.has(tag) || JOINS_LEFT.has(tag) || JOINS_UP.has(tag);
}

/** The result is always a full grid with all the text. `isRagged` says that it had to be padded or mended. */
export function parseOtsl(pieces: readonly TaggedText[]): { rows: Cell[][]; isRagged: boolean } {
  const grid = splitRows(pieces);
  const width = Math.max(0, ...grid.map((row) => row.length));
  let isRagged = grid.some((row) => row.length < width);
  const covered = grid.map(() => Array<boolean>(width).fill(false));
  const joins = (tags: Set<string>, y: number, x: number): boolean => {
    const piece = grid.at(y)?.at(x);
    return piece !== undefined && tags.has(piece.tag) && piece.text.trim() === '' && !covered[y][x];
  };

  const rows = grid.map((row, y) => {
    const cells: Cell[] = [];
    for (let x = 0; x < width; x++) {
      if (covered[y][x]) continue;
      const { tag, text } = row.at(x) ?? { tag: '<ecel>', text: '' };
      isRagged ||= !FILLED.has(tag);
      let [columnSpan, rowSpan] = [1, 1];
      while (joins(JOINS_LEFT, y, x + columnSpan)) columnSpan++;
      const columns = Array.from({ length: columnSpan }, (_, offset) => x + offset);
      while (joins(JOINS_UP, y + rowSpan, x) && columns.slice(1).every((column) => isJoin(y + rowSpan, column)))
        rowSpan++;
      for (const flags of covered.slice(y, y + rowSpan)) flags.fill(true, x, x + columnSpan);
      cells.push({ text, header: tag === '<ched>' || tag === '<rhed>', rowSpan, columnSpan });
    }
    return cells;
  });
  return { rows, isRagged };

  function isJoin(y: number, x: number): boolean {
    return joins(JOINS_UP, y, x) || joins(JOINS_LEFT, y, x);
  }
}

function splitRows(pieces: readonly TaggedText[]): TaggedText[][] {
  const rows: TaggedText[][] = [[]];
  for (const piece of pieces) {
    if (piece.tag === NEW_ROW) rows.push([]);
    if (piece.tag !== NEW_ROW || piece.text.trim() !== '') rows[rows.length - 1].push(piece);
  }
  return rows.filter((row) => row.length > 0);
}

/** The inverse of parseOtsl. */
export function toOtsl(rows: readonly Cell[][]): TaggedText[] {
  const grid = gridOf(rows);
  const pieceAt = ({ cell, isOrigin }: GridPosition, y: number, x: number): TaggedText => {
    if (isOrigin) return { tag: cell.text === '' ? '<ecel>' : cell.header ? '<ched>' : '<fcel>', text: cell.text };
    if (grid[y - 1]?.[x]?.cell !== cell) return { tag: '<lcel>', text: '' };
    return { tag: grid[y][x - 1]?.cell === cell ? '<xcel>' : '<ucel>', text: '' };
  };
  return grid.flatMap((row, y) => [
    ...row.flatMap((at, x) => (at ? pieceAt(at, y, x) : [])),
    { tag: NEW_ROW, text: '' },
  ]);
}
