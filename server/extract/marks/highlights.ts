// Finds and erases colour behind a few words. Left in the raster, its edges would pass for the rules of a table.
import { runsOf, shareOf } from '../../util/collections';
import { glyphBox, mayTouch, type Glyph } from '../../core/drawing';
import { boxAround, grow, heightOf, holdsCentreOf, intersection, union, widthOf, type Box } from '../../core/geometry';
import { MIN_DRAWN_SIZE, wordsOf, type Line, type Word } from '../../core/lines';
import { rowsOf } from '../../core/rows';
import { pixelRange } from '../../image/mask';
import { CHANNELS, greyAt, WHITE, type Raster } from '../../image/raster';
import type { DeskewedPage } from '../deskew';
import { MIN_NOISE, type Background } from '../ink/background';
import { indexByMiddle } from '../rowIndex';
import { isInked } from '../words';
import { backdropOf, insideOf, MIN_TINT } from './shapes';

// In font sizes: the height of a highlight on one line, the room at its ends, and the widest gap in its text.
const HEIGHT = { least: 0.6, most: 2 };
const MAX_PADDING = 0.6;
const MAX_GAP = 1.1;
// Shares of a highlight: what its letters take, and what is plain paint. A blurred word has none of that.
const MIN_INK_SHARE = 0.04;
const MIN_EVEN_SHARE = 0.35;
// On a scan, a patch that is less than this many times as wide as it is high may be one letter.
const MIN_SHAPE = 2;
// In font sizes. Lines of a passage are at least this long, and cells of a shaded column are not.
const MIN_MEASURE = 15;
// Pixels by which a box may fall short of its paint.
const MARGIN = 3;
// On 0..255. The ink of a highlighter pen is lighter than this.
const MIN_PEN_GREY = 120;

export interface Highlight {
  box: Box;
  grey: number;
  /** Whether its letters are lighter than it is. */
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
  const high = boxes.filter((box) => heightOf(box) >= HEIGHT.least * bodySize);
  if (high.length === 0) return [];
  const wordsAt = indexByMiddle(wordsOf(lines), ({ box }) => box);
  const around = union(high);
  const shown = page.drawing.glyphs.filter((glyph) => mayTouch(around, glyph) && !glyph.hidden && isInked(glyph));
  const glyphsAt = indexByMiddle(shown, glyphBox);
  return high.flatMap((box) => {
    const glyphs = glyphsAt(box).filter((glyph) => holdsCentreOf(box, glyphBox(glyph)));
    // A small highlight and its letters are one mark, so they may be no word yet, and a scan has no glyphs to tell.
    if (glyphs.length === 0 && (!isScan || widthOf(box) < MIN_SHAPE * heightOf(box))) return [];
    const size = glyphs.length > 0 ? Math.max(...glyphs.map((glyph) => glyph.size)) : bodySize;
    if (size < MIN_DRAWN_SIZE || heightOf(box) < HEIGHT.least * size) return [];
    if (heightOf(box) > HEIGHT.most * size && !coversPassage(box, wordsAt(box), size)) return [];
    return highlightIn(box, glyphs, size, page) ?? [];
  });
}

/** Whether the box holds several long lines, each of which fills its width. */
function coversPassage(box: Box, words: readonly Word[], size: number): boolean {
  const rows = rowsOf(words.filter((word) => holdsCentreOf(box, word.box)));
  return (
    widthOf(box) > MIN_MEASURE * size &&
    heightOf(box) < HEIGHT.most * size * rows.length &&
    rows.every((row) => widthOf(boxAround(row)) > widthOf(box) - 2 * MAX_GAP * size)
  );
}

/** Checks that the box is plain paint that ends at its sides, with letters all along it. */
function highlightIn(box: Box, glyphs: readonly Glyph[], size: number, page: DeskewedPage): Highlight | undefined {
  const inside = insideOf(box, size);
  const { grey, tolerance, oddShare, evenShare } = backdropOf(page, inside);
  if (oddShare < MIN_INK_SHARE || evenShare < MIN_EVEN_SHARE || page.ink.background.paper - grey < MIN_TINT)
    return undefined;
  // The strokes of large letters are dark boxes too, so a dark highlight needs text that is known to be of another colour.
  const standsOut = (glyph: Glyph): boolean => Math.abs((glyph.grey ?? 0) - grey) > tolerance;
  if (glyphs.length > 0 ? !glyphs.every(standsOut) : grey < MIN_PEN_GREY) return undefined;

  const rows = pixelRange(inside[1], inside[3]);
  const offsetsAt = (x: number): number[] => rows.map((y) => greyAt(page.raster, x, y) - grey);
  const isPainted = (x: number): boolean => shareOf(offsetsAt(x), (offset) => Math.abs(offset) < MIN_TINT) > 0.5;
  if (isPainted(box[0] - 2 * MARGIN) || isPainted(box[2] + 2 * MARGIN)) return undefined;
  const inkAt = (x: number): number[] => offsetsAt(x).filter((offset) => Math.abs(offset) > tolerance);
  const columns = pixelRange(inside[0], inside[2]).map(inkAt);
  const isInverse = shareOf(columns.flat(), (offset) => offset > 0) > 0.5;
  if (hasWideGap(columns, inside[0] - box[0], size) || (isInverse && glyphs.length === 0)) return undefined;
  return { box, grey, isInverse };
}

/** `columns` list the ink in each column of pixels, without `padding` columns at each end. */
function hasWideGap(columns: readonly number[][], padding: number, size: number): boolean {
  const runs = runsOf(columns, ([first], next) => (first.length === 0) === (next.length === 0));
  const maxWidthAt = (at: number): number =>
    at === 0 || at === runs.length - 1 ? MAX_PADDING * size - padding : MAX_GAP * size;
  return runs.some((run, at) => run[0].length === 0 && run.length > maxWidthAt(at));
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
  for (const y of pixelRange(top, bottom)) {
    for (const x of pixelRange(left, right)) {
      const value = greyAt(source, x, y);
      const isInside = holdsCentreOf(inner, [x, y, x + 1, y + 1]);
      let cleared = (value * paper) / grey;
      if (isInverse) cleared = isInside ? paper * Math.min(1, (WHITE - value) / (WHITE - grey)) : paper;
      // The grain of a scan is kept, since the OCR engine misses spaces at the edge of a smooth patch.
      else if (value > grey)
        cleared = Math.max(value, paper + Math.min(value - grey, isInside ? noise - MIN_NOISE : 0));
      const at = CHANNELS * (y * raster.width + x);
      raster.pixels.fill(Math.min(WHITE, cleared), at, at + CHANNELS);
    }
  }
}
