import type { Addon } from '../../../kernels/native/addon';
import { CHANNELS, type Raster } from '../../image/raster';

// The weights are in fixed point, as in Pillow.
const FRACTION_BITS = 22;
const HALF = 1 << (FRACTION_BITS - 1);

/** A filter gives a weight for each distance under `reach`, in pixels. */
export interface Filter {
  reach: number;
  weight(distance: number): number;
}

const sinc = (x: number): number => (x === 0 ? 1 : Math.sin(Math.PI * x) / (Math.PI * x));

const LANCZOS: Filter = { reach: 3, weight: (x) => sinc(x) * sinc(x / 3) };
/** Keys' cubic with a = -0.5. */
export const BICUBIC: Filter = {
  reach: 2,
  weight: (x) => (x < 1 ? (1.5 * x - 2.5) * x * x + 1 : -0.5 * (((x - 5) * x + 8) * x - 4)),
};

/**
 * It gives the pixels that Pillow gives, since the models were trained on those. sharp enlarges with another filter.
 */
export function resample(source: Raster, width: number, height: number, addon?: Addon, filter = LANCZOS): Raster {
  let raster = source;
  if (width !== raster.width)
    raster = addon ? natively(addon, raster, width, raster.height, filter) : resampleAcross(raster, width, filter);
  if (height !== raster.height)
    raster = addon ? natively(addon, raster, width, height, filter) : resampleDown(raster, height, filter);
  return raster;
}

/** The addon changes only one side in a call. */
function natively(addon: Addon, source: Raster, width: number, height: number, filter: Filter): Raster {
  const isDown = width === source.width;
  const [from, to] = isDown ? [source.height, height] : [source.width, width];
  const filters = Array.from({ length: to }, (_, index) => filterAt(index, from, to, filter));
  const size = 2 + Math.max(...filters.map(({ taps }) => taps.length));
  const table = new Int32Array(to * size);
  filters.forEach(({ first, taps }, index) => table.set([first, taps.length, ...taps], index * size));
  const pixels = new Uint8Array(width * height * CHANNELS);
  addon.resample(source.pixels, pixels, isDown ? 1 : 0, from, to, table);
  return { width, height, pixels };
}

function resampleAcross({ pixels, width: from, height }: Raster, width: number, filter: Filter): Raster {
  const filters = Array.from({ length: width }, (_, x) => filterAt(x, from, width, filter));
  const target = new Uint8ClampedArray(width * height * CHANNELS);
  for (let y = 0, written = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const { first, taps } = filters[x];
      let red = HALF;
      let green = HALF;
      let blue = HALF;
      for (let tap = 0, at = (y * from + first) * CHANNELS; tap < taps.length; tap++, at += CHANNELS) {
        red = (red + Math.imul(pixels[at], taps[tap])) | 0;
        green = (green + Math.imul(pixels[at + 1], taps[tap])) | 0;
        blue = (blue + Math.imul(pixels[at + 2], taps[tap])) | 0;
      }
      target[written++] = red >> FRACTION_BITS;
      target[written++] = green >> FRACTION_BITS;
      target[written++] = blue >> FRACTION_BITS;
    }
  }
  return { width, height, pixels: new Uint8Array(target.buffer) };
}

function resampleDown({ pixels, width, height: from }: Raster, height: number, filter: Filter): Raster {
  const rowBytes = width * CHANNELS;
  const target = new Uint8ClampedArray(rowBytes * height);
  const sums = new Int32Array(rowBytes);
  for (let y = 0; y < height; y++) {
    const { first, taps } = filterAt(y, from, height, filter);
    sums.fill(HALF);
    for (let tap = 0; tap < taps.length; tap++) {
      const start = (first + tap) * rowBytes;
      const weight = taps[tap];
      for (let at = 0; at < rowBytes; at++) sums[at] += Math.imul(pixels[start + at], weight);
    }
    for (let at = 0; at < rowBytes; at++) target[y * rowBytes + at] = sums[at] >> FRACTION_BITS;
  }
  return { width, height, pixels: new Uint8Array(target.buffer) };
}

function filterAt(index: number, from: number, to: number, filter: Filter): { first: number; taps: Int32Array } {
  const centre = ((index + 0.5) * from) / to;
  const spread = Math.max(1, from / to);
  const first = Math.max(0, Math.trunc(centre - filter.reach * spread + 0.5));
  const end = Math.min(from, Math.trunc(centre + filter.reach * spread + 0.5));
  const weights = Array.from({ length: end - first }, (_, tap) => {
    const distance = Math.abs(first + tap - centre + 0.5) / spread;
    return distance < filter.reach ? filter.weight(distance) : 0;
  });
  const total = weights.reduce((sum, weight) => sum + weight);
  return { first, taps: Int32Array.from(weights, (weight) => Math.round((weight / total) * 2 ** FRACTION_BITS)) };
}
