import { groupBy, median, shareOf } from '../../util/collections';
import { glyphBox, type Font, type Glyph } from '../../core/drawing';
import type { Ink } from '../ink/ink';
import { isMathsGlyph } from '../maths/symbols';
import { isSpace, UNKNOWN } from './clean';

/** `unknown`: the shapes say nothing, as for Chinese. `undrawn`: the file lacks the font, and so does this machine. */
export type FontTrust = 'agrees' | 'differs' | 'unknown' | 'undrawn';

const SHORT = /^[acegmnopqrsuvwxyz]$/;
const TALL = /^[A-Zbdfhkl?!&%#¼½þðÞ]$/;
const DESCENDS = /^[gjpqyþ]$/;
const STANDS = /^[A-IK-PR-Za-ehik-or-x!Þð]$/;
const SPECK = /^[.,'`\-_]$/;
const FLOATS = /^["'`^~-]$/;
const NARROW = /^[ijl.,:;!]$/;
const WIDE = /^[mwMW]$/;

const SAMPLES = 5;
// Pixels. In smaller type, a pixel is the whole difference between a tall letter and a short one.
const MIN_SIZE = 11;
const MAX_MISFITS = 0.25;
const MIN_TELLING = 5;

/** How one character is drawn, in font sizes from its baseline. */
interface Shape {
  text: string;
  top: number;
  /** NaN where it can't be told, which fits every letter. */
  depth: number;
  /** How far above the baseline its ink ends. */
  lift: number;
  advance: number;
}

/** Compares each font's characters with the ink under them: an "l" must be tall and narrow, and a "p" must descend. */
export function judgeFonts(glyphs: readonly Glyph[], ink: Ink): Map<Font, FontTrust> {
  const fonts = groupBy(
    glyphs.filter((glyph) => !isSpace(glyph)),
    ({ font }) => font,
  );
  return new Map([...fonts].map(([font, own]) => [font, judge(own, ink)]));
}

function judge(glyphs: Glyph[], ink: Ink): FontTrust {
  if (isMathsGlyph(glyphs[0])) return 'agrees';
  if (shareOf(glyphs, ({ text }) => text.includes(UNKNOWN)) > 0.1) return 'differs';
  const isForeign = shareOf(glyphs, ({ text }) => /[^\p{sc=Latin}\p{sc=Common}]/u.test(text)) > 0.5;
  if (isForeign && !glyphs[0].font.embedded && shareOf(glyphs, (glyph) => !ink.extent(glyphBox(glyph))) > 0.5)
    return 'undrawn';

  const measurable = glyphs.filter(
    ({ angle, size, text, cutOff }) =>
      angle === 0 &&
      !cutOff &&
      size >= MIN_SIZE &&
      [SHORT, TALL, SPECK, FLOATS, NARROW].some((sort) => sort.test(text)),
  );
  const shapes = [...groupBy(measurable, ({ text }) => text)].flatMap(
    ([text, alike]) => shapeOf(text, alike, ink) ?? [],
  );
  const misfits = countMisfits(shapes);
  if (misfits > MAX_MISFITS * shapes.length && (misfits > 1 || shapes.length <= 2)) return 'differs';
  return isForeign || shapes.length < MIN_TELLING ? 'unknown' : 'agrees';
}

function shapeOf(text: string, glyphs: Glyph[], ink: Ink): Shape | undefined {
  const stride = Math.ceil(glyphs.length / SAMPLES);
  const measured = glyphs
    .filter((_, index) => index % stride === 0)
    .flatMap(({ x, y, advance, size, font }) => {
      // A slanted letter leans into its neighbour's place.
      const [lean, inset] = [font.italic ? 0.08 * size : 0, 0.1 * advance];
      const above = ink.extent([x + inset + lean, y - 0.78 * size, x + advance - inset + lean, y], 0.35);
      const below = ink.extent([x + inset - lean, y - 0.1 * size, x + advance - inset - lean, y + 0.22 * size], 0.35);
      // An underline hides whether a letter descends. It also runs under the gaps on both sides of the letter.
      const isUnderlined = [x, x + advance - 1].every((side) =>
        ink.extent([side, y + 0.08 * size, side + 1, y + 0.22 * size]),
      );
      return above
        ? {
            top: (y - above[1]) / size,
            lift: (y - above[3]) / size,
            depth: isUnderlined ? NaN : below ? (below[3] - y) / size : 0,
            advance: advance / size,
          }
        : [];
    });
  const middle = (part: 'top' | 'depth' | 'lift' | 'advance'): number => median(measured.map((shape) => shape[part]));
  return measured.length > 0
    ? { text, top: middle('top'), lift: middle('lift'), depth: middle('depth'), advance: middle('advance') }
    : undefined;
}

function countMisfits(shapes: readonly Shape[]): number {
  const letters = shapes.filter(({ text }) => !SPECK.test(text) && !FLOATS.test(text));
  const tallest = Math.max(0, ...letters.map(({ top }) => top));
  // Some fonts draw every letter as a capital, large or small, and underlining gives every letter depth.
  const small = letters.filter(({ text }) => /[a-z]/.test(text));
  const isCapitals =
    small.length > 1 &&
    small.every(({ top }) => Math.abs(top - small[0].top) < 0.09) &&
    shareOf(small, ({ depth }) => depth > 0.12) < 0.1;
  const isUnderlined = shareOf(letters, ({ depth }) => depth > 0.09) > 0.7 && letters.length > 2;
  const isEven = shapes.every(({ advance }) => Math.abs(advance - shapes[0].advance) < 0.02);

  return shapes.filter(({ text, top, depth, lift, advance }) => {
    if (!isEven && ((NARROW.test(text) && advance > 0.55) || (WIDE.test(text) && advance < 0.42))) return true;
    if (FLOATS.test(text)) return lift < 0.04 && top > 0.42;
    if (SPECK.test(text)) return /[.,_]/.test(text) && top > 0.42;
    if (isCapitals && /[a-z]/.test(text)) return false;
    if (TALL.test(text) && top < Math.max(0.52, 0.78 * tallest)) return true;
    if (SHORT.test(text) && top > Math.max(0.64, 0.92 * tallest)) return true;
    return !isUnderlined && ((DESCENDS.test(text) && depth < 0.06) || (STANDS.test(text) && depth > 0.15));
  }).length;
}
