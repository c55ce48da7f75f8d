// Reads the paths that pdf.js has drawn. It keeps each only as a Path2D, which gives its points as SVG.
import { grow, heightOf, union, widthOf, type Box } from '../core/geometry';
import type { DrawnPath } from './pdfjsInternals';

const RECTANGLE = /^M[^A-Z]+(L[^A-Z]+){3,4}Z?$/;
const NUMBER = /-?[\d.]+(e[-+]?\d+)?/g;
// A subpath with more characters of SVG than this is an outline or a plot.
const MAX_SUBPATH_LENGTH = 4000;

export const svgOf = (path: DrawnPath): string => path?.toSVGString?.() ?? '';

export function isRectangle(path: DrawnPath): boolean {
  return RECTANGLE.test(svgOf(path));
}

/** Gives the box of each subpath, in the path's user space. `lineWidth` is 0 for a path that is only filled. */
export function subpathBoxes(path: DrawnPath, lineWidth: number): Box[] {
  const boxes: Box[] = [];
  for (const subpath of svgOf(path).split('M')) {
    const numbers = subpath.length > MAX_SUBPATH_LENGTH ? [] : (subpath.match(NUMBER) ?? []);
    const points: Box[] = [];
    for (let at = 1; at < numbers.length; at += 2) {
      const x = Number(numbers[at - 1]);
      const y = Number(numbers[at]);
      points.push([x, y, x, y]);
    }
    if (points.length < 2) continue;
    const box = union(points);
    boxes.push(widthOf(box) > heightOf(box) ? grow(box, 0, lineWidth / 2) : grow(box, lineWidth / 2, 0));
  }
  return boxes;
}
