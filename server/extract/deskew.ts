import { commonest, median } from '../util/collections';
import { moveDrawing, type Drawing, type Glyph } from '../core/drawing';
import { heightOf, IDENTITY, invert, multiply, rotation, transformBox, widthOf, type Matrix } from '../core/geometry';
import type { Raster } from '../image/raster';
import { warp } from '../image/warp';
import { Ink } from './ink/ink';
import { withColumnsAsLines } from './textLayer/columns';
const QUARTER_TURN = Math.PI / 2;
// Radians by which a glyph may be off a quarter turn.
const MAX_TILT = 0.01;
// This many glyphs over a picture may be a note in a scan's margin, which says nothing of the page's rotation.
const MAX_NOTE_GLYPHS = 8;
// In font sizes: the median height of the letters of prose.
const LETTER_HEIGHT = 0.57;

/** A page's pixels, what its file says of them, and their ink, all in one coordinate space. */
export interface DeskewedPage {
  raster: Raster;
  drawing: Drawing;
  ink: Ink;
  /** Maps these pixels to those of the page as it was rendered. */
  toRendered: Matrix;
}

/** Where text was left out of the pixels, its glyphs tell the height of the page's letters. */
export function inkOf(raster: Raster, { glyphs }: Drawing): Ink {
  const sizes = glyphs.filter(({ unpainted }) => unpainted).map(({ size }) => size);
  return new Ink(raster, sizes.length > 0 ? LETTER_HEIGHT * median(sizes) : undefined);
}

/** Rotates the page by quarter turns, so that most of its text layer runs from left to right. */
export function orientByText(raster: Raster, drawn: Drawing): DeskewedPage {
  const drawing = { ...drawn, glyphs: withColumnsAsLines(drawn.glyphs) };
  const shown = drawing.glyphs.filter(({ hidden }) => !hidden);
  const quartersOf = ({ angle }: Glyph): number =>
    angle !== 0 && Math.abs(Math.sin(2 * angle)) < 2 * MAX_TILT ? Math.round(angle / QUARTER_TURN) & 3 : 0;
  const quarters = commonest(shown.map(quartersOf));
  const page = { raster, drawing, toRendered: IDENTITY };
  const isTelling = shown.length > MAX_NOTE_GLYPHS || drawing.pictures.length === 0;
  return quarters && isTelling ? rotatePage(page, -quarters * QUARTER_TURN) : { ...page, ink: inkOf(raster, drawing) };
}

/** `angle` is in radians, clockwise. The raster grows to keep its corners. */
export function rotatePage({ raster, drawing, toRendered }: Omit<DeskewedPage, 'ink'>, angle: number): DeskewedPage {
  // Exact zeros keep a quarter turn from blurring the pixels.
  const [a, b, c, d] = rotation(angle).map((value) => (Math.abs(value) < 1e-9 ? 0 : value));
  const bounds = transformBox([a, b, c, d, 0, 0], [0, 0, raster.width, raster.height]);
  const matrix: Matrix = [a, b, c, d, -bounds[0], -bounds[1]];
  const rotated = warp(raster, Math.round(widthOf(bounds)), Math.round(heightOf(bounds)), invert(matrix));
  return {
    raster: rotated,
    drawing: moveDrawing(drawing, matrix),
    ink: inkOf(rotated, drawing),
    toRendered: multiply(toRendered, invert(matrix)),
  };
}
