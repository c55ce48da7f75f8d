// A font of a few signs often keeps them at the codes of letters, digits and commas, and its name need not say so.
import type { Font, Glyph, Outline } from '../../core/drawing';
import { groupBy, memoizeWeakly } from '../../util/collections';
import { isMathsGlyph } from '../maths/symbols';
import { contoursOf } from './edgeHistogram';

// A font that shows no more characters than this on a page may be one of signs.
const MAX_SIGNS = 6;
// In font sizes. No comma is wider, even in monospaced type.
const MAX_COMMA_ADVANCE = 0.62;
// A bullet's width over its height lies in this range. A sans-serif "l" is convex too, but narrow.
const BULLET_ASPECT = { least: 0.7, most: 1.4 };
// A convex contour turns once around. Rounding may add this many radians.
const TURN_SLACK = 0.5;

/** Calls a letter or a digit that is drawn as a solid shape a bullet. A comma as wide as an operator gets the text `unknown`. */
export function mendSigns(glyphs: readonly Glyph[], unknown: string): void {
  for (const [font, ofFont] of groupBy(glyphs, (glyph): Font => glyph.font)) {
    const isOfSigns = isMathsGlyph(ofFont[0]) || new Set(ofFont.map(({ text }) => text)).size <= MAX_SIGNS;
    if (!isOfSigns || font.monospace) continue;
    for (const glyph of ofFont) {
      if (/^[\dA-Za-z]$/.test(glyph.text) && glyph.outline && isSolidShape(glyph.outline)) glyph.text = '•';
      if (glyph.text === ',' && glyph.advance > MAX_COMMA_ADVANCE * glyph.size) glyph.text = unknown;
    }
  }
}

/** Whether the outline is one convex contour that is about as wide as it is high, such as a disc, a square or a diamond. */
const isSolidShape = memoizeWeakly((outline: Outline): boolean => {
  const contours = contoursOf(outline).filter(({ length }) => length > 2);
  if (contours.length !== 1) return false;
  const [xs, ys] = [0, 1].map((axis) => contours[0].filter((_, at) => at % 2 === axis));
  const [width, height] = [xs, ys].map((values) => Math.max(...values) - Math.min(...values));
  if (!(width > BULLET_ASPECT.least * height && width < BULLET_ASPECT.most * height)) return false;
  const headings = xs.flatMap((x, at) => {
    const [dx, dy] = [xs[(at + 1) % xs.length] - x, ys[(at + 1) % ys.length] - ys[at]];
    return dx === 0 && dy === 0 ? [] : Math.atan2(dy, dx);
  });
  const turns = headings.map((heading, at) => Math.acos(Math.cos(heading - headings.at(at - 1)!)));
  return turns.reduce((total, turn) => total + turn, 0) < 2 * Math.PI + TURN_SLACK;
});
