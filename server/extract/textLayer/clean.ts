import { minBy, memoizeWeakly } from '../../util/collections';
import { glyphBox, type Font, type Glyph } from '../../core/drawing';
import { centreY, overlapX, widthOf } from '../../core/geometry';
import { SOFT_HYPHEN } from '../../text/lineBreaks';
import type { Ink } from '../ink/ink';
import { AXIS } from '../maths/rebuild';
import { isMathsGlyph, isStretched, mendSymbol } from '../maths/symbols';
import { markCutOff } from './cutOff';

/** Stands for a glyph whose meaning the file does not give. */
export const UNKNOWN = '\uFFFD';

const COMBINING = new Map(
  [...'´`ˆ^˜~¯¨˙ˇ˘˚˝¸˛'].map((accent, index) => [
    accent,
    '\u0301\u0300\u0302\u0302\u0303\u0303\u0304\u0308\u0307\u030C\u0306\u030A\u030B\u0327\u0328'[index],
  ]),
);
const isDingbats = memoizeWeakly(({ name }: Font) => /wingding|webding|dingbat|awesome/i.test(name));

export const isSpace = ({ text }: Glyph): boolean => text === ' ';

/** The visible glyphs, each once, with accents on their letters. */
export function cleanGlyphs(glyphs: readonly Glyph[], ink: Ink): Glyph[] {
  const visible = markCutOff(glyphs).filter(({ hidden, size }) => !hidden && size > 0 && Number.isFinite(size));
  const spelt = withBracketsInPlace(visible.map((glyph) => ({ ...glyph, text: spell(glyph) })))
    .map((copy, order) => Object.assign(copy, { order }))
    .map((glyph) => (isStretched(glyph) ? centre(glyph, ink) : glyph));
  return joinAccents(settleSoftHyphens(dropOverprints(spelt)));
}

function spell(glyph: Glyph): string {
  if (/^[ -~]$/.test(glyph.text) && !isMathsGlyph(glyph) && !isDingbats(glyph.font)) return glyph.text;
  if (glyph.text.length === 1 && isStretched(glyph)) return mendSymbol(glyph).replace(/\p{Co}/u, '');
  if (/^\s+$/.test(glyph.text)) return ' ';
  // Symbol fonts keep their bullets at private codes, or at those of letters.
  if (/^[\uF0B7\uF0A7\uF0D8\uF076]$/.test(glyph.text) || (isDingbats(glyph.font) && !/\p{So}/u.test(glyph.text)))
    return '•';
  return (
    (mendSymbol(glyph) || UNKNOWN)
      .replace(/[\uFB00-\uFB06\u2F00-\u2FD5\uFB50-\uFDCF\uFE70-\uFEFC]/g, (form) => form.normalize('NFKC'))
      // Adobe's private codes for old-style digits and small capitals.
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
    if (/^[([{⟨]$/.test(glyph.text) && glyph.angle === 0 && isMathsGlyph(glyph) && !isStretched(glyph)) {
      const isHeld = ({ x, y }: Glyph): boolean => x > glyph.x && Math.abs(y - glyph.y) < glyph.size / 2;
      while (at > 0 && isHeld(placed[at - 1])) at--;
      // A denominator or a second script goes back too, but it starts under what was drawn, not in a gap before it.
      if (at < placed.length && placed[at].x < glyph.x + 0.7 * glyph.advance) at = placed.length;
    }
    placed.splice(at, 0, glyph);
  }
  return placed;
}

/** Keeps those that break words. One with no width is not drawn, and some fonts call every hyphen soft. */
function settleSoftHyphens(glyphs: readonly Glyph[]): Glyph[] {
  const drawn = glyphs.filter(({ text, advance, size }) => text !== SOFT_HYPHEN || advance > 0.1 * size);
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
    ({ box }) => box[1] < glyph.y + 0.25 * glyph.size && box[3] > glyph.y + 0.1 * glyph.size,
  );
  const mark = minBy(reaching, ({ box }) => box[1] - box[3]);
  return mark ? { ...glyph, y: centreY(mark.box) + AXIS * glyph.size } : glyph;
}

/** Shadows and home-made bold draw a word twice. */
function dropOverprints(glyphs: readonly Glyph[]): Glyph[] {
  const CELL = 128;
  const seen = new Map<number, Glyph[]>();
  return glyphs.filter((glyph) => {
    const key =
      (Math.round(glyph.x / CELL) * 512 + Math.round(glyph.y / CELL)) * 128 + (glyph.text.charCodeAt(0) & 127);
    const alike = seen.get(key) ?? [];
    const isCopy = ({ x, y, text }: Glyph): boolean =>
      text === glyph.text && Math.hypot(x - glyph.x, y - glyph.y) < Math.min(0.4 * glyph.advance, 0.15 * glyph.size);
    if (alike.some(isCopy)) return false;
    alike.push(glyph);
    seen.set(key, alike);
    return true;
  });
}

function isRingAround(ring: Glyph | undefined, { x, advance }: Glyph): boolean {
  return ring?.text === '©' && x > ring.x && x + advance < ring.x + ring.advance;
}

/** TeX draws an accent as a glyph of its own, over the next one. */
function joinAccents(glyphs: Glyph[]): Glyph[] {
  return glyphs.filter((glyph, index) => {
    // TeX draws ↦ as a stub with no width, and an arrow.
    if (glyph.text === '→' && glyphs[index - 1]?.text === '↦') return !(glyphs[index - 1].advance = glyph.advance);
    // And © as a c with a ring around it.
    if (glyph.text === 'c' && [index - 1, index + 1].some((at) => isRingAround(glyphs[at], glyph))) return false;
    const isCombining = /^\p{M}+$/u.test(glyph.text);
    const mark = isCombining ? glyph.text : COMBINING.get(glyph.text);
    if (!mark) return true;
    const middle = glyph.x + glyph.advance / 2;
    const isUnder = (other?: Glyph): boolean =>
      other !== undefined &&
      !isSpace(other) &&
      middle > other.x &&
      middle < other.x + 1.1 * other.advance &&
      Math.abs(other.y - glyph.y) < glyph.size;
    const [before, after] = [glyphs[index - 1], glyphs[index + 1]];
    const precedes = /[\u0338\u20D7]/.test(mark);
    const base = precedes ? after : isCombining ? before : [after, before].find(isUnder);
    if (!base || isSpace(base) || (isCombining && !precedes && glyph.advance > 0.1 * glyph.size && !isUnder(base)))
      return true;
    base.text = (base.text.replace('ı', 'i') + mark).normalize('NFC');
    return false;
  });
}
