// Finds text that runs on unseen beyond an edge, as a long entry does in a spreadsheet's cell.
import type { Glyph } from '../../core/drawing';
import { isInked } from '../words';

// In font sizes: the widest gap between two letters of a word, and between two words.
const KERNING = 0.15;
const SPACE = 0.7;

const placeOf = ({ text, x, y }: Glyph): string => `${text} ${Math.round(x)} ${Math.round(y)}`;

/** Marks the last letter that shows of such text. That letter then ends at its middle, so that it does not reach the next cell's text. */
export function markCutOff(glyphs: readonly Glyph[]): readonly Glyph[] {
  if (!glyphs.some(({ hidden, cutOff }) => hidden || cutOff)) return glyphs;
  const inked = glyphs.filter(isInked);
  // Some files draw a line several times, each time through another clip.
  const shown = new Set(inked.filter(({ hidden }) => !hidden).map(placeOf));
  const cut = new Set(
    inked.filter((glyph, at) => {
      const next = inked.at(at + 1);
      const gap = next && (Math.hypot(next.x - glyph.x, next.y - glyph.y) - glyph.advance) / glyph.size;
      if (glyph.hidden || !next?.hidden || gap === undefined || gap > SPACE || gap < -KERNING)
        return !glyph.hidden && glyph.cutOff;
      // A patch that starts between two words, or after a sign, is a correction inside a sentence.
      const isInWord = gap < KERNING && /^[\p{L}\p{N}]+$/u.test(glyph.text + next.text);
      return !shown.has(placeOf(next)) && (!next.covered || isInWord);
    }),
  );
  return glyphs.map((glyph) => {
    if (cut.has(glyph)) return { ...glyph, advance: glyph.advance / 2, cutOff: true };
    return glyph.cutOff ? { ...glyph, cutOff: false } : glyph;
  });
}
