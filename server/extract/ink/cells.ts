// The loops over all of a page's pixels. Most pixels are plain paper, and those are taken four at a time.
// Each row has a call of its own, since V8 compiles a short function sooner than a long loop, and only once.
import { CHANNELS, greyOf, viewOf, WHITE, type Raster } from '../../image/raster';

// The page is cut into square cells. A square page of the same area would have this many along its side.
const CELLS_ACROSS = 450;
// Pixels. Smaller cells cost time, and fit inside the strokes of letters.
const MIN_CELL = 3;
// Four bytes of 255, as one integer.
const ALL_WHITE = -1;

export interface Cells {
  /** The side of a cell, in pixels. */
  side: number;
  columns: number;
  mean: Uint8Array;
  spread: Uint8Array;
}

export function toGrey({ width, height, pixels }: Raster): Uint8Array {
  const grey = new Uint8Array(width * height).fill(WHITE);
  const view = viewOf(pixels);
  for (let start = 0; start < grey.length; start += width) greyRow(pixels, view, grey, start, start + width);
  return grey;
}

function greyRow(pixels: Uint8Array, view: DataView, grey: Uint8Array, start: number, end: number): void {
  for (let at = start; at < end; at++) {
    let from = CHANNELS * at;
    while (
      at + 4 < end &&
      (view.getInt32(from, true) & view.getInt32(from + 4, true) & view.getInt32(from + 8, true)) === ALL_WHITE
    ) {
      at += 4;
      from += 4 * CHANNELS;
    }
    grey[at] = greyOf(pixels[from], pixels[from + 1], pixels[from + 2]);
  }
}

export function measureCells(grey: Uint8Array, width: number, height: number): Cells {
  const side = Math.max(MIN_CELL, Math.round(Math.sqrt(width * height) / CELLS_ACROSS));
  const columns = Math.ceil(width / side);
  const count = columns * Math.ceil(height / side);
  const cells = { side, columns, mean: new Uint8Array(count).fill(WHITE), spread: new Uint8Array(count) };
  const view = viewOf(grey);
  for (let top = 0; top < height; top += side) measureBand(cells, grey, view, width, top, Math.min(height, top + side));
  return cells;
}

/** Measures the row of cells between two rows of pixels. White cells are left as they are. */
function measureBand(cells: Cells, grey: Uint8Array, view: DataView, width: number, top: number, bottom: number): void {
  const { side, columns, mean, spread } = cells;
  const first = ((top / side) | 0) * columns;
  for (let column = 0; column < columns; column++) {
    column = (endOfWhite(view, width, column * side, top, bottom) / side) | 0;
    const left = column * side;
    const right = Math.min(width, left + side);
    let least = WHITE;
    let most = 0;
    let total = 0;
    for (let y = top; y < bottom; y++) {
      for (let at = y * width + left, end = y * width + right; at < end; at++) {
        const value = grey[at];
        total += value;
        if (value < least) least = value;
        if (value > most) most = value;
      }
    }
    mean[first + column] = total / ((bottom - top) * (right - left)) + 0.5;
    spread[first + column] = most - least;
  }
}

/** Gives a column of pixels, before the last, up to which the band is white from `left` on. */
function endOfWhite(view: DataView, width: number, left: number, top: number, bottom: number): number {
  let x = left;
  for (; x + 4 < width; x += 4)
    for (let y = top; y < bottom; y++) if (view.getInt32(y * width + x, true) !== ALL_WHITE) return x;
  return x;
}

/** Replaces each grey with its distance from its cell's `level`. */
export function subtractLevel(grey: Uint8Array, width: number, { side, columns }: Cells, level: Uint8Array): void {
  const row = new Uint8Array(width);
  const [greyView, rowView] = [viewOf(grey), viewOf(row)];
  for (let y = 0; y * width < grey.length; y++) {
    if (y % side === 0) stretch(level, ((y / side) | 0) * columns, side, row);
    subtractRow(grey, greyView, y * width, row, rowView);
  }
}

function stretch(level: Uint8Array, first: number, side: number, row: Uint8Array): void {
  for (let x = 0, cell = first; x < row.length; cell++)
    for (const end = Math.min(row.length, x + side); x < end; x++) row[x] = level[cell];
}

function subtractRow(grey: Uint8Array, greyView: DataView, start: number, row: Uint8Array, rowView: DataView): void {
  for (let x = 0; x < row.length; x++) {
    for (; x + 4 < row.length && greyView.getInt32(start + x, true) === rowView.getInt32(x, true); x += 4)
      greyView.setInt32(start + x, 0, true);
    grey[start + x] = Math.abs(grey[start + x] - row[x]);
  }
}
