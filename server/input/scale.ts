// The size at which a page is drawn.
import { SLICE_ASPECT } from '../image/raster';
import type { Size } from './limits';

/** The most that a long page is drawn with. */
export const MAX_LONG_PIXELS = 40e6;
// Its length in widths.
const MIN_LONG_SHAPE = 2.5;
// Up to these lengths, a page is legible whole, whatever its shape.
const LEGIBLE = { points: 1200, pixels: 2600 };
// Points. A narrow roll is enlarged no more than a page of this length.
const SHORTEST_PAGE = 700;
// Pixels: about the most that a canvas takes.
const MAX_CANVAS_SIDE = 32_000;
// Up to this many times the size asked for, the model's own filter does all the shrinking.
const OVERSIZE = 2;

export interface Scale {
  /** Pixels for each of the page's points or pixels. */
  scale: number;
  isLong: boolean;
}

export function isElongated({ width, height }: Size): boolean {
  return Math.max(width, height) > MIN_LONG_SHAPE * Math.min(width, height);
}

export function pdfScale(size: Size, longestSide: number): Scale {
  const { scale, isLong } = fit(size, longestSide, LEGIBLE.points);
  const most = Math.min(longestSide / SHORTEST_PAGE, MAX_CANVAS_SIDE / Math.max(size.width, size.height));
  return { scale: isLong ? Math.min(scale, most) : scale, isLong };
}

export function imageScale(size: Size, longestSide: number): Scale {
  const { scale, isLong } = fit(size, OVERSIZE * longestSide, LEGIBLE.pixels);
  return { scale: Math.min(1, scale), isLong };
}

/** On a long page it is each strip that gets `longestSide`. */
function fit(size: Size, longestSide: number, legibleLength: number): Scale {
  const [short, long] = [size.width, size.height].sort((a, b) => a - b);
  if (long <= legibleLength || !isElongated(size)) return { scale: longestSide / long, isLong: false };
  const scale = Math.min(longestSide / (SLICE_ASPECT * short), Math.sqrt(MAX_LONG_PIXELS / (short * long)));
  return { scale, isLong: true };
}
