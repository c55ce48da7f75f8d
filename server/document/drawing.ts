import { rotation, transformBox, type Box } from './geometry';

export interface Font {
  /** Unique in its file. */
  id: string;
  /** Without a subset's prefix. */
  name: string;
  bold: boolean;
  italic: boolean;
  monospace: boolean;
  /** Without its outlines in the file, it is drawn with a stand-in, or not at all. */
  embedded: boolean;
}

/** One character as a PDF draws it. Lengths are in pixels. */
export interface Glyph {
  /** What the file says that it means. A ligature has several letters. */
  text: string;
  font: Font;
  /** Where it starts on its baseline. */
  x: number;
  y: number;
  /** Of the baseline: radians, clockwise from left-to-right. */
  angle: number;
  advance: number;
  size: number;
  /** Its colour as a grey on 0..255, unless it is a pattern or see-through. */
  grey?: number;
  /** Drawn without paint, clipped away, or under something opaque. */
  hidden: boolean;
  /** Its place in the file's order, once its page's glyphs are cleaned. */
  order?: number;
}

/** What a PDF says is on a page, in the file's order. None of it is trusted yet. */
export interface Drawing {
  glyphs: Glyph[];
  pictures: Box[];
  links: { box: Box; url: string }[];
}

export const NO_DRAWING: Drawing = { glyphs: [], pictures: [], links: [] };

// In font sizes, from the baseline.
export const ASCENT = 0.78;
export const DESCENT = 0.22;

export function glyphBox({ x, y, angle, advance, size }: Glyph): Box {
  if (angle === 0) return [x, y - ASCENT * size, x + advance, y + DESCENT * size];
  const [a, b, c, d] = rotation(angle);
  return transformBox([a, b, c, d, x, y], [0, -ASCENT * size, advance, DESCENT * size]);
}
