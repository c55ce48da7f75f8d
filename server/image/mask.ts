import { connectedComponents, rowRuns, type Component } from './components';
import { grow, heightOf, widthOf, type Box, type Point } from '../core/geometry';

/** Whether the page's pixel at these whole coordinates is ink. */
export type Mask = (x: number, y: number) => boolean;

/** The nearest box of whole pixels, grown by `margin`. */
export function wholePixels(box: Box, margin = 0): Box {
  const [left, top, right, bottom] = grow(box, margin).map(Math.round);
  return [left, top, right, bottom];
}

/** The ink inside a box of whole pixels. */
export function pointsIn([left, top, right, bottom]: Box, isInk: Mask): Point[] {
  const points: Point[] = [];
  for (let y = top; y < bottom; y++) for (let x = left; x < right; x++) if (isInk(x, y)) points.push([x, y]);
  return points;
}

/** The blobs that the ink makes when it is cut off at a box of whole pixels, largest first. */
export function componentsIn(box: Box, isInk: Mask): Component[] {
  const [left, top, width, height] = [box[0], box[1], widthOf(box), heightOf(box)];
  if (width <= 0 || height <= 0) return [];
  const values = new Uint8Array(width * height);
  for (const [x, y] of pointsIn(box, isInk)) values[(y - top) * width + x - left] = 1;
  return connectedComponents(rowRuns({ width, height, values }, 0))
    .map(({ box: own, area }): Component => ({ box: [own[0] + left, own[1] + top, own[2] + left, own[3] + top], area }))
    .sort((a, b) => b.area - a.area);
}
