// Chooses the text that the analysis can read without its ink.
import type { Font, Glyph } from '../core/drawing';
import { MIN_DRAWN_SIZE } from '../core/lines';
import { groupBy } from '../util/collections';
import { isMathsGlyph } from '../extract/maths/symbols';
import { showsAtMost, spelling } from '../extract/words';
import { isDingbatFont } from '../extract/textLayer/clean';
import { MAX_SIGNS } from '../extract/textLayer/signFonts';

const PROSE = /^[\p{L}\p{N}\p{P}\p{Sc}+=<> ]+$/u;
// These are typed to make blanks and rules, which are found as ink.
const TYPED_LINE = /_|\p{Pd}{2}/u;

/** Signs, maths and the fonts that may hold either are told by their ink, so only runs of prose are chosen. */
export function readableWithoutPixels(glyphs: readonly Glyph[]): (run: readonly Glyph[]) => boolean {
  const ofText = new Set<Font>();
  for (const [font, ofFont] of groupBy(glyphs, (glyph) => glyph.font))
    if (!isDingbatFont(font) && !isMathsGlyph(ofFont[0]) && !showsAtMost(ofFont, MAX_SIGNS)) ofText.add(font);
  return (run) => {
    const [{ font, size }] = run;
    if (!ofText.has(font) || size < MIN_DRAWN_SIZE || run.some((glyph) => glyph.text === '')) return false;
    const text = spelling(run);
    return PROSE.test(text) && !TYPED_LINE.test(text);
  };
}
