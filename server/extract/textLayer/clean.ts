import { memoizeWeakly, minBy } from '../../util/collections';
import { glyphBox, isAscii, type Font, type Glyph } from '../../core/drawing';
import { centreY, overlapX, widthOf } from '../../core/geometry';
import { SOFT_HYPHEN } from '../../text/lineBreaks';
import type { Ink } from '../ink/ink';
import { MATHS_AXIS } from '../maths/rebuild';
import { isMathsGlyph, isStretched, mendSymbol } from '../maths/symbols';
import { markCutOff } from './cutOff';
import { evenOutSizes } from './guessedSizes';
import { withLigatures } from './ligatures';
import { mendSigns } from './signFonts';

/** Stands for a glyph whose meaning the file does not give. */
export const UNKNOWN = '\uFFFD';

// In font sizes: a narrower glyph has no width of its own, and a copy within this distance is an overprint.
const MIN_ADVANCE = 0.1;
const OVERPRINT_OFFSET = 0.15;
// In font sizes under its origin: the part of a large bracket or operator that its ink always covers.
const HANGING = { top: 0.1, bottom: 0.25 };
// In advances of a glyph: the offset of an overprint, the reach of its accent, and the start of what it holds as a bracket.
const IN_ADVANCES = { overprint: 0.4, accent: 1.1, held: 0.7 };
// Overprints are sought in squares of this many pixels. A page has fewer than this many rows of them.
const CELL = { side: 128, rows: 512 };

const OPENING_BRACKETS = new Set('([{⟨');
const COMBINING = new Map(
  [...'´`ˆ^˜~¯¨˙ˇ˘˚˝¸˛'].map((accent, index) => [
    accent,
    '\u0301\u0300\u0302\u0302\u0303\u0303\u0304\u0308\u0307\u030C\u0306\u030A\u030B\u0327\u0328'[index],
  ]),
);
export const isDingbatFont = memoizeWeakly(({ name }: Font) => /wingding|webding|dingbat|awesome/i.test(name));

export const isSpace = ({ text }: Glyph): boolean => text === ' ';

/** Returns the visible glyphs, each once, with accents on their letters. */
export function cleanGlyphs(glyphs: readonly Glyph[], ink: Ink): Glyph[] {
  const visible = markCutOff(glyphs).filter(({ hidden, size }) => !hidden && size > 0 && Number.isFinite(size));
  const spelt = withBracketsInPlace(withLigatures(visible).map((glyph) => ({ ...glyph, text: spell(glyph) })));
  spelt.forEach((copy, order) => {
    copy.order = order;
    if (isStretched(copy)) spelt[order] = centre(copy, ink);
  });
  evenOutSizes(spelt);
  mendSigns(spelt, UNKNOWN);
  return joinAccents(resolveSoftHyphens(dropOverprints(spelt)));
}

function spell(glyph: Glyph): string {
  const isPrintable = isAscii(glyph.text) && glyph.text >= ' ' && glyph.text <= '~';
  if (isPrintable && !isMathsGlyph(glyph) && !isDingbatFont(glyph.font)) return glyph.text;
  if (glyph.text.length === 1 && isStretched(glyph)) return mendSymbol(glyph).replace(/\p{Co}/u, '');
  if (/^\s+$/.test(glyph.text)) return ' ';
  // Symbol fonts keep their bullets at private codes, or at those of letters.
  if (/^[\uF0B7\uF0A7\uF0D8\uF076]$/.test(glyph.text) || (isDingbatFont(glyph.font) && !/\p{So}/u.test(glyph.text)))
    return '•';
  return (
    (mendSymbol(glyph) || UNKNOWN)
      .replace(/[\uFB00-\uFB06\u2F00-\u2FD5\uFB50-\uFDCF\uFE70-\uFEFC]/g, (form) => form.normalize('NFKC'))
      // Adobe has private codes for old-style digits and small capitals.
      .replace(/[\uF730-\uF739\uF761-\uF77A]/g, (code) => String.fromCharCode(code.charCodeAt(0) & 0xff).toUpperCase())
      .replace(/[\u200B\uFEFF\u202A-\u202E]/g, '')
      .replace(/[\p{Cc}\p{Co}\p{Cs}\uFDD0-\uFDEF]/gu, UNKNOWN)
  );
}

/** Some typesetters draw a pair of brackets after what it holds. */
function withBracketsInPlace(glyphs: readonly Glyph[]): Glyph[] {
  const placed: Glyph[] = [];
  for (const glyph of glyphs) {
    let at = placed.length;
    if (OPENING_BRACKETS.has(glyph.text) && glyph.angle === 0 && isMathsGlyph(glyph) && !isStretched(glyph)) {
      const isHeld = ({ x, y }: Glyph): boolean => x > glyph.x && Math.abs(y - glyph.y) < glyph.size / 2;
      while (at > 0 && isHeld(placed[at - 1])) at--;
      // A denominator or a second script goes back too, but it starts under what was drawn, not in a gap before it.
      if (at < placed.length && placed[at].x < glyph.x + IN_ADVANCES.held * glyph.advance) at = placed.length;
    }
    if (at < placed.length) placed.splice(at, 0, glyph);
    else placed.push(glyph);
  }
  return placed;
}

/** Keeps the soft hyphens that break words. One with no width is not drawn, and some fonts call every hyphen soft. */
function resolveSoftHyphens(glyphs: Glyph[]): Glyph[] {
  if (!glyphs.some(({ text }) => text === SOFT_HYPHEN)) return glyphs;
  const drawn = glyphs.filter(({ text, advance, size }) => text !== SOFT_HYPHEN || advance > MIN_ADVANCE * size);
  const inked = drawn.filter((glyph) => !isSpace(glyph));
  const isMisnamed = inked.some(
    ({ text, y, size }, at) => text === SOFT_HYPHEN && Math.abs((inked.at(at + 1)?.y ?? Infinity) - y) < size / 2,
  );
  return isMisnamed ? drawn.map((glyph) => ({ ...glyph, text: glyph.text.replace(SOFT_HYPHEN, '-') })) : drawn;
}

/** Puts a large bracket or operator on the baseline of the row that it is centred on. */
function centre(glyph: Glyph, ink: Ink): Glyph {
  if (glyph.angle !== 0 || COMBINING.has(glyph.text)) return glyph;
  const box = glyphBox(glyph);
  const near = ink.marks.filter((mark) => overlapX(mark.box, box) > Math.min(widthOf(box), widthOf(mark.box)) / 2);
  const reaching = near.filter(
    ({ box }) => box[1] < glyph.y + HANGING.bottom * glyph.size && box[3] > glyph.y + HANGING.top * glyph.size,
  );
  const mark = minBy(reaching, ({ box }) => box[1] - box[3]);
  return mark ? { ...glyph, y: centreY(mark.box) + MATHS_AXIS * glyph.size } : glyph;
}

/** Shadows and home-made bold draw a word twice. */
function dropOverprints(glyphs: readonly Glyph[]): Glyph[] {
  const seen = new Map<number, Glyph[]>();
  return glyphs.filter((glyph) => {
    const cell = Math.round(glyph.x / CELL.side) * CELL.rows + Math.round(glyph.y / CELL.side);
    // A number is a much quicker key than a string, and a clash only costs a comparison.
    const key = (cell << 7) | (glyph.text.charCodeAt(0) & 0x7f);
    const alike = seen.get(key);
    if (alike && hasCopyIn(alike, glyph)) return false;
    if (alike) alike.push(glyph);
    else seen.set(key, [glyph]);
    return true;
  });
}

function hasCopyIn(others: readonly Glyph[], { x, y, text, advance, size }: Glyph): boolean {
  const reach = Math.min(IN_ADVANCES.overprint * advance, OVERPRINT_OFFSET * size);
  for (let at = 0; at < others.length; at++) {
    const other = others[at];
    if (Math.abs(other.x - x) < reach && other.text === text && Math.hypot(other.x - x, other.y - y) < reach)
      return true;
  }
  return false;
}

function isRingAround(ring: Glyph | undefined, { x, advance }: Glyph): boolean {
  return ring?.text === '©' && x > ring.x && x + advance < ring.x + ring.advance;
}

/** TeX builds some characters of two glyphs. This joins each such pair, in place, into one of the two. */
function joinAccents(glyphs: Glyph[]): Glyph[] {
  return glyphs.filter((glyph, at) => {
    if (isAscii(glyph.text) && glyph.text !== 'c' && !COMBINING.has(glyph.text)) return true;
    const before = at > 0 ? glyphs[at - 1] : undefined;
    const after = glyphs.at(at + 1);
    // TeX draws ↦ as a stub with no width and an arrow, and © as a c with a ring around it.
    if (glyph.text === '→' && before?.text === '↦') return !(before.advance = glyph.advance);
    if (glyph.text === 'c' && (isRingAround(before, glyph) || isRingAround(after, glyph))) return false;
    const mark = /^\p{M}+$/u.test(glyph.text) ? glyph.text : COMBINING.get(glyph.text);
    const base = mark && baseOf(glyph, before, after);
    if (!base || isSpace(base)) return true;
    base.text = (base.text.replace('ı', 'i') + mark).normalize('NFC');
    return false;
  });
}

/** Returns the neighbour that an accent belongs to. A negating stroke and a vector's arrow are drawn before their base. */
function baseOf(accent: Glyph, before?: Glyph, after?: Glyph): Glyph | undefined {
  const middle = accent.x + accent.advance / 2;
  const isUnder = (other?: Glyph): boolean =>
    other !== undefined &&
    !isSpace(other) &&
    middle > other.x &&
    middle < other.x + IN_ADVANCES.accent * other.advance &&
    Math.abs(other.y - accent.y) < accent.size;
  if (/[\u0338\u20D7]/.test(accent.text)) return after;
  if (COMBINING.has(accent.text)) return [after, before].find(isUnder);
  return accent.advance <= MIN_ADVANCE * accent.size || isUnder(before) ? before : undefined;
}
