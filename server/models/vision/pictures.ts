// Cuts and sizes pictures for the vision towers that take any size.
import { clamp } from 'es-toolkit';
import type { Box } from '../../core/geometry';
import { CHANNELS, type Raster } from '../../image/raster';

/** Each side of a picture is a multiple of `step`, and its area lies between `least` and `most`, all in pixels. */
export interface SizeLimits {
  step: number;
  least: number;
  most: number;
}

/** Halves go to the even number, as in the publishers' Python. */
export function roundToEven(value: number): number {
  return value % 1 === 0.5 ? 2 * Math.round(value / 2) : Math.round(value);
}

/** The nearest size within the limits, by Qwen2-VL's rule. */
export function fittedSize(
  { width, height }: Pick<Raster, 'width' | 'height'>,
  { step, least, most }: SizeLimits,
): [width: number, height: number] {
  const sides = (steps: (side: number) => number): [number, number] => [step * steps(width), step * steps(height)];
  const nearest = sides((side) => roundToEven(side / step));
  const area = nearest[0] * nearest[1];
  if (area > most) return sides((side) => Math.max(1, Math.floor(side / Math.sqrt((width * height) / most) / step)));
  return area < least ? sides((side) => Math.ceil((side * Math.sqrt(least / (width * height))) / step)) : nearest;
}

/** The cut has every pixel of the page that the box touches, and at least one. */
export function cutOut(page: Raster, box: Box): Raster {
  const [left, top] = [clamp(Math.floor(box[0]), 0, page.width - 1), clamp(Math.floor(box[1]), 0, page.height - 1)];
  const width = clamp(Math.ceil(box[2]), left + 1, page.width) - left;
  const height = clamp(Math.ceil(box[3]), top + 1, page.height) - top;
  const pixels = new Uint8Array(width * height * CHANNELS);
  for (let y = 0; y < height; y++) {
    const start = ((top + y) * page.width + left) * CHANNELS;
    pixels.set(page.pixels.subarray(start, start + width * CHANNELS), y * width * CHANNELS);
  }
  return { width, height, pixels };
}

/** Puts the picture at `[left, top]` on a larger one, which has the colour `paper`. */
export function pad(
  picture: Raster,
  width: number,
  height: number,
  paper: number | Uint8Array,
  [left, top] = [0, 0],
): Raster {
  const pixels = Buffer.alloc(width * height * CHANNELS, paper);
  const rowBytes = picture.width * CHANNELS;
  for (let y = 0; y < picture.height; y++)
    pixels.set(picture.pixels.subarray(y * rowBytes, (y + 1) * rowBytes), ((top + y) * width + left) * CHANNELS);
  return { width, height, pixels };
}
