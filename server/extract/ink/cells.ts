// Measures a page's greys in small squares.
import { buffers, pixelKernels } from '../../image/pixelKernels';

// The page is cut into square cells. A square page of the same area would have this many along its side.
const CELLS_ACROSS = 450;
// Pixels. Smaller cells cost time, and fit inside the strokes of letters.
const MIN_CELL = 3;

export interface Cells {
  /** The side of a cell, in pixels. */
  side: number;
  columns: number;
  mean: Uint8Array;
  spread: Uint8Array;
}

export function measureCells(grey: Uint8Array, width: number, height: number): Cells {
  const side = Math.max(MIN_CELL, Math.round(Math.sqrt(width * height) / CELLS_ACROSS));
  const columns = Math.ceil(width / side);
  const count = columns * Math.ceil(height / side);
  const { bytes, addresses } = buffers(side * width, count, count);
  const [band, means, spreads] = addresses;
  const kernels = pixelKernels();
  for (let top = 0, cell = 0; top < height; top += side, cell += columns) {
    bytes.set(grey.subarray(top * width, (top + side) * width), band);
    kernels.measureBand(band, width, Math.min(side, height - top), side, means + cell, spreads + cell);
  }
  return { side, columns, mean: bytes.slice(means, means + count), spread: bytes.slice(spreads, spreads + count) };
}

/** Replaces each grey with its distance from its cell's `level`. */
export function subtractLevel(grey: Uint8Array, width: number, { side, columns }: Cells, level: Uint8Array): void {
  const { bytes, addresses } = buffers(side * width, side * width, level.length, width + side);
  const [from, to, levels, row] = addresses;
  const kernels = pixelKernels();
  bytes.set(level, levels);
  for (let start = 0, cell = 0; start < grey.length; start += side * width, cell += columns) {
    const band = grey.subarray(start, start + side * width);
    bytes.set(band, from);
    kernels.subtractBand(from, to, width, band.length / width, side, levels + cell, row);
    band.set(bytes.subarray(to, to + band.length));
  }
}
