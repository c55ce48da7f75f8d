// Reads the rows of one grid, and leaves out what lies around its text: the gutter, folding marks, the minimap and bars.
import { memoize, range } from 'es-toolkit';
import { median, shareOf } from '../../util/collections';
import { BOX_DRAWING, OTHER } from './alphabet';
import { cellCutter } from './cells';
import type { Grid } from './grid';
import { findLineNumbers, type LineNumbers } from './lineNumbers';
import { inContext } from './lookalikes';
import { isInked, isLikely, isSure, pooled, readRow, textOfCells, tokensOf, type Cell } from './readCells';
import type { Screen } from './screen';
import { looksLikeCode } from './signs';

// Rows with too few letters to show the grid are looked for this far beyond it, across at most this many blank ones.
const BEYOND = { rows: 16, blanks: 3 };
// In columns: how far to the left of the grid's glyphs text is looked for, and the widest gap before doubtful text that goes on a row.
const MARGIN = { left: 32, gap: 1 };
// The share of a cell that must lie between the walls.
const MIN_VISIBLE = 0.6;
// Numbers under this share of the text's contrast are set apart from it.
const DIM_NUMBERS = 0.8;
// In columns. Numbers that are further off the grid are no part of its text.
const OFF_GRID = 0.15;
// In columns. A row that ends further from the end of the longest was not wrapped.
const WRAP_SLACK = 24;
// The share of a row's characters that must be likely, for it to be on the grid.
const MIN_LEGIBLE = 0.8;
// The network finds these in a border, a scroll bar, an icon or a folding mark.
const DECORATION = new RegExp(`^[${BOX_DRAWING}${OTHER}●•…→←❯✓✗×°_|\\s]*$`);
// It finds these in a minimap.
const SPECKS = new RegExp(`${OTHER}|^[\`'".,]+$`);
const FOLDING_MARK = /^[v>^~]$/;
const COMMENT_MARK = /^(#|\/\/|\/?\*|--|;|<!--|""")/;

export interface Row {
  baseline: number;
  /** All rows of a pane start at the same column. */
  cells: Cell[];
  /** It is the rest of the line above. */
  isWrapped: boolean;
}

export interface Pane {
  grid: Grid;
  rows: Row[];
  gutter?: LineNumbers;
}

export function readPane(screen: Screen, grid: Grid): Pane {
  const { pitch, leading, box, walls } = grid;
  const above = range(-BEYOND.rows, 0).map((row) => Math.round(grid.baselines[0] + row * leading));
  const below = range(1, BEYOND.rows + 1).map((row) => Math.round(grid.baselines.at(-1)! + row * leading));
  const isShown = (baseline: number): boolean => baseline > grid.rise / 2 && baseline < screen.raster.height + 2;
  const baselines = [...above.filter(isShown), ...grid.baselines, ...below.filter(isShown)];
  const own = grid.baselines.map((baseline) => baselines.indexOf(baseline));

  const from = Math.max(walls[0], box[0] - MARGIN.left * pitch);
  const left = grid.left + pitch * Math.ceil((from - grid.left) / pitch - (1 - MIN_VISIBLE));
  const count = Math.floor((walls[1] - left) / pitch + (1 - MIN_VISIBLE));
  const strips = baselines.map((baseline) => ({ left, baseline, count }));
  const ownStrips = own.map((row) => strips[row]);
  const cut = cellCutter(screen.raster, grid, ownStrips);
  const cellsAt = memoize((row: number) => readRow(cut(strips[row]), strips[row], pitch, screen.network));

  const numbers = findLineNumbers(screen, grid, baselines);
  const gutter = numbers && isGutter(numbers, own.map(cellsAt), grid) ? numbers : undefined;
  const textAt = memoize((row: number) => trimmed(cellsAt(row), grid, gutter));
  const [first, last] = gutter
    ? numberedRange(gutter, own, textAt, grid)
    : [furthest(own[0], -1, textAt), furthest(own.at(-1)!, baselines.length, textAt)];
  const indexes = range(first, last + 1);
  const contrast = median(
    indexes.flatMap((row) => textAt(row)).flatMap((cell) => (isInked(cell) ? cell.patch.contrast : [])),
  );
  const cells = pooled(indexes.map((row) => inContext(textAt(row), contrast)));
  const rows = indexes.map((row, at) => ({
    baseline: baselines[row],
    cells: cells[at],
    isWrapped: gutter !== undefined && gutter.numbers[row] === undefined && at > 0 && isFull(cells[at - 1], grid),
  }));
  return { grid, rows, gutter };
}

/** A program's output may count its lines too. Then the numbers are on the grid, in the text's own colour. */
function isGutter({ left, right, contrast }: LineNumbers, rows: readonly Cell[][], grid: Grid): boolean {
  const cells = rows.flat().filter((cell) => isInked(cell) && isSure(cell));
  const code = cells.filter((cell) => cell.left > right - grid.pitch / 2);
  const before = cells.filter((cell) => cell.left < left - grid.pitch / 2 && cell.left > grid.box[0] - grid.pitch);
  if (code.length === 0 || before.length > rows.length) return false;
  const place = (right - grid.left) / grid.pitch;
  if (contrast < DIM_NUMBERS * median(code.map(({ patch }) => patch.contrast))) return true;
  const after = rows.map((row) => textOfCells(row.filter((cell) => cell.left > right - grid.pitch / 2)));
  // The numbers of a typed list or a transcript may be off the grid too, and they are text.
  if (Math.abs(place - Math.round(place)) > OFF_GRID) return looksLikeCode(after.join('\n'));
  const labels = rows.map((row) => textOfCells(row.filter((cell) => cell.left < right - grid.pitch / 2)));
  // A status line comes after the last number, and a command before it.
  const last = labels.findLastIndex((label) => /^ *\d+$/.test(label));
  const isPrompted = labels.slice(0, last).some((label) => /[$%>a-z]/.test(label));
  return !isPrompted && looksLikeCode(after.join('\n'));
}

/** Blanks the cells that are no text. Within the grid's own width, all are kept. */
function trimmed(cells: readonly Cell[], { box, pitch }: Grid, gutter: LineNumbers | undefined): Cell[] {
  const shown = gutter ? cells.filter(({ left }) => left > gutter.right - pitch / 2) : cells;
  const kept = new Set<Cell>();
  let end = -Infinity;
  for (const token of tokensOf(shown)) {
    const [left, right, text] = [token[0].left, token.at(-1)!.left + pitch, textOfCells(token)];
    const isClear = shareOf(token, isLikely) > 1 / 2 && !DECORATION.test(text);
    const isFrame = [...text].every((character) => BOX_DRAWING.includes(character));
    let isText = true;
    if (right < box[0] + pitch / 2)
      isText = gutter
        ? isClear && !FOLDING_MARK.test(text) && left > gutter.right + pitch / 2
        : isClear || (isFrame && token.every(isLikely));
    else if (left > box[2] - pitch / 2)
      isText =
        (isClear && !SPECKS.test(text) && shareOf(token, isSure) > 1 / 2) || left - end < (MARGIN.gap + 1 / 2) * pitch;
    // Some editors draw their indent guides with this character.
    if (!isText || (gutter && kept.size === 0 && text === '│')) continue;
    for (const cell of token) kept.add(cell);
    end = right;
  }
  return shown.map((cell) =>
    kept.has(cell) || !isInked(cell) ? cell : { ...cell, text: ' ', confidence: 1, scores: undefined },
  );
}

/** Walks from a row towards `end`, which is excluded, for as long as the rows hold text that is on the grid. */
function furthest(start: number, end: number, textAt: (row: number) => Cell[]): number {
  const step = Math.sign(end - start);
  let last = start;
  for (let row = start + step; row !== end && Math.abs(row - last) <= BEYOND.blanks + 1; row += step) {
    const inked = textAt(row).filter(isInked);
    if (inked.length === 0) continue;
    if (!isLegible(inked)) break;
    last = row;
  }
  return last;
}

function isLegible(inked: readonly Cell[]): boolean {
  const text = textOfCells(inked);
  if (DECORATION.test(text)) return /[┌└├]─/.test(text);
  return (COMMENT_MARK.test(text) && isSure(inked[0])) || shareOf(inked, isLikely) >= MIN_LEGIBLE;
}

/** The first and the last row that the gutter counts. A status line under them has no number. */
function numberedRange(
  { numbers }: LineNumbers,
  own: readonly number[],
  textAt: (row: number) => Cell[],
  grid: Grid,
): [number, number] {
  const follows = (row: number, other: number): boolean => Math.abs(numbers[row]! - numbers[other]!) === 1;
  const counted = own.filter((row) => Number.isFinite(numbers[row]));
  let [first, last] = [counted[0], counted.at(-1)!];
  const isText = (row: number): boolean => {
    const inked = row >= 0 && row < numbers.length && numbers[row] !== undefined ? textAt(row).filter(isInked) : [];
    return inked.length > 0 && (own.includes(row) || isLegible(inked));
  };
  while (follows(first - 1, first) || isText(first - 1)) first--;
  const isRest = (row: number): boolean =>
    own.includes(row) && numbers[row] === undefined && isFull(textAt(row - 1), grid);
  while (follows(last + 1, last) || isText(last + 1) || isRest(last + 1)) last++;
  // A row that the pane's edge cuts through is illegible, and no part of what the picture was taken of.
  const isCut = (row: number): boolean => shareOf(textAt(row).filter(isInked), isSure) < 1 / 2;
  // The file's path over an editor's text runs through the gutter, and is not on the grid, though a part of it may look so.
  const isPath = (row: number): boolean =>
    Number.isNaN(numbers[row]) && shareOf(textAt(row).filter(isInked), isLikely) < MIN_LEGIBLE;
  while ((first < own[0] && isCut(first)) || isPath(first)) first++;
  while (last > own.at(-1)! && isCut(last)) last--;
  return [first, last];
}

function isFull(cells: readonly Cell[], { box, pitch }: Grid): boolean {
  return (cells.findLast(isInked)?.left ?? -Infinity) > box[2] - WRAP_SLACK * pitch;
}
