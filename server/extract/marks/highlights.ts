// Colour behind a few words. Left in the raster, its edges would pass for the rules of a table.
import { runsOf, shareOf } from '../../util/collections';
import { glyphBox, type Glyph } from '../../core/drawing';
import { boxAround, grow, heightOf, holdsCentreOf, intersection, widthOf, type Box } from '../../core/geometry';
import { MIN_DRAWN_SIZE, wordsOf, type Line } from '../../core/lines';
import { rowsOf } from '../../core/rows';
import { CHANNELS, greyAt, WHITE, type Raster } from '../../image/raster';
import type { DeskewedPage } from '../deskew';
import { MIN_NOISE, type Background } from '../ink/background';
import { byHeight } from './byHeight';
import { backdropOf, insideOf, MIN_TINT, range } from './shapes';

// In font sizes: the height of a highlight on one line, the room at its ends, and the widest gap in its text.
const HEIGHT = { least: 0.6, most: 2 };
const MAX_PADDING = 0.6;
const MAX_GAP = 1.1;
// Shares of a highlight: what its letters take, and what is plain paint. A blurred word has none of that.
const MIN_INK_SHARE = 0.04;
const MIN_EVEN_SHARE = 0.35;
// Widths in heights. On a scan, a squarer patch may be one letter.
const MIN_SHAPE = 2;
// Font sizes. Lines of a passage are at least this long, and cells of a shaded column are not.
const MIN_MEASURE = 15;
// Pixels by which a box may fall short of its paint.
const MARGIN = 3;
// On 0..255. The ink of a highlighter pen is lighter than this.
const MIN_PEN_GREY = 120;

export interface Highlight {
  box: Box;
  grey: number;
  /** Its letters are lighter than it is. */
  isInverse: boolean;
}

/** A highlight fits its text closely, where a shaded cell or a panel has room to spare. `bodySize` is in pixels. */
export function findHighlights(
  page: DeskewedPage,
  lines: readonly Line[],
  boxes: readonly Box[],
  bodySize: number,
  isScan: boolean,
): Highlight[] {
  const wordsAt = byHeight(wordsOf(lines), ({ box }) => box);
  const shown = page.drawing.glyphs.filter(({ hidden, text }) => !hidden && text.trim() !== '');
  const glyphsAt = byHeight(shown, glyphBox);
  return boxes.flatMap((box) => {
    if (heightOf(box) < HEIGHT.least * bodySize) return [];
    const glyphs = glyphsAt(box).filter((glyph) => holdsCentreOf(box, glyphBox(glyph)));
    // A small highlight and its letters are one mark, so they may be no word yet, and a scan has no glyphs to tell.
    const size = glyphs.length > 0 ? Math.max(...glyphs.map((glyph) => glyph.size)) : isScan ? bodySize : Infinity;
    if (
      size < MIN_DRAWN_SIZE ||
      heightOf(box) < HEIGHT.least * size ||
      (glyphs.length === 0 && widthOf(box) < MIN_SHAPE * heightOf(box))
    )
      return [];
    const own = wordsAt(box).filter((word) => holdsCentreOf(box, word.box));
    const isPassage =
      widthOf(box) > MIN_MEASURE * size &&
      own.length > 0 &&
      heightOf(box) < HEIGHT.most * size * rowsOf(own).length &&
      rowsOf(own).every((row) => widthOf(boxAround(row)) > widthOf(box) - 2 * MAX_GAP * size);
    if (heightOf(box) > HEIGHT.most * size && !isPassage) return [];

    const inside = insideOf(box, size);
    const { grey, tolerance, oddShare, evenShare } = backdropOf(page, inside);
    if (oddShare < MIN_INK_SHARE || evenShare < MIN_EVEN_SHARE || page.ink.background.paper - grey < MIN_TINT)
      return [];
    // The strokes of large letters are dark boxes too, so a dark highlight needs text that is known to be of another colour.
    const standsOut = (glyph: Glyph): boolean => Math.abs((glyph.grey ?? 0) - grey) > tolerance;
    if (glyphs.length > 0 ? !glyphs.every(standsOut) : grey < MIN_PEN_GREY) return [];
    const rows = range(inside[1], inside[3]);
    const goesOn = (x: number): boolean =>
      shareOf(rows, (y) => Math.abs(greyAt(page.raster, x, y) - grey) < MIN_TINT) > 0.5;
    if (goesOn(box[0] - 2 * MARGIN) || goesOn(box[2] + 2 * MARGIN)) return [];
    const offsets = range(inside[0], inside[2]).map((x) =>
      rows.map((y) => greyAt(page.raster, x, y) - grey).filter((offset) => Math.abs(offset) > tolerance),
    );
    const gaps = runsOf(
      [...offsets.keys()].filter((x) => offsets[x].length === 0),
      (run, x) => x === run[run.length - 1] + 1,
    );
    const padding = inside[0] - box[0];
    const isTooWide = (gap: number[]): boolean =>
      gap[0] === 0 || gap.at(-1) === offsets.length - 1
        ? gap.length + padding > MAX_PADDING * size
        : gap.length > MAX_GAP * size;
    const isInverse = shareOf(offsets.flat(), (offset) => offset > 0) > 0.5;
    return gaps.some(isTooWide) || (isInverse && glyphs.length === 0) ? [] : { box, grey, isInverse };
  });
}

/** Leaves the highlight's letters dark on the grey of the paper. */
export function eraseHighlight(
  raster: Raster,
  source: Raster,
  { box, grey, isInverse }: Highlight,
  { paper, noise }: Background,
): void {
  const [left, top, right, bottom] = intersection(grow(box, MARGIN), [0, 0, raster.width, raster.height]);
  const inner = grow(box, -MARGIN / 2);
  for (const y of range(top, bottom)) {
    for (const x of range(left, right)) {
      const own = greyAt(source, x, y);
      const isInside = holdsCentreOf(inner, [x, y, x + 1, y + 1]);
      // The grain of a scan is kept, since the OCR engine misses spaces at the edge of a smooth patch.
      const cleared = isInverse
        ? paper * (isInside ? Math.min(1, (WHITE - own) / (WHITE - grey)) : 1)
        : own > grey
          ? Math.max(own, Math.min(own + paper - grey, paper + (isInside ? noise - MIN_NOISE : 0)))
          : (own * paper) / grey;
      const at = CHANNELS * (y * raster.width + x);
      raster.pixels.fill(Math.min(WHITE, cleared), at, at + CHANNELS);
    }
  }
}
