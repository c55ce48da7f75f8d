// Turns whole rasters from one sort of pixel into another.
import type { Plane } from './components';
import { buffers, convert, pixelKernels, STRIP_PIXELS } from './pixelKernels';
import { CHANNELS, type Raster } from './raster';

/** On 0..256. A dark pixel's grey and its brightest channel are under these. */
export interface Darkness {
  grey: number;
  brightest: number;
}

/** Turns RGBA pixels into RGB ones. */
export const withoutAlpha = (rgba: Uint8ClampedArray): Uint8Array => convert('dropAlpha', rgba, CHANNELS + 1, CHANNELS);

export const toGrey = ({ pixels }: Raster): Uint8Array => convert('grey', pixels, CHANNELS, 1);

/** Gives each pixel's lightest channel, and how much darker its darkest one is. */
export function splitChroma({ width, height, pixels }: Raster): { lightest: Uint8Array; chroma: Uint8Array } {
  const [lightest, chroma] = [new Uint8Array(width * height), new Uint8Array(width * height)];
  const { bytes, addresses } = buffers(STRIP_PIXELS * CHANNELS, STRIP_PIXELS, STRIP_PIXELS);
  const [from, toLightest, toChroma] = addresses;
  for (let first = 0; first < chroma.length; first += STRIP_PIXELS) {
    const count = Math.min(STRIP_PIXELS, chroma.length - first);
    bytes.set(pixels.subarray(first * CHANNELS, (first + count) * CHANNELS), from);
    pixelKernels().splitChroma(from, toLightest, toChroma, count);
    lightest.set(bytes.subarray(toLightest, toLightest + count), first);
    chroma.set(bytes.subarray(toChroma, toChroma + count), first);
  }
  return { lightest, chroma };
}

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
