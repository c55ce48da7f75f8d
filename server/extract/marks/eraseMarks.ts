// Takes redactions and highlights off a page before it is read, so that no reader meets them, or any text under a redaction.
import { glyphBox, type Glyph } from '../../core/drawing';
import { grow, heightOf, holdsCentreOf, shareInside } from '../../core/geometry';
import { isLevel, MIN_DRAWN_SIZE, wordsOf, type Line } from '../../core/lines';
import { paintOut } from '../../image/inpaint';
import { inkOf, type DeskewedPage } from '../deskew';
import { usualSize } from '../words';
import { liesUnder } from './coveredText';
import { eraseHighlight, findHighlights } from './highlights';
import { findRedactions, type Redaction } from './redactions';
import { findShapes, tintOn } from './shapes';

// A share of the page's side: how far a box's paint may reach beyond what is found of it.
const MARGIN = 1 / 400;
// A picture that draws a mark has this share of its area within this many of the mark's heights of it.
const PICTURE = { share: 0.9, reach: 0.25 };

/** `found` is all the writing that is known so far, read or not. A page with no such boxes comes back as it is. */
export function eraseMarks(
  page: DeskewedPage,
  found: readonly Line[],
  isScan: boolean,
): { cleared: DeskewedPage; redactions: Redaction[] } {
  const lines = found.filter(isLevel);
  if (lines.length === 0) return { cleared: page, redactions: [] };
  const { ink, drawing } = page;
  const size = Math.max(MIN_DRAWN_SIZE, usualSize(wordsOf(lines)));
  const tinted = findShapes(page.raster, size, tintOn(ink.background));
  const redactions = findRedactions(page, lines, tinted, size);
  const boxes = redactions.map(({ box }) => box);
  const others = tinted.flat().filter((other) => !boxes.some((box) => shareInside(box, other) > 0.5));
  const highlights = findHighlights(page, lines, others, size, isScan);
  if (redactions.length + highlights.length === 0) return { cleared: page, redactions };

  const raster = { ...page.raster, pixels: page.raster.pixels.slice() };
  for (const highlight of highlights) eraseHighlight(raster, page.raster, highlight, ink.background);
  paintOut(raster, boxes, MARGIN * ink.side, 2 * ink.background.noise);
  const inverse = highlights.filter(({ isInverse }) => isInverse);
  const recoloured = (glyph: Glyph): Glyph =>
    inverse.some(({ box }) => holdsCentreOf(box, glyphBox(glyph))) ? { ...glyph, grey: 0 } : glyph;
  const glyphs = drawing.glyphs.filter((glyph) => !boxes.some((box) => liesUnder(box, glyph))).map(recoloured);
  const marks = [...redactions, ...highlights].map(({ box }) => grow(box, PICTURE.reach * heightOf(box)));
  const pictures = drawing.pictures.filter(
    (picture) => !marks.some((mark) => shareInside(mark, picture) > PICTURE.share),
  );
  return {
    cleared: { ...page, raster, drawing: { ...drawing, glyphs, pictures }, ink: inkOf(raster, drawing) },
    redactions,
  };
}
