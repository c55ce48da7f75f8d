// Chooses the text that the analysis can read without its ink.
import { boxOfGlyphs, glyphBox, type Font, type Glyph } from '../core/drawing';
import { holdsCentreOf, intersects } from '../core/geometry';
import { MIN_DRAWN_SIZE } from '../core/lines';
import { indexByOverlap } from '../core/rowIndex';
import { isMathsGlyph } from '../extract/maths/symbols';
import { isDingbatFont, isSpace } from '../extract/textLayer/clean';
import { measuresOf } from '../extract/textLayer/outlines';
import { MAX_SIGNS } from '../extract/textLayer/signFonts';
import { showsAtMost, spelling } from '../extract/words';
import { groupBy, median, partition, sum } from '../util/collections';

const PROSE = /^[\p{L}\p{N}\p{P}\p{Sc}+=<> ]+$/u;
// These are typed to make blanks and rules, which are found as ink.
const TYPED_LINE = /_|\p{Pd}{2}/u;
// In sizes of the page's usual type. The strokes of larger letters could hide other text.
const MAX_SIZE = 3;
// In font sizes, and in their squares: the least mean advance of text that is not squeezed away, and the least area of a full stop.
const MIN_ADVANCE = 0.1;
const MIN_AREA = 0.001;

type Run = readonly Glyph[];

/**
 * Signs, maths and the fonts that may hold either are told by their ink, so only runs of prose are chosen.
 * A run that lies over a sign may be its tick, and one that lies under a sign may be hidden by it.
 */
export function readableWithoutPixels(runs: readonly Run[]): Set<Run> {
  const ofText = new Set<Font>();
  for (const [font, ofFont] of groupBy(runs, ([first]) => first.font)) {
    const glyphs = ofFont.flat();
    if (!isDingbatFont(font) && !isMathsGlyph(glyphs[0]) && !showsAtMost(glyphs, MAX_SIGNS)) ofText.add(font);
  }
  const largest = MAX_SIZE * median(runs.map(([{ size }]) => size));
  const [prose, others] = partition(runs, (run) => ofText.has(run[0].font) && run[0].size <= largest && isProse(run));
  const signs = others.flat().filter((glyph) => !glyph.hidden && !isSpace(glyph));
  const signsNear = indexByOverlap(signs.map((sign) => ({ box: glyphBox(sign) })));
  const meetsSign = (run: Run): boolean => {
    const around = boxOfGlyphs(run);
    return signsNear(around).some(
      ({ box }) =>
        intersects(box, around) && run.some((glyph) => !isSpace(glyph) && holdsCentreOf(box, glyphBox(glyph))),
    );
  };
  return new Set(prose.filter((run) => run.every(isDrawnAsNamed) && !meetsSign(run)));
}

function isProse(run: Run): boolean {
  const [{ size }] = run;
  if (size < MIN_DRAWN_SIZE || sum(run, ({ advance }) => advance) < MIN_ADVANCE * size * run.length) return false;
  const text = spelling(run);
  return PROSE.test(text) && !TYPED_LINE.test(text);
}

/** Whether a space is blank, or any other glyph has both a name and a shape. A font that the file lacks has no outlines to tell. */
function isDrawnAsNamed(glyph: Glyph): boolean {
  const hasShape = glyph.outline !== undefined && measuresOf(glyph.outline).area > MIN_AREA;
  return glyph.font.embedded && glyph.text !== '' && isSpace(glyph) !== hasShape;
}
