import type { Box } from './geometry';

/** Rows of 8-bit red, green and blue, from the top left. */
export interface Raster {
  width: number;
  height: number;
  pixels: Uint8Array;
}

/** A stretch of a PDF's own text on one line, with no gap wide enough to part two table cells. */
export interface TextRun {
  text: string;
  box: Box;
}

/** What a reader is given. */
export interface PageImage {
  raster: Raster;
  /** In the file's order. */
  text: TextRun[];
}

export const CHANNELS = 3;
export const WHITE = 255;

export function isOneColour({ pixels }: Raster): boolean {
  for (let index = CHANNELS; index < pixels.length; index++) {
    if (pixels[index] !== pixels[index - CHANNELS]) return false;
  }
  return true;
}
