// Measures glyphs by their outlines. An outline lasts as long as its font, so each is measured once for many pages.
import { POINTS_BY_STEP, STEP, type Glyph, type Outline } from '../../core/drawing';
import { memoizeWeakly } from '../../util/collections';

const CHORDS_PER_CURVE = 4;
// A stroke's width as ink is this share of the hypotenuse of its true width and this blur, in pixels. On real pages that is 3% off.
const SMOOTHING = { share: 0.95, blur: 1 };

/** A closed polygon, as x and y by turns. */
export type Contour = number[];

/** In font sizes, with y running up from the baseline. */
type Measures = Record<'bottom' | 'top' | 'width' | 'area' | 'perimeter', number>;

/** Flattens the curves, and turns the glyph upright. */
export function contoursOf({ path, toUpright: [a, b, c, d] }: Outline): Contour[] {
  const contours: Contour[] = [];
  let contour: Contour = [];
  for (let at = 0; at < path.length;) {
    const code = path[at++];
    if (code === STEP.move) contours.push((contour = []));
    const count = POINTS_BY_STEP[code];
    const points = count > 1 ? contour.slice(-2) : contour;
    for (const end = at + 2 * count; at < end; at += 2)
      points.push(a * path[at] + c * path[at + 1], b * path[at] + d * path[at + 1]);
    for (let chord = 1; count > 1 && chord <= CHORDS_PER_CURVE; chord++)
      contour.push(bezier(points, 0, chord / CHORDS_PER_CURVE), bezier(points, 1, chord / CHORDS_PER_CURVE));
  }
  return contours;
}

/** Gives one coordinate of the point at `t` on the quadratic or cubic curve that has these control points. */
function bezier(points: readonly number[], axis: number, t: number): number {
  const u = 1 - t;
  const last = points[points.length - 2 + axis];
  if (points.length === 6) return u * u * points[axis] + 2 * u * t * points[2 + axis] + t * t * last;
  return u * u * u * points[axis] + 3 * u * t * (u * points[2 + axis] + t * points[4 + axis]) + t * t * t * last;
}

export const measuresOf = memoizeWeakly((outline: Outline): Measures => {
  let [left, right, bottom, top, area, perimeter] = [Infinity, -Infinity, Infinity, -Infinity, 0, 0];
  for (const contour of contoursOf(outline)) {
    for (let at = 0, before = contour.length - 2; at < contour.length; before = at, at += 2) {
      const x = contour[at];
      const y = contour[at + 1];
      const dx = x - contour[before];
      const dy = y - contour[before + 1];
      left = Math.min(left, x);
      right = Math.max(right, x);
      bottom = Math.min(bottom, y);
      top = Math.max(top, y);
      area += (x * dy - y * dx) / 2;
      perimeter += Math.sqrt(dx * dx + dy * dy);
    }
  }
  if (left > right) return { bottom: 0, top: 0, width: 0, area: 0, perimeter: 0 };
  return { bottom, top, width: right - left, area: Math.abs(area), perimeter };
});

/** The mean width in pixels that the glyphs' strokes would have as ink. It is unknown unless some are plainly filled outlines. */
export function strokeWidthOf(glyphs: readonly Glyph[]): number | undefined {
  let areas = 0;
  let perimeters = 0;
  for (let at = 0; at < glyphs.length; at++) {
    const { outline, grey, size } = glyphs[at];
    if (!outline || grey === undefined) continue;
    const { area, perimeter } = measuresOf(outline);
    areas += area * size * size;
    perimeters += perimeter * size;
  }
  return perimeters > 0 ? SMOOTHING.share * Math.hypot((2 * areas) / perimeters, SMOOTHING.blur) : undefined;
}
