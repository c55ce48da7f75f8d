// Cuts a line out of a page, level and in grey.
import { multiply, rotation } from '../../../core/geometry';
import type { TextLineBox } from '../../../image/ocr';
import { CHANNELS, greyOf, type Raster } from '../../../image/raster';
import { warp } from '../../../image/warp';

// This share of a strip's pixels, at either end of its greys, is taken for full ink or for glare.
const EXTREME = 0.02;
// On 0..255. A strip with less contrast is not stretched further, or its grain would look like ink.
const MIN_CONTRAST = 40;

/** Returns the greys of the line's box, scaled to this size, row by row. */
export function stripOf(
  page: Raster,
  { x, y, length, height, angle }: TextLineBox,
  columns: number,
  rows: number,
): Uint8Array {
  const [a, b, c, d] = rotation(angle);
  const toPage = multiply([a, b, c, d, x, y], [length / columns, 0, 0, height / rows, -length / 2, -height / 2]);
  const { pixels } = warp(page, columns, rows, toPage);
  const greys = new Uint8Array(columns * rows);
  for (let at = 0; at < greys.length; at++)
    greys[at] = greyOf(pixels[at * CHANNELS], pixels[at * CHANNELS + 1], pixels[at * CHANNELS + 2]);
  return greys;
}

/** Returns 0 for paper and 1 for ink, whether the writing is dark or light. Paper is the strip's median. */
export function inkOf(greys: Uint8Array): Float32Array {
  const counts = new Uint32Array(256);
  for (const grey of greys) counts[grey]++;
  const greyAtShare = (share: number): number => {
    let below = 0;
    return counts.findIndex((count) => (below += count) >= share * greys.length);
  };
  const [darkest, paper, lightest] = [EXTREME, 0.5, 1 - EXTREME].map(greyAtShare);
  const span =
    paper - darkest >= lightest - paper
      ? -Math.max(MIN_CONTRAST, paper - darkest)
      : Math.max(MIN_CONTRAST, lightest - paper);
  const levels = Float32Array.from(counts, (_, grey) => Math.min(1, Math.max(0, (grey - paper) / span)));
  const ink = new Float32Array(greys.length);
  for (let at = 0; at < ink.length; at++) ink[at] = levels[greys[at]];
  return ink;
}
