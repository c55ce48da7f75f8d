// Finds the edges of a pane: a line, or a change of the background.
import { clamp } from 'es-toolkit';
import type { Box } from '../../core/geometry';
import type { Plane } from '../../image/components';
import type { Columns } from './columns';

// On 0..255: the least step in grey across an edge, and the share of its length along which it must show.
const EDGE = { minStep: 4, minShare: 0.9 };
// Pixels. A line is no thicker.
const THIN = 3;
// In columns: how far from the text a line may be an indent guide or a drawn table's side, and how near to its place in the cell.
// A table's side is as strong as text, and differs from the background by `tableStep`, on 0..255.
const GUIDE = { reach: 24, tableReach: 3, tolerance: 0.2, tableStep: 64 };

/** The x of the nearest wall on either side of a box, or else of the picture's edge. */
export function wallsAround(
  greys: Plane,
  [left, top, right, bottom]: Box,
  columns: Columns,
): [left: number, right: number] {
  const { width, height, values } = greys;
  const [from, to] = [top, bottom].map((y) => clamp(Math.round(y), 0, height));
  const differs = (a: number, b: number, step = EDGE.minStep): boolean =>
    differsAlong(
      values,
      from * width + clamp(a, 0, width - 1),
      from * width + clamp(b, 0, width - 1),
      width,
      to - from,
      step,
    );
  const isWall = (x: number, direction: number, start: number): boolean => {
    if (!differs(x, x + direction)) return false;
    if (differs(x - direction * THIN, x + direction * (THIN + 1))) return true;
    const place = (x + direction / 2 + 0.5 - columns.left) / columns.pitch;
    const [offset, distance] = [Math.abs(place - Math.round(place)), Math.abs(x - start) / columns.pitch];
    const isGuide = direction < 0 && offset < GUIDE.tolerance && distance < GUIDE.reach;
    const isDrawn = [1, 2].some((depth) => differs(x, x + depth * direction, GUIDE.tableStep));
    return !isGuide && !(isDrawn && offset > 0.5 - GUIDE.tolerance && distance < GUIDE.tableReach);
  };
  const nearest = (start: number, direction: number): number => {
    let x = clamp(Math.round(start), 0, width - 1);
    while (x > 0 && x < width - 1 && !isWall(x, direction, start)) x += direction;
    return x;
  };
  return [nearest(left - 1, -1), nearest(right, 1) + 1];
}

/** Whether an edge runs across the whole width of a box. */
export function isCrossed({ width, height, values }: Plane, [left, top, right, bottom]: Box): boolean {
  const [from, to] = [left, right].map((x) => clamp(Math.round(x), 0, width));
  for (let y = Math.max(0, Math.round(top)); y < Math.min(height - 1, bottom); y++)
    if (differsAlong(values, y * width + from, (y + 1) * width + from, 1, to - from)) return true;
  return false;
}

/** Compares two lines of pixels that start at the offsets `a` and `b`. */
function differsAlong(
  values: Uint8Array,
  a: number,
  b: number,
  stride: number,
  length: number,
  step = EDGE.minStep,
): boolean {
  let allowed = (1 - EDGE.minShare) * length;
  for (let at = 0; at < length * stride; at += stride)
    if (Math.abs(values[a + at] - values[b + at]) < step && --allowed < 0) return false;
  return length > 0;
}
