// A font of a few signs often keeps them at the codes of letters, digits and commas, and its name need not say so.
import type { Font, Glyph, Outline } from '../../core/drawing';
import { groupBy, memoizeWeakly } from '../../util/collections';
import { isWithin } from '../limits';
import { isMathsGlyph } from '../maths/symbols';
import { showsAtMost } from '../words';
import { contoursOf, measuresOf } from './outlines';
import { signDrawnBy } from './signShapes';

/** A font that shows no more characters than this on a page may be one of signs. */
export const MAX_SIGNS = 10;
// Such a font puts its signs at these codes. Any font may show one of the second sort for a ligature or a bullet.
const STANDS_FOR_SIGN = /^[!-~¢-¾ðÞþ]$/;
const STRAY = /^[®¯\uFF61-\uFF9F]$/;
const IS_DOT = /^[.·]$/;
// In font sizes. No comma is wider, even in monospaced type.
const MAX_COMMA_ADVANCE = 0.62;
// A bullet's width over its height lies in this range. A sans-serif "l" is convex too, but narrow.
const BULLET_ASPECT = { least: 0.7, most: 1.4 };
// In font sizes. A full stop is narrower than a bullet.
const MIN_BULLET_WIDTH = 0.2;
// A convex contour turns once around. Rounding may add this many radians.
const TURN_SLACK = 0.5;

/** Names the glyphs in doubt by their outlines, in place. `unknown` is the text of one whose meaning the file does not give. */
export function mendSigns(glyphs: readonly Glyph[], unknown: string): void {
  for (const [font, ofFont] of groupBy(glyphs, (glyph): Font => glyph.font)) {
    const isMaths = isMathsGlyph(ofFont[0]);
    const isOfSigns = !font.monospace && (isMaths || showsAtMost(ofFont, MAX_SIGNS));
    for (const glyph of ofFont) {
      const { text, outline, advance, size } = glyph;
      // Maths has ornate capitals, which are like no prototype of their letters.
      const mayBeSign = isOfSigns && STANDS_FOR_SIGN.test(text) && !(isMaths && /[A-Z]/.test(text));
      if (!mayBeSign && text !== unknown && (text <= '~' || !STRAY.test(text))) continue;
      const drawn = outline && (!IS_DOT.test(text) && isSolidShape(outline) ? '•' : signDrawnBy(outline, text));
      glyph.text = drawn ?? (text === ',' && advance > MAX_COMMA_ADVANCE * size ? unknown : text);
    }
  }
}

/** Whether the outline is one convex contour that is about as wide as it is high, such as a disc, a square or a diamond. */
const isSolidShape = memoizeWeakly((outline: Outline): boolean => {
  const contours = contoursOf(outline).filter(({ length }) => length > 2);
  if (contours.length !== 1) return false;
  const [xs, ys] = [0, 1].map((axis) => contours[0].filter((_, at) => at % 2 === axis));
  const { bottom, top, width } = measuresOf(outline);
  if (width < MIN_BULLET_WIDTH || !isWithin(width, BULLET_ASPECT, top - bottom)) return false;
  const headings = xs.flatMap((x, at) => {
    const [dx, dy] = [xs[(at + 1) % xs.length] - x, ys[(at + 1) % ys.length] - ys[at]];
    return dx === 0 && dy === 0 ? [] : Math.atan2(dy, dx);
  });
  const turns = headings.map((heading, at) => Math.acos(Math.cos(heading - headings.at(at - 1)!)));
  return turns.reduce((total, turn) => total + turn, 0) < 2 * Math.PI + TURN_SLACK;
});
