/** Rows of 8-bit red, green and blue, from the top left. */
export interface Raster {
  width: number;
  height: number;
  pixels: Uint8Array;
}

export const CHANNELS = 3;
export const WHITE = 255;

export function greyOf(red: number, green: number, blue: number): number {
  return (red + 2 * green + blue) >> 2;
}

/** Outside the raster, it is that of the nearest pixel. */
export function greyAt({ width, height, pixels }: Raster, x: number, y: number): number {
  const at = CHANNELS * (Math.min(height - 1, Math.max(0, y)) * width + Math.min(width - 1, Math.max(0, x)));
  return greyOf(pixels[at], pixels[at + 1], pixels[at + 2]);
}

/** Pixels. Enough to check a PDF's own text against its ink and to show a page, and too few to read from. */
export const QUICK_SIDE = 1280;

/** The length of a long page's strip, in widths. */
export const SLICE_ASPECT = 1.5;
