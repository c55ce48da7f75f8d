import { commonest } from '../util/collections';
import { moveDrawing, type Drawing } from '../core/drawing';
import { IDENTITY, heightOf, invert, multiply, rotation, transformBox, widthOf, type Matrix } from '../core/geometry';
import type { Raster } from '../image/raster';
import { warp } from '../image/warp';
import { Ink } from './ink/ink';
import { withColumnsAsLines } from './textLayer/columns';

const QUARTER = Math.PI / 2;

/** A page's pixels, what its file says of them, and their ink, all in one space. */
export interface DeskewedPage {
  raster: Raster;
  drawing: Drawing;
  ink: Ink;
  /** To the pixels of the page as it was rendered. */
  toRendered: Matrix;
}

/** Turned so that most of the file's own text runs from left to right. */
export function orientByText(raster: Raster, drawn: Drawing): DeskewedPage {
  const drawing = { ...drawn, glyphs: withColumnsAsLines(drawn.glyphs) };
  const shown = drawing.glyphs.filter(({ hidden }) => !hidden);
  const quarters = commonest(
    shown.map(({ angle }) => (Math.abs(Math.sin(2 * angle)) < 0.02 ? Math.round(angle / QUARTER) & 3 : 0)),
  );
  const flat = { raster, drawing, toRendered: IDENTITY };
  // A few words, such as a note in a scan's margin, say nothing of the page.
  const isTelling = shown.length > 8 || drawing.pictures.length === 0;
  return quarters && isTelling ? rotatePage(flat, -quarters * QUARTER) : { ...flat, ink: new Ink(raster) };
}

/** `angle` is in radians, clockwise. The raster grows to keep its corners. */
export function rotatePage({ raster, drawing, toRendered }: Omit<DeskewedPage, 'ink'>, angle: number): DeskewedPage {
  const [a, b, c, d] = rotation(angle).map((value) => (Math.abs(value) < 1e-9 ? 0 : value));
  const bounds = transformBox([a, b, c, d, 0, 0], [0, 0, raster.width, raster.height]);
  const matrix: Matrix = [a, b, c, d, -bounds[0], -bounds[1]];
  const turned = warp(raster, Math.round(widthOf(bounds)), Math.round(heightOf(bounds)), invert(matrix));
  return {
    raster: turned,
    drawing: moveDrawing(drawing, matrix),
    ink: new Ink(turned),
    toRendered: multiply(toRendered, invert(matrix)),
  };
}
