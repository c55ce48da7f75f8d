// TeX's first fonts have no underscore, so it draws a short rule on the baseline, which no text layer holds.
import { once } from 'es-toolkit';
import { glyphBox, type Glyph } from '../../core/drawing';
import { centreX, grow, heightOf, widthOf, type Box } from '../../core/geometry';
import { hasLetterOrDigit } from '../../text/text';
import { isWithin } from '../limits';
import { indexByExtent } from '../rowIndex';

// All are in font sizes. The rule is 0.3 em wide, after a gap of 0.06 em, and an em of bold or small type is more than its size.
const WIDTH = { least: 0.24, most: 0.42 };
const GAP = { least: -0.02, most: 0.14 };
const MAX_THICKNESS = 0.1;
const MAX_OFF_BASELINE = 0.09;
// More rules in a row than this are a dashed line.
const MAX_RUN = 3;

/** Puts an underscore in place of each such rule that touches a letter or a digit, or another such rule. */
export function withDrawnUnderscores(glyphs: readonly Glyph[], strokes: readonly Box[]): readonly Glyph[] {
  const largest = glyphs.reduce((most, { size }) => Math.max(most, size), 0);
  const left = new Set(strokes.filter((box) => widthOf(box) < WIDTH.most * largest && widthOf(box) > heightOf(box)));
  if (left.size === 0) return glyphs;
  const rulesAt = indexByExtent([...left], (box) => grow(box, MAX_OFF_BASELINE * largest));
  const glyphsAt = once(() => indexByExtent(glyphs, (glyph) => grow(glyphBox(glyph), glyph.size)));

  // The bar of a fraction in a subscript has the same size and place.
  const isBare = (rule: Box, size: number): boolean =>
    !glyphsAt()(rule[3]).some(
      ({ text, x, y, advance }) =>
        x < centreX(rule) && centreX(rule) < x + advance && Math.abs(y - rule[3]) < size / 2 && text.trim() !== '',
    );

  const beside = (glyph: Glyph, side: 'before' | 'after'): Glyph[] => {
    const { x, y, advance, size } = glyph;
    const rule = rulesAt(y).find(
      (box) =>
        left.has(box) &&
        isWithin(side === 'after' ? box[0] - x - advance : x - box[2], GAP, size) &&
        isWithin(widthOf(box), WIDTH, size) &&
        heightOf(box) < MAX_THICKNESS * size &&
        Math.abs(box[3] - y) < MAX_OFF_BASELINE * size &&
        isBare(box, size),
    );
    if (!rule) return [];
    left.delete(rule);
    const underscore = { ...glyph, text: '_', x: rule[0], advance: widthOf(rule), outline: undefined };
    return side === 'after' ? [underscore, ...beside(underscore, side)] : [...beside(underscore, side), underscore];
  };
  const runBeside: typeof beside = (glyph, side) => {
    const run = beside(glyph, side);
    return run.length > MAX_RUN ? [] : run;
  };
  return glyphs.flatMap((glyph) =>
    glyph.angle === 0 && rulesAt(glyph.y).length > 0 && hasLetterOrDigit(glyph.text)
      ? [...runBeside(glyph, 'before'), glyph, ...runBeside(glyph, 'after')]
      : glyph,
  );
}
