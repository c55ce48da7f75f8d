// Reads the paths of a page's operators.
import { POINTS_BY_STEP, STEP } from '../core/drawing';
import { grow, heightOf, union, widthOf, type Box } from '../core/geometry';
import type { PathSteps } from './pdfjsInternals';

// A rectangle's side may be out of true by this share of its length.
const MAX_SLANT = 0.02;
// A subpath with more steps than this is an outline or a plot.
const MAX_STROKE_STEPS = 200;

/** Gives the box of each step that draws, by subpath, in the path's user space. A curve's box holds its control points. */
export function stepBoxes(path: PathSteps): Box[][] {
  const subpaths: Box[][] = [];
  let [x, y, startX, startY] = [0, 0, 0, 0];
  for (let at = 0; at < path.length;) {
    const step = path[at++];
    const box: [number, number, number, number] = [x, y, x, y];
    for (let left = POINTS_BY_STEP[step] || 1; left > 0; left--) {
      x = step === STEP.close ? startX : path[at++];
      y = step === STEP.close ? startY : path[at++];
      box[0] = Math.min(box[0], x);
      box[1] = Math.min(box[1], y);
      box[2] = Math.max(box[2], x);
      box[3] = Math.max(box[3], y);
    }
    if (step === STEP.move || subpaths.length === 0) {
      subpaths.push([]);
      startX = x;
      startY = y;
    } else {
      subpaths[subpaths.length - 1].push(box);
    }
  }
  return subpaths.filter(({ length }) => length > 0);
}

/** Whether the path runs along the edges of its own box. A filled path need not draw its last side. */
export function isRectangle(subpaths: readonly Box[][]): boolean {
  if (subpaths.length !== 1) return false;
  const whole = union(subpaths[0]);
  const sides = subpaths[0].filter((step) => widthOf(step) + heightOf(step) > 0);
  const spans = (side: Box, along: (box: Box) => number, across: (box: Box) => number): boolean =>
    along(side) >= (1 - MAX_SLANT) * along(whole) && across(side) <= MAX_SLANT * along(whole);
  const isSide = (side: Box): boolean => spans(side, widthOf, heightOf) || spans(side, heightOf, widthOf);
  return (sides.length === 3 || sides.length === 4) && sides.every(isSide);
}

/** Gives the box of each subpath that may be a straight stroke. `lineWidth` is 0 for a path that is only filled. */
export function strokeBoxes(subpaths: readonly Box[][], lineWidth: number): Box[] {
  return subpaths
    .filter(({ length }) => length <= MAX_STROKE_STEPS)
    .map(union)
    .map((box) => (widthOf(box) > heightOf(box) ? grow(box, 0, lineWidth / 2) : grow(box, lineWidth / 2, 0)));
}
