// A warp that only scales and shifts can be done along one axis at a time, which is several times as quick.
import type { Matrix } from '../core/geometry';
import { buffers, pixelKernels } from './pixelKernels';
import { CHANNELS, type Raster } from './raster';

const FLOAT_BYTES = Float32Array.BYTES_PER_ELEMENT;

/** For each of the result's pixels along an axis: the first source pixel that it reads, from `origin`, and `taps` weights. */
interface Filters {
  origin: number;
  taps: number;
  /** The weights are floats, and the first pixels are integers. */
  table: Int32Array;
  /** The number of source pixels that are read, from `origin`. */
  length: number;
}

/** Fills `result` as `warp` does, with `samples` bilinear samples a pixel each way. The scales are positive. */
export function stretch(source: Raster, result: Raster, toSource: Matrix, samples: number): void {
  if (result.pixels.length === 0) return;
  const across = filtersOf(result.width, source.width, toSource[0], toSource[4], samples);
  const down = filtersOf(result.height, source.height, toSource[3], toSource[5], samples);
  const [stride, rowBytes] = [CHANNELS * across.length, CHANNELS * result.width];
  const sizes = [across.table.byteLength, down.table.byteLength, down.taps * stride, FLOAT_BYTES * stride, rowBytes];
  const { bytes, addresses } = buffers(...sizes);
  const [columnFilters, rowFilters, from, blended, to] = addresses;
  bytes.set(new Uint8Array(across.table.buffer), columnFilters);
  bytes.set(new Uint8Array(down.table.buffer), rowFilters);
  const [kernels, row] = [pixelKernels(), bytes.subarray(to, to + rowBytes)];
  for (let y = 0, copied = -1; y < result.height; y++) {
    const filter = y * (1 + down.taps);
    const top = down.origin + down.table[filter];
    for (let tap = 0; tap < down.taps && top !== copied; tap++) {
      const start = CHANNELS * ((top + tap) * source.width + across.origin);
      bytes.set(source.pixels.subarray(start, start + stride), from + tap * stride);
    }
    copied = top;
    kernels.blendRows(from, stride, rowFilters + FLOAT_BYTES * (filter + 1), down.taps, blended, stride);
    kernels.blendColumns(blended, columnFilters, across.taps, to, result.width);
    result.pixels.set(row, y * rowBytes);
  }
}

/** `count` and `limit` are the lengths of the result and of the source. A pixel's centre lies half a pixel inside it. */
function filtersOf(count: number, limit: number, scale: number, shift: number, samples: number): Filters {
  const step = scale / samples;
  const taps = Math.min(limit, Math.ceil(step * (samples - 1)) + 2);
  const placeOf = (sample: number): number => Math.min(limit - 1, Math.max(0, shift + (sample + 0.5) * step - 0.5));
  const firstOf = (pixel: number): number => Math.min(limit - taps, Math.floor(placeOf(pixel * samples)));
  const origin = firstOf(0);
  const table = new Int32Array(count * (1 + taps));
  const weights = new Float32Array(table.buffer);
  for (let pixel = 0, at = 0; pixel < count; pixel++, at += 1 + taps) {
    const first = firstOf(pixel);
    table[at] = first - origin;
    for (let sample = pixel * samples; sample < (pixel + 1) * samples; sample++) {
      const place = Math.min(taps - 1, placeOf(sample) - first);
      const tap = Math.floor(place);
      weights[at + 1 + tap] += (tap + 1 - place) / samples;
      if (place > tap) weights[at + 2 + tap] += (place - tap) / samples;
    }
  }
  return { origin, taps, table, length: firstOf(count - 1) + taps - origin };
}
