// Judges whether each font's text matches what is drawn: an "l" must be tall and narrow, and a "p" must descend.
import { groupBy, median, shareOf } from '../../util/collections';
import { ASCENT, DESCENT, glyphBox, isAscii, type Font, type Glyph } from '../../core/drawing';
import type { Ink } from '../ink/ink';
import { isMathsGlyph } from '../maths/symbols';
import { isSpace, UNKNOWN } from './clean';
import { measuresOf } from './outlines';

/** `unknown`: the shapes say nothing, as for Chinese. `undrawn`: the file lacks the font, and so does the computer. */
export type FontTrust = 'agrees' | 'differs' | 'unknown' | 'undrawn';

const SHORT = /^[acegmnopqrsuvwxyz]$/;
const TALL = /^[A-Zbdfhkl?!&%#¼½þðÞ]$/;
const DESCENDS = /^[gjpqyþ]$/;
const STANDS = /^[A-IK-PR-Za-ehik-or-x!Þð]$/;
const SPECK = /^[.,'`\-_]$/;
const FLOATS = /^["'`^~-]$/;
const NARROW = /^[ijl.,:;!]$/;
const WIDE = /^[mwMW]$/;

// Counts: the uses of a character that are measured, and the characters that it takes to trust a font.
const SAMPLES = 5;
const MIN_TELLING = 5;
// Pixels. In smaller type, a pixel is the whole difference between a tall letter and a short one.
const MIN_SIZE = 11;
// Shares: of a font's glyphs with no meaning, of its characters that misfit, and of the small letters that descend in small capitals.
const MAX_SHARE = { unknown: 0.1, misfits: 0.25, descending: 0.1 };
// An underlined font has more than this share of letters with depth.
const MIN_UNDERLINED = 0.7;
// Shares: of a glyph's advance that is left out at each side, and of its darkest pixel under which ink is blur.
const INSET = 0.1;
const BLUR = 0.35;
// Shares of the tallest letter's height: the least of a tall letter, and the most of a short one.
const OF_TALLEST = { tall: 0.78, short: 0.92 };
// The rest are in font sizes. An italic letter leans this far, a descender is sought from this height, and an underline from this depth.
const PROBE = { lean: 0.08, descender: 0.1, underline: 0.08 };
// The least top of a tall letter, the greatest of a short one and of a speck, and the spread among small capitals.
const TOP = { tall: 0.52, short: 0.64, speck: 0.42, spread: 0.09 };
// The least depth of a descender, of an underline and of a plain descender, and the greatest of a letter that stands on the baseline.
const DEPTH = { descender: 0.06, underline: 0.09, plain: 0.12, standing: 0.15 };
// The greatest advance of a narrow letter, the least of a wide one, and the spread in a monospaced font.
const ADVANCE = { narrow: 0.55, wide: 0.42, spread: 0.02 };
const MIN_FLOAT_LIFT = 0.04;

/** How one character is drawn, in font sizes from its baseline. */
interface GlyphMetrics {
  text: string;
  top: number;
  /** It is NaN where it can't be told, which fits every letter. */
  depth: number;
  /** How far above the baseline its ink ends. */
  lift: number;
  advance: number;
}

export function judgeFonts(glyphs: readonly Glyph[], ink: Ink): Map<Font, FontTrust> {
  const inked = glyphs.filter((glyph) => !isSpace(glyph));
  return new Map([...groupBy(inked, ({ font }) => font)].map(([font, ofFont]) => [font, judgeFont(ofFont, ink)]));
}

function judgeFont(glyphs: Glyph[], ink: Ink): FontTrust {
  if (isMathsGlyph(glyphs[0])) return 'agrees';
  if (shareOf(glyphs, ({ text }) => !isAscii(text) && text.includes(UNKNOWN)) > MAX_SHARE.unknown) return 'differs';
  const isForeign = shareOf(glyphs, ({ text }) => !isAscii(text) && /[^\p{sc=Latin}\p{sc=Common}]/u.test(text)) > 0.5;
  if (isForeign && !glyphs[0].font.embedded && shareOf(glyphs, (glyph) => !ink.extent(glyphBox(glyph))) > 0.5)
    return 'undrawn';

  const measurable = glyphs.filter(({ angle, size, cutOff }) => angle === 0 && !cutOff && size >= MIN_SIZE);
  const characters = [...groupBy(measurable, ({ text }) => text)]
    .filter(([text]) => [SHORT, TALL, SPECK, FLOATS, NARROW].some((sort) => sort.test(text)))
    .flatMap(([text, uses]) => measureCharacter(text, uses, ink) ?? []);
  const misfits = countMisfits(characters);
  if (misfits > MAX_SHARE.misfits * characters.length && (misfits > 1 || characters.length <= 2)) return 'differs';
  return isForeign || characters.length < MIN_TELLING ? 'unknown' : 'agrees';
}

function measureCharacter(text: string, uses: Glyph[], ink: Ink): GlyphMetrics | undefined {
  const unpainted = uses.find((glyph) => glyph.unpainted);
  if (unpainted?.outline) {
    const { top, bottom } = measuresOf(unpainted.outline);
    const advance = unpainted.advance / unpainted.size;
    return { text, top: Math.min(ASCENT, top), lift: Math.max(0, bottom), depth: Math.max(0, -bottom), advance };
  }
  const stride = Math.ceil(uses.length / SAMPLES);
  const samples: GlyphMetrics[] = [];
  for (let at = 0; at < uses.length; at += stride) {
    const sample = measureGlyph(uses[at], ink);
    if (sample) samples.push(sample);
  }
  if (samples.length === 0) return undefined;
  const usual = (part: Exclude<keyof GlyphMetrics, 'text'>): number => median(samples.map((sample) => sample[part]));
  return { text, top: usual('top'), lift: usual('lift'), depth: usual('depth'), advance: usual('advance') };
}

function measureGlyph({ text, x, y, advance, size, font }: Glyph, ink: Ink): GlyphMetrics | undefined {
  const lean = font.italic ? PROBE.lean * size : 0;
  const left = x + INSET * advance;
  const right = x + advance - INSET * advance;
  const bottom = y + DESCENT * size;
  const above = ink.extent([left + lean, y - ASCENT * size, right + lean, y], BLUR);
  if (!above) return undefined;
  const below = ink.extent([left - lean, y - PROBE.descender * size, right - lean, bottom], BLUR);
  // An underline hides whether a letter descends. It also runs under the gaps on both sides of the letter.
  const isUnderlined = [x, x + advance - 1].every((side) =>
    ink.extent([side, y + PROBE.underline * size, side + 1, bottom]),
  );
  const depth = isUnderlined ? NaN : below ? (below[3] - y) / size : 0;
  return { text, top: (y - above[1]) / size, lift: (y - above[3]) / size, depth, advance: advance / size };
}

function countMisfits(characters: readonly GlyphMetrics[]): number {
  const letters = characters.filter(({ text }) => !SPECK.test(text) && !FLOATS.test(text));
  const tallest = Math.max(0, ...letters.map(({ top }) => top));
  // Some fonts draw every letter as a capital, large or small, and underlining gives every letter depth.
  const small = letters.filter(({ text }) => /[a-z]/.test(text));
  const isCapitals =
    small.length > 1 &&
    small.every(({ top }) => Math.abs(top - small[0].top) < TOP.spread) &&
    shareOf(small, ({ depth }) => depth > DEPTH.plain) < MAX_SHARE.descending;
  const isUnderlined = letters.length > 2 && shareOf(letters, ({ depth }) => depth > DEPTH.underline) > MIN_UNDERLINED;
  const isMonospaced = characters.every(({ advance }) => Math.abs(advance - characters[0].advance) < ADVANCE.spread);

  return characters.filter((character) => {
    const { text, top, lift } = character;
    if (!isMonospaced && hasWrongAdvance(character)) return true;
    if (FLOATS.test(text)) return lift < MIN_FLOAT_LIFT && top > TOP.speck;
    if (SPECK.test(text)) return top > TOP.speck;
    if (isCapitals && /[a-z]/.test(text)) return false;
    return hasWrongTop(character, tallest) || (!isUnderlined && hasWrongDepth(character));
  }).length;
}

const hasWrongAdvance = ({ text, advance }: GlyphMetrics): boolean =>
  (NARROW.test(text) && advance > ADVANCE.narrow) || (WIDE.test(text) && advance < ADVANCE.wide);

const hasWrongTop = ({ text, top }: GlyphMetrics, tallest: number): boolean =>
  (TALL.test(text) && top < Math.max(TOP.tall, OF_TALLEST.tall * tallest)) ||
  (SHORT.test(text) && top > Math.max(TOP.short, OF_TALLEST.short * tallest));

const hasWrongDepth = ({ text, depth }: GlyphMetrics): boolean =>
  (DESCENDS.test(text) && depth < DEPTH.descender) || (STANDS.test(text) && depth > DEPTH.standing);
