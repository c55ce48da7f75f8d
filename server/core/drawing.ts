import { rotation, transformBox, transformPoint, union, type Box, type Boxed, type Matrix } from './geometry';

export interface Font {
  /** It is unique in its file. */
  id: string;
  /** The name without a subset's prefix. */
  name: string;
  bold: boolean;
  italic: boolean;
  monospace: boolean;
  /** Without its outlines in the file, it is drawn with a stand-in, or not at all. */
  embedded: boolean;
}

/** The codes of a path's steps, as pdf.js has them. The other two are for a cubic curve and a quadratic one. */
export const STEP = { move: 0, line: 1, close: 4 };
/** By its code, the number of points that follow a step. */
export const POINTS_BY_STEP = [1, 1, 3, 2, 0];

/** A glyph as its font draws it, at no particular size or place. */
export interface Outline {
  /** Each step is a code from `STEP`, and then its points. */
  path: ArrayLike<number>;
  /** Maps the path to a space where the glyph stands upright, and y runs up. */
  toUpright: Matrix;
}

/** One character as a PDF draws it. Lengths are in pixels. A new field must also be compared in workers/packedGlyphs.ts. */
export interface Glyph {
  /** What the file says that it means. A ligature has several letters. */
  text: string;
  font: Font;
  /** Where it starts on its baseline. */
  x: number;
  y: number;
  /** The baseline's direction in radians, clockwise from left-to-right. */
  angle: number;
  advance: number;
  size: number;
  /** Its font has units of its own, so `size` comes from the advances of its string. */
  isSizeGuessed?: true;
  /** It has one only until its page's text layer is read. */
  outline?: Outline;
  /** Where its font is not embedded, this is the character that the substitute font draws. It lasts as long as `outline`. */
  drawnAs?: string;
  /** Its font's Unicode map is wrong about it, or about others of its kind. */
  misnamed?: boolean;
  /** Its colour as a grey on 0..255, unless it is a pattern or see-through. */
  grey?: number;
  /** It is drawn without paint, too small for any reader, clipped away, or under something opaque. */
  hidden: boolean;
  /** It surely shows, and was left out of the page's pixels. */
  unpainted?: boolean;
  /** It is hidden only by something opaque that was drawn over it. */
  covered?: boolean;
  /** An edge cuts through it or right after it, as that of a spreadsheet's cell does. */
  cutOff?: boolean;
  /** A line is drawn through it, once its page's strikes are found. */
  struck?: boolean;
  /** The file fakes a style that the font lacks, by an outline or a slant. */
  madeBold?: boolean;
  madeItalic?: boolean;
  /** The address that it links to, once its page's lines are found. */
  link?: string;
  /** Its place in the file's order, once its page's glyphs are cleaned. */
  order?: number;
}

/** A form's field: its text, or whether it is ticked. */
export interface Field {
  box: Box;
  value: string | boolean;
}

/** What a PDF says is on a page, in the file's order. None of it is trusted yet. */
export interface Drawing {
  glyphs: Glyph[];
  pictures: Box[];
  /** Thin lines and rectangles that run across or down, with those of annotations. */
  strokes?: Box[];
  links: { box: Box; url: string }[];
  /** Fields are left out of the pixels that come with the drawing. */
  fields: Field[];
}

export const NO_DRAWING: Drawing = { glyphs: [], pictures: [], links: [], fields: [] };

export function hasVisibleText(drawing: Drawing | undefined): boolean {
  return drawing?.glyphs.some(({ hidden }) => !hidden) ?? false;
}

// In font sizes, from the baseline.
export const ASCENT = 0.78;
export const DESCENT = 0.22;
// Radians. A glyph that is turned by less is level.
const MAX_LEVEL_ANGLE = 0.005;

export function glyphBox({ x, y, angle, advance, size }: Glyph): Box {
  if (angle === 0) return [x, y - ASCENT * size, x + advance, y + DESCENT * size];
  const [a, b, c, d] = rotation(angle);
  return transformBox([a, b, c, d, x, y], [0, -ASCENT * size, advance, DESCENT * size]);
}

/** The box around one or more glyphs. */
export function boxOfGlyphs(glyphs: readonly Glyph[]): Box {
  const box: [number, number, number, number] = [Infinity, Infinity, -Infinity, -Infinity];
  for (let at = 0; at < glyphs.length; at++) {
    const { x, y, angle, advance, size } = glyphs[at];
    if (angle !== 0) return union(glyphs.map(glyphBox));
    box[0] = Math.min(box[0], x);
    box[1] = Math.min(box[1], y - ASCENT * size);
    box[2] = Math.max(box[2], x + advance);
    box[3] = Math.max(box[3], y + DESCENT * size);
  }
  return box;
}

/** Most glyphs are one character of ASCII, and this spares them the patterns for other writing. */
export const isAscii = (text: string): boolean => text.length === 1 && text.charCodeAt(0) < 0x80;

/** Rules out most of the glyphs that lie clear of a box, without building their own boxes. */
export function mayTouch(box: Box, { x, y, advance, size }: Glyph): boolean {
  const reach = advance + size;
  return y + reach >= box[1] && y - reach <= box[3] && x + reach >= box[0] && x - reach <= box[2];
}

/** `matrix` rotates and shifts, and does not scale. */
export function moveDrawing({ glyphs, pictures, strokes, links, fields }: Drawing, matrix: Matrix): Drawing {
  const turn = Math.atan2(matrix[1], matrix[0]);
  const moved = <T extends Boxed>(item: T): T => ({ ...item, box: transformBox(matrix, item.box) });
  return {
    glyphs: glyphs.map((glyph) => {
      const { 0: x, 1: y } = transformPoint(matrix, glyph.x, glyph.y);
      const angle = glyph.angle + turn;
      const direction = angle === 0 ? 0 : Math.atan2(Math.sin(angle), Math.cos(angle));
      return { ...glyph, x, y, angle: Math.abs(direction) < MAX_LEVEL_ANGLE ? 0 : direction };
    }),
    pictures: pictures.map((box) => transformBox(matrix, box)),
    strokes: strokes?.map((box) => transformBox(matrix, box)),
    links: links.map(moved),
    fields: fields.map(moved),
  };
}
