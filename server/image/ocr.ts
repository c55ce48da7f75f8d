import type { Box } from '../core/geometry';
import type { Raster } from './raster';

/** A line of writing at any angle, by its centre. Pixels, and radians clockwise from left-to-right. */
export interface TextLineBox {
  x: number;
  y: number;
  length: number;
  height: number;
  angle: number;
}

export interface ReadCharacter {
  text: string;
  /** Along the strip, on 0..1. */
  place: number;
  confidence: number;
}

/** Finds lines of writing, and reads them, the quicker the more it is asked for at once. It has no language model, so it does not correct what is printed. */
export interface OcrEngine {
  /** It looks at `area` enlarged by `scale`. */
  detect(page: Raster, area: Box, scale: number): Promise<TextLineBox[]>;
  /** `withoutColour` sees only black ink, which takes a stamp off the text under it. */
  read(page: Raster, strip: TextLineBox, withoutColour?: boolean): Promise<ReadCharacter[]>;
}

/** On 0..1. OCR is nearly always right about a character that it gives more confidence than this. */
export const SURE_OCR = 0.9;
