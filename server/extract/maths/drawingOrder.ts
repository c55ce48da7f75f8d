// Word's equation editors draw a formula font by font, and often from the right, so the file's order says nothing of it.
import { glyphBox, type Glyph } from '../../core/drawing';
import { centreX, centreY, widthOf, type Box } from '../../core/geometry';
import { minBy } from '../../util/collections';

// A formula is out of order if the pen goes back this often to a glyph on the same baseline.
const MIN_STEPS_BACK = { oneRow: 1, several: 2 };
// In font sizes.
const SAME_BASELINE = 0.05;
const ONE_ROW = 0.6;

export function isOutOfOrder(glyphs: readonly Glyph[]): boolean {
  const goesBack = (glyph: Glyph, last: Glyph): boolean =>
    Math.abs(glyph.y - last.y) < SAME_BASELINE * glyph.size && glyph.x + glyph.advance / 2 < last.x;
  const isOneRow = glyphs.every(({ y }) => Math.abs(y - glyphs[0].y) < ONE_ROW * glyphs[0].size);
  const steps = glyphs.filter((glyph, at) => at > 0 && goesBack(glyph, glyphs[at - 1])).length;
  return steps >= MIN_STEPS_BACK[isOneRow ? 'oneRow' : 'several'];
}

/** Sorts glyphs from the left, with all of a numerator before its denominator. `bars` are those of the formula. */
export function inWrittenOrder(glyphs: readonly Glyph[], bars: readonly Box[]): Glyph[] {
  const keyOf = (glyph: Glyph): number[] => {
    const x = centreX(glyphBox(glyph));
    const bar = minBy(
      bars.filter(([left, , right]) => left < x && x < right),
      (one) => -widthOf(one),
    );
    return bar ? [centreX(bar), Number(glyph.y > centreY(bar)), x] : [x, 0, x];
  };
  return glyphs
    .map((glyph) => ({ glyph, key: keyOf(glyph) }))
    .sort(({ key: a }, { key: b }) => a[0] - b[0] || a[1] - b[1] || a[2] - b[2])
    .map(({ glyph }) => glyph);
}
