import type { Box, Matrix } from '../core/geometry';
import { NO_TEXT, type TextState } from './pdfText';

// These are the text rendering modes (PDF specification, 9.3.6). The mask drops the bit that adds the text to the clip.
export const TEXT_MODE = { fill: 0, stroke: 1, fillAndStroke: 2, invisible: 3 };
export const TEXT_MODE_MASK = 0b11;

/** The parts of the PDF's graphics state that decide where a glyph is and whether it shows. */
export interface GraphicsState extends TextState {
  toPixels: Matrix;
  /** In pixels. */
  clip: Box;
  /** This is false once the clip is a shape that its box only bounds. */
  clipIsBox: boolean;
  /** The fill colour on 0..255, unless it is a pattern. */
  grey?: number;
  alpha: number;
  /** A blend mode or a soft mask may let what is below show through. */
  blends: boolean;
  inTransparentGroup: boolean;
  /** What is painted may not show, for a reason that is not followed here: it is part of a mask or of an annotation. */
  isConditional: boolean;
  textMode: number;
  /** Text that is shown is added to the clip. */
  textClips: boolean;
  /** The operator that last showed text. */
  lastRun: number;
  lineWidth: number;
}

/** The pixels that a page was rendered into, and the matrix from its user space to them. */
export interface RenderTarget {
  bounds: Box;
  toPixels: Matrix;
}

export function initialState({ toPixels, bounds }: RenderTarget): GraphicsState {
  const paint = {
    grey: 0,
    alpha: 1,
    blends: false,
    inTransparentGroup: false,
    isConditional: false,
    textClips: false,
    lastRun: 0,
  };
  return { ...NO_TEXT, ...paint, toPixels, clip: bounds, clipIsBox: true, textMode: TEXT_MODE.fill, lineWidth: 1 };
}

export const isAxisAligned = (matrix: Matrix): boolean => matrix[0] * matrix[1] === 0 && matrix[2] * matrix[3] === 0;

export function isOpaque({ alpha, blends, inTransparentGroup }: GraphicsState): boolean {
  return alpha >= 1 && !blends && !inTransparentGroup;
}
