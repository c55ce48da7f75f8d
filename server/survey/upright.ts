import { commonest } from '../document/collections';
import type { Drawing } from '../document/drawing';
import {
  IDENTITY,
  heightOf,
  invert,
  multiply,
  rotation,
  transformBox,
  transformPoint,
  widthOf,
  type Matrix,
} from '../document/geometry';
import type { Raster } from '../document/raster';
import { warp } from '../document/warp';
import { Ink } from './ink/ink';

const QUARTER = Math.PI / 2;

/** A page's pixels, what its file says of them, and their ink, all in one space. */
export interface Sheet {
  raster: Raster;
  drawing: Drawing;
  ink: Ink;
  /** To the pixels of the page as it was rendered. */
  toRendered: Matrix;
}

/** Turned so that most of the file's own text runs from left to right. */
export function sheetOf(raster: Raster, drawing: Drawing): Sheet {
  const shown = drawing.glyphs.filter(({ hidden }) => !hidden);
  const quarters = commonest(
    shown.map(({ angle }) => (Math.abs(Math.sin(2 * angle)) < 0.02 ? Math.round(angle / QUARTER) & 3 : 0)),
  );
  const flat = { raster, drawing, toRendered: IDENTITY };
  // A few words, such as a note in a scan's margin, say nothing of the page.
  return quarters && shown.length > 8 ? turnSheet(flat, -quarters * QUARTER) : { ...flat, ink: new Ink(raster) };
}

/** `angle` is in radians, clockwise. The raster grows to keep its corners. */
export function turnSheet({ raster, drawing, toRendered }: Omit<Sheet, 'ink'>, angle: number): Sheet {
  const [a, b, c, d] = rotation(angle).map((value) => (Math.abs(value) < 1e-9 ? 0 : value));
  const bounds = transformBox([a, b, c, d, 0, 0], [0, 0, raster.width, raster.height]);
  const matrix: Matrix = [a, b, c, d, -bounds[0], -bounds[1]];
  const turned = warp(raster, Math.round(widthOf(bounds)), Math.round(heightOf(bounds)), invert(matrix));
  const glyphs = drawing.glyphs.map((glyph) => {
    const [x, y] = transformPoint(matrix, glyph.x, glyph.y);
    const direction = Math.atan2(Math.sin(glyph.angle + angle), Math.cos(glyph.angle + angle));
    return { ...glyph, x, y, angle: Math.abs(direction) < 0.005 ? 0 : direction };
  });
  return {
    raster: turned,
    drawing: {
      glyphs,
      pictures: drawing.pictures.map((box) => transformBox(matrix, box)),
      links: drawing.links.map(({ box, url }) => ({ url, box: transformBox(matrix, box) })),
    },
    ink: new Ink(turned),
    toRendered: multiply(toRendered, invert(matrix)),
  };
}
