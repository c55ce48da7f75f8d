// Maps boxes between a page's upright pixels, in which it is analysed, and 0..1 of the page as displayed.
import { clamp } from 'es-toolkit';
import {
  centreX,
  centreY,
  invert,
  multiply,
  toDisplayedBox,
  transformBox,
  transformPoint,
  type Box,
  type Matrix,
  type PageBox,
  type Point,
  type Space,
} from './geometry';

/** The pixels by which a curled page's lines lay lower before they were straightened, in rows of nodes that are `step` pixels apart. */
export interface Drops {
  step: number;
  rows: number[][];
}

export interface Frame {
  /** Maps the upright pixels to 0..1 of the page as displayed, but for the curl. */
  toDisplayed: Matrix;
  /** Its own matrix maps the pixels that the drops are measured in, which a frame on another scale does not share. */
  curl?: Drops & { toDisplayed: Matrix };
}

export function dropAt({ step, rows }: Drops, x: number, y: number): number {
  const row = clamp(y / step, 0, rows.length - 1);
  const column = clamp(x / step, 0, rows[0].length - 1);
  const top = Math.min(Math.floor(row), rows.length - 2);
  const left = Math.min(Math.floor(column), rows[0].length - 2);
  const above = rows[top][left] + (column - left) * (rows[top][left + 1] - rows[top][left]);
  const below = rows[top + 1][left] + (column - left) * (rows[top + 1][left + 1] - rows[top + 1][left]);
  return above + (row - top) * (below - above);
}

/** The frame's matrix, with the curl at the middle of a displayed box. A box moves as a whole, so that mapping it back gives the same box. */
export function matrixAt({ toDisplayed, curl }: Frame, box: PageBox): Matrix {
  if (!curl) return toDisplayed;
  const drop = dropAt(curl, ...transformPoint(invert(curl.toDisplayed), centreX(box), centreY(box)));
  return multiply([1, 0, 0, 1, drop * curl.toDisplayed[2], drop * curl.toDisplayed[3]], toDisplayed);
}

export function displayedBox(frame: Frame, box: Box<Space>): PageBox {
  return toDisplayedBox(matrixAt(frame, transformBox<'page'>(frame.toDisplayed, box)), box);
}

export function uprightBox<S extends Space = 'pixels'>(frame: Frame, box: PageBox): Box<S> {
  return transformBox<S>(invert(matrixAt(frame, box)), box);
}

export function uprightPoint(frame: Frame, [x, y]: Point): Point {
  return transformPoint(invert(matrixAt(frame, [x, y, x, y])), x, y);
}
