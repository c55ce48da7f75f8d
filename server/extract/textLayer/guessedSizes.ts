import type { Glyph } from '../../core/drawing';
import { groupBy, median } from '../../util/collections';

// Two uses of a character whose advances differ by less than this share are at one size.
const SAME_ADVANCE = 0.02;

/**
 * A Type 3 font's size is guessed for each string from the widths of its letters, so "mm" seems larger than "it", which then
 * passes for a subscript. Where each character has one width on the page, this gives the font one size, in place.
 */
export function evenOutSizes(glyphs: readonly Glyph[]): void {
  const guessed = glyphs.filter(({ isSizeGuessed }) => isSizeGuessed);
  for (const ofFont of groupBy(guessed, ({ font }) => font).values()) {
    const hasOneScale = [...groupBy(ofFont, ({ text }) => text)].every(
      ([text, uses]) =>
        !/^\w$/.test(text) ||
        uses.every(({ advance }) => Math.abs(advance - uses[0].advance) <= SAME_ADVANCE * advance),
    );
    const size = median(ofFont.map((glyph) => glyph.size));
    if (hasOneScale) for (const glyph of ofFont) glyph.size = size;
  }
}
