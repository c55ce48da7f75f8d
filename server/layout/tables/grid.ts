// Sets a table's cells on a grid. Every cell gets a place, and the places that are left over become blank cells.
import { memoize, range } from 'es-toolkit';
import { boxAround, grow, type Box } from '../../core/geometry';
import { transpose } from '../../image/components';
import { countUnder, groupBy } from '../../util/collections';
import { allLines, type OwnRuling } from './ownRuling';
import { separatorsOf, type Extent, type Span } from './separators';
import { spanned, type Columns, type Range } from './spans';

// In font sizes: how far a cell's box may reach into the next column, and into the next row.
const OVERHANG = [0.1, 0.28];

/** For each axis, columns first. */
type ByAxis<T> = [T, T];

export interface LooseCell {
  box: Box;
  /** The probabilities that it spans columns, and rows. */
  spans: ByAxis<number>;
}

/** The logit that two neighbours share a column, or a row. */
export interface PairVote<T> {
  pair: [T, T];
  logit: number;
}

export interface PlacedCell<T> {
  /** Cells that fall on one place are one cell. A blank cell has none. */
  parts: T[];
  columns: Range;
  rows: Range;
}

/** The result is in reading order. */
export function placeCells<T extends LooseCell>(
  cells: readonly T[],
  votes: ByAxis<PairVote<T>[]>,
  ruling: OwnRuling,
  size: number,
): PlacedCell<T>[] {
  const frame = boxAround(cells);
  const [across, down] = [0, 1].map((axis) => {
    const turn = (box: Box): Box => (axis === 0 ? box : transpose(box));
    const extentOf = memoize(({ box, spans }: T): Extent => {
      const overhang = Math.min(OVERHANG[axis] * size, (box[axis + 2] - box[axis]) / 3);
      return { from: box[axis] + overhang, to: box[axis + 2] - overhang, spans: spans[axis] };
    });
    const gaps = votes[axis]
      .filter(({ logit }) => logit < 0)
      .map(({ pair }) => pair.map(extentOf))
      .map(([a, b]) => ({ from: Math.min(a.to, b.to), to: Math.max(a.from, b.from) }))
      .filter(({ from, to }) => to > from);
    const way = axis === 0 ? 'down' : 'across';
    const lines = { rules: ruling.drawn[way].map(turn), fillEdges: ruling.edges[way].map(turn) };
    const underlines = axis === 0 ? allLines(ruling).across : [];
    const separators = separatorsOf(cells.map(extentOf), gaps, lines, turn(frame), size);
    const places = separators.map(({ x }) => x);
    const outer = grow(frame, size / 2);
    const rangeOf = memoize((cell: T): Range => [
      countUnder(places, extentOf(cell).from),
      countUnder(places, extentOf(cell).to),
    ]);
    const edges = [outer[axis], ...places, outer[axis + 2]];
    const singles = groupBy(
      cells.filter((cell) => cell.spans[axis] < 0.5 && rangeOf(cell)[0] === rangeOf(cell)[1]),
      (cell) => rangeOf(cell)[0],
    );
    const texts = range(places.length + 1).map((at): Span => {
      const own = singles.get(at);
      const [from, , to] = own ? turn(boxAround(own)) : [edges[at], 0, edges[at + 1]];
      return { from, to };
    });
    const columns: Columns = { separators, underlines, edges, texts };
    return { columns, rangeOf, turn, count: places.length + 1 };
  });

  const board = new Board<T>(across.count, down.count);
  const wanted = cells.map((cell) => ({ parts: [cell], columns: across.rangeOf(cell), rows: down.rangeOf(cell) }));
  for (const cell of wanted.sort((a, b) => countPlaces(a) - countPlaces(b))) board.add(cell);
  for (const [axis, key] of (['columns', 'rows'] as const).entries()) {
    const { columns, turn, rangeOf } = [across, down][axis];
    const neighboursOf = new Map(cells.map((cell) => [cell, [] as { range: Range; logit: number }[]]));
    for (const { pair, logit } of votes[axis]) {
      neighboursOf.get(pair[0])?.push({ range: rangeOf(pair[1]), logit });
      neighboursOf.get(pair[1])?.push({ range: rangeOf(pair[0]), logit });
    }
    for (const cell of board.cells()) {
      const [first] = cell.parts;
      const neighbours = neighboursOf.get(first)!;
      const own = { box: turn(boxAround(cell.parts)), size, chance: first.spans[axis], neighbours };
      cell[key] = spanned(cell[key], own, columns, (at) => board.isFree({ ...cell, [key]: [at, at] }));
      board.put(cell);
    }
  }
  return withoutCovered(withoutCovered(board.filled(), 'columns'), 'rows');
}

/**
 * Takes out each column, or row, that only spanning cells reach into. Shading that is inset in its cells leaves such, and so
 * does a heading that stands to one side of its numbers.
 */
function withoutCovered<T>(cells: PlacedCell<T>[], key: 'columns' | 'rows'): PlacedCell<T>[] {
  const filled = cells.flatMap((cell) => (cell.parts.length > 0 ? [cell[key]] : []));
  const own = new Set(filled.flatMap(([first, last]) => (first === last ? first : [])));
  const gone = filled.flatMap(([first, last]) => range(first, last + 1)).findLast((at) => !own.has(at));
  if (gone === undefined) return cells;
  const shrunk = ([first, last]: Range): Range => [first - Number(first > gone), last - Number(last >= gone)];
  const rest = cells.map((cell) => ({ ...cell, [key]: shrunk(cell[key]) }));
  return withoutCovered(
    rest.filter((cell) => cell[key][0] <= cell[key][1]),
    key,
  );
}

type Area = Omit<PlacedCell<unknown>, 'parts'>;

const countPlaces = ({ columns, rows }: Area): number => (columns[1] - columns[0] + 1) * (rows[1] - rows[0] + 1);

function placesOf({ columns, rows }: Area): number[][] {
  const places: number[][] = [];
  for (let y = rows[0]; y <= rows[1]; y++) for (let x = columns[0]; x <= columns[1]; x++) places.push([x, y]);
  return places;
}

class Board<T> {
  readonly #rows: (PlacedCell<T> | undefined)[][];

  constructor(columns: number, rows: number) {
    this.#rows = Array.from({ length: rows }, () => Array<undefined>(columns).fill(undefined));
  }

  isFree(cell: PlacedCell<T>): boolean {
    return placesOf(cell).every(({ 0: x, 1: y }) => !this.#rows[y][x]);
  }

  put(cell: PlacedCell<T>): void {
    for (let y = cell.rows[0]; y <= cell.rows[1]; y++) this.#rows[y].fill(cell, cell.columns[0], cell.columns[1] + 1);
  }

  /** A cell whose places are partly taken gets the first that is free. With none, it joins the cell that is there. */
  add(cell: PlacedCell<T>): void {
    if (this.isFree(cell)) return this.put(cell);
    const [x, y] = placesOf(cell).find(([x, y]) => !this.#rows[y][x]) ?? placesOf(cell)[0];
    const holder = this.#rows[y][x];
    if (holder) holder.parts.push(...cell.parts);
    else this.put({ ...cell, columns: [x, x], rows: [y, y] });
  }

  cells(): PlacedCell<T>[] {
    return [...new Set(this.#rows.flat())].filter((cell) => cell !== undefined);
  }

  filled(): PlacedCell<T>[] {
    const blank = (x: number, y: number): PlacedCell<T> => ({ parts: [], columns: [x, x], rows: [y, y] });
    return [...new Set(this.#rows.flatMap((row, y) => row.map((cell, x) => cell ?? blank(x, y))))];
  }
}
