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

/** Lets a loop take four bytes at a time, wherever they start. */
export function viewOf({ buffer, byteOffset, byteLength }: ArrayBufferView): DataView {
  return new DataView(buffer, byteOffset, byteLength);
}

/** Outside the raster, this gives the grey of the nearest pixel. */
export function greyAt({ width, height, pixels }: Raster, x: number, y: number): number {
  const at = CHANNELS * (Math.min(height - 1, Math.max(0, y)) * width + Math.min(width - 1, Math.max(0, x)));
  return greyOf(pixels[at], pixels[at + 1], pixels[at + 2]);
}

/** The longer side of a quick rendering, in pixels. It is enough to check a text layer and to show a page, but not for OCR. */
export const QUICK_SIDE = 1280;

/** The length of a long page's slice, in widths of the page. */
export const SLICE_ASPECT = 1.5;
