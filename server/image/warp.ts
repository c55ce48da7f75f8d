import { clamp } from 'es-toolkit';
import { transformBox, transformPoint, type Box, type Matrix } from '../core/geometry';
import { buffers, pixelKernels } from './pixelKernels';
import { CHANNELS, type Raster } from './raster';
import { stretch } from './stretch';

// The result is made in blocks of this many pixels. Each needs little of the source, and 32-bit floats place its samples closely.
const BLOCK = { width: 512, height: 64 };
// The kernel's frame is four pairs of floats.
const FRAME_FLOATS = 8;

/** Applies an affine warp with bilinear sampling. `toSource` maps the result's pixels to the source's, whose edge is repeated outwards. */
export function warp(source: Raster, width: number, height: number, toSource: Matrix): Raster {
  const result = { width, height, pixels: new Uint8Array(width * height * CHANNELS) };
  const [a, b, c, d] = toSource;
  // Shrinking takes several samples for a pixel, or thin strokes would drop out.
  const samples = Math.max(1, Math.round(Math.max(Math.hypot(a, b), Math.hypot(c, d)) + 0.1));
  if (b === 0 && c === 0 && a > 0 && d > 0) {
    stretch(source, result, toSource, samples);
    return result;
  }
  for (let top = 0; top < height; top += BLOCK.height) {
    const bottom = Math.min(height, top + BLOCK.height);
    for (let left = 0; left < width; left += BLOCK.width)
      warpBlock(source, result, [left, top, Math.min(width, left + BLOCK.width), bottom], toSource, samples);
  }
  return result;
}

function warpBlock(source: Raster, result: Raster, block: Box, toSource: Matrix, samples: number): void {
  const [a, b, c, d] = toSource;
  // These are the first and the last column and row that a sample touches. A pixel's centre lies half a pixel inside it.
  const [firstX, firstY, lastX, lastY] = transformBox(toSource, block).map((edge, at) =>
    clamp(Math.floor(edge - 0.5) + (at < 2 ? 0 : 1), 0, (at % 2 === 0 ? source.width : source.height) - 1),
  );
  const [stride, count] = [CHANNELS * (lastX - firstX + 1), block[2] - block[0]];
  const rowsWithSpare = lastY - firstY + 2;
  const { bytes, addresses } = buffers(
    FRAME_FLOATS * Float32Array.BYTES_PER_ELEMENT,
    rowsWithSpare * stride,
    CHANNELS * count,
  );
  const [frame, from, to] = addresses;
  for (let y = firstY; y <= lastY; y++) {
    const start = CHANNELS * (y * source.width + firstX);
    bytes.set(source.pixels.subarray(start, start + stride), from + (y - firstY) * stride);
  }
  const [x, y] = transformPoint(toSource, block[0] + 0.5 / samples, block[1] + 0.5 / samples);
  new Float32Array(bytes.buffer, frame, FRAME_FLOATS).set([
    ...[lastX - firstX, lastY - firstY, x - 0.5 - firstX, y - 0.5 - firstY],
    ...[a, b, c, d].map((step) => step / samples),
  ]);
  const [kernels, row] = [pixelKernels(), bytes.subarray(to, to + CHANNELS * count)];
  for (let at = block[1]; at < block[3]; at++) {
    kernels.warpRow(from, stride, frame, to, count, at - block[1], samples);
    result.pixels.set(row, CHANNELS * (at * result.width + block[0]));
  }
}
