import { grow, heightOf, transformBox, widthOf, type Box, type Point } from '../core/geometry';
import { connectedComponents, rowRuns, type Component } from './components';

/** A binary image, which tells whether the pixel at these whole coordinates is set. */
export type Mask = (x: number, y: number) => boolean;

/** Returns the nearest box of whole pixels, grown by `margin`. */
export function wholePixels(box: Box, margin = 0): Box {
  const [left, top, right, bottom] = grow(box, margin).map(Math.round);
  return [left, top, right, bottom];
}

/** Returns the rows or columns of pixels that start between two positions. */
export function pixelRange(from: number, to: number): number[] {
  const range: number[] = [];
  for (let at = Math.ceil(from); at < to; at++) range.push(at);
  return range;
}

/** Returns the set pixels inside a box of whole pixels. */
export function pointsIn([left, top, right, bottom]: Box, isSet: Mask): Point[] {
  const points: Point[] = [];
  for (let y = top; y < bottom; y++) for (let x = left; x < right; x++) if (isSet(x, y)) points.push([x, y]);
  return points;
}

/** Returns the connected components of the part of a mask that lies in a box of whole pixels, largest first. */
export function componentsIn(box: Box, isSet: Mask): Component[] {
  const [left, top] = box;
  const width = widthOf(box);
  const height = heightOf(box);
  if (width <= 0 || height <= 0) return [];
  const values = new Uint8Array(width * height);
  for (const [x, y] of pointsIn(box, isSet)) values[(y - top) * width + x - left] = 1;
  return connectedComponents(rowRuns({ width, height, values }, 0))
    .map((part) => ({ ...part, box: transformBox([1, 0, 0, 1, left, top], part.box) }))
    .sort((a, b) => b.area - a.area);
}
