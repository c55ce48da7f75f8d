// Chooses the size at which a page is drawn.
import type { Drawing } from '../core/drawing';
import { SLICE_ASPECT } from '../image/raster';
import { median } from '../util/collections';
import type { Size } from './limits';

/** A long page is drawn with at most this many pixels. */
export const MAX_LONG_PIXELS = 40e6;
// A long page is more than this many times as long as it is wide.
const MIN_LONG_ASPECT = 2.5;
// Up to these lengths, a page is legible whole, whatever its shape.
const LEGIBLE_LENGTH = { points: 1200, pixels: 2600 };
// A narrow roll is enlarged no more than a page of this length would be.
const SHORTEST_PAGE_POINTS = 700;
// A canvas takes about this many pixels a side.
const MAX_CANVAS_SIDE = 32_000;
// An image is kept at up to this many times the size asked for, so that the model's own filter does the shrinking.
const OVERSIZE = 2;
// A font size in pixels. Smaller type leaves too little space between rows to slice a long page, or to find its rules.
const MIN_SLICED_TYPE = 8;

export interface Scale {
  /** Pixels for each of the page's points or pixels. */
  scale: number;
  isLong: boolean;
}

export function isElongated({ width, height }: Size): boolean {
  return Math.max(width, height) > MIN_LONG_ASPECT * Math.min(width, height);
}

/** Whether a long page must be drawn larger than this. */
export function isTooCoarse({ isLong, drawing }: { isLong: boolean; drawing?: Drawing }): boolean {
  return isLong && !!drawing?.glyphs.length && median(drawing.glyphs.map(({ size }) => size)) < MIN_SLICED_TYPE;
}

export function pdfScale(size: Size, longestSide: number): Scale {
  const { scale, isLong } = fit(size, longestSide, LEGIBLE_LENGTH.points);
  const maxScale = Math.min(longestSide / SHORTEST_PAGE_POINTS, MAX_CANVAS_SIDE / Math.max(size.width, size.height));
  return { scale: isLong ? Math.min(scale, maxScale) : scale, isLong };
}

export function imageScale(size: Size, longestSide: number): Scale {
  const { scale, isLong } = fit(size, OVERSIZE * longestSide, LEGIBLE_LENGTH.pixels);
  return { scale: Math.min(1, scale), isLong };
}

/** On a long page, `longestSide` applies to each slice. */
function fit(size: Size, longestSide: number, legibleLength: number): Scale {
  const [short, long] = [size.width, size.height].sort((a, b) => a - b);
  if (long <= legibleLength || !isElongated(size)) return { scale: longestSide / long, isLong: false };
  const scale = Math.min(longestSide / (SLICE_ASPECT * short), Math.sqrt(MAX_LONG_PIXELS / (short * long)));
  return { scale, isLong: true };
}
