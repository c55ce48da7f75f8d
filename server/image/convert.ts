// Turns whole rasters from one sort of pixel into another.
import type { Plane } from './components';
import { buffers, convert, pixelKernels } from './pixelKernels';
import { CHANNELS, type Raster } from './raster';

/** On 0..256. A dark pixel's grey and its brightest channel are under these. */
export interface Darkness {
  grey: number;
  brightest: number;
}

/** Turns RGBA pixels into RGB ones. */
export const withoutAlpha = (rgba: Uint8ClampedArray): Uint8Array => convert('dropAlpha', rgba, CHANNELS + 1, CHANNELS);

export const toGrey = ({ pixels }: Raster): Uint8Array => convert('grey', pixels, CHANNELS, 1);

/** Samples the middle of each square whose side is `step`, and gives 1 where that pixel is dark. */
export function sampleDark({ width, height, pixels }: Raster, step: number, { grey, brightest }: Darkness): Plane {
  const [columns, rows] = [Math.floor(width / step), Math.floor(height / step)];
  const values = new Uint8Array(columns * rows);
  const { bytes, addresses } = buffers(CHANNELS * width, columns);
  const [from, to] = addresses;
  const [kernels, marks] = [pixelKernels(), bytes.subarray(to, to + columns)];
  const offset = step >> 1;
  for (let y = 0; y < rows; y++) {
    const start = CHANNELS * (y * step + offset) * width;
    bytes.set(pixels.subarray(start, start + CHANNELS * width), from);
    kernels.markDark(from + CHANNELS * offset, to, columns, CHANNELS * step, Math.ceil(grey), Math.ceil(brightest));
    values.set(marks, y * columns);
  }
  return { width: columns, height: rows, values };
}
