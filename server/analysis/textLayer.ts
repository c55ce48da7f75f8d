import type { Font, Glyph } from '../core/drawing';
import { heightOf, widthOf, type Box } from '../core/geometry';
import { isUnread, wordsOf, type Line } from '../core/lines';
import { withCheckboxSigns } from '../extract/checkboxes/typed';
import type { DeskewedPage } from '../extract/deskew';
import { withoutGlyphsUnderFields } from '../extract/forms/fields';
import type { Ink } from '../extract/ink/ink';
import { inkLines, unexplainedMarks } from '../extract/ink/inkLines';
import { markStruck } from '../extract/marks/strikes';
import { confirmFonts, rereadUntrusted } from '../extract/ocr/crossChecks';
import type { OcrContext } from '../extract/ocr/readLines';
import { cleanGlyphs } from '../extract/textLayer/clean';
import { withDrawnUnderscores } from '../extract/textLayer/drawnUnderscores';
import { textLayerLines } from '../extract/textLayer/lines';
import { inLogicalOrder } from '../extract/textLayer/logicalOrder';
import { markMisnamed } from '../extract/textLayer/misnamed';
import { judgeFonts, type FontTrust } from '../extract/textLayer/trust';

// Fewer glyphs of a doubtful font than this are not worth loading the OCR engine for.
const MIN_DOUBTFUL_GLYPHS = 20;
// A fraction's bar is at most this thick, in pixels or as a share of the page's side, and this many times as wide.
const BAR = { maxPixels: 2, maxShare: 1 / 500, minAspect: 2.5 };
const NOT_LATIN = /[^\0-\u024F\p{sc=Common}]/u;

/** Loads the OCR engine on its first call. It gives nothing where there is none. */
export type OcrOn = (page: Pick<DeskewedPage, 'raster' | 'ink'>) => Promise<OcrContext | undefined>;

/** A page's pixels, with the writing on them. */
export interface PageWriting {
  page: DeskewedPage;
  /** The lines of the text layer. */
  lines: Line[];
  /** The lines of ink that the text layer does not account for. */
  unread: Line[];
}

/** Reads a PDF's own text. OCR reads the fonts whose glyphs don't match their ink. */
export async function readTextLayer(page: DeskewedPage, ocrOn: OcrOn): Promise<PageWriting> {
  const { ink, drawing } = page;
  const shown = withCheckboxSigns(withoutGlyphsUnderFields(drawing.glyphs, drawing.fields), ink);
  const glyphs = markStruck(cleanGlyphs(shown, ink), drawing.strokes ?? [], ink);
  markMisnamed(glyphs);
  const trust = judgeFonts(glyphs, ink);
  const written = withDrawnUnderscores(glyphs, drawing.strokes ?? []);
  const bars = barsOf(ink);
  const linesBy = (fonts: ReadonlyMap<Font, FontTrust>): Line[] =>
    textLayerLines(written, { ink, links: drawing.links, trust: fonts, bars });
  const isDoubtful = ({ font, text }: Glyph): boolean =>
    trust.get(font) === 'differs' || (trust.get(font) === 'unknown' && NOT_LATIN.test(text));

  const areAllTrusted = [...trust.values()].every((verdict) => verdict === 'agrees');
  const confirming = !areAllTrusted && glyphs.filter(isDoubtful).length >= MIN_DOUBTFUL_GLYPHS && (await ocrOn(page));
  if (confirming) await confirmFonts(linesBy(new Map()), trust, confirming);
  const judged = linesBy(trust);
  const rereading = wordsOf(judged).some(isUnread) && (await ocrOn(page));
  const lines = inLogicalOrder(rereading ? await rereadUntrusted(judged, rereading) : judged, ink.rules.down);
  // The page's analysis keeps its glyphs and is sent to another process, which has no use for outlines.
  for (const { glyphs: ofWord = [] } of wordsOf(lines))
    for (const glyph of ofWord) glyph.outline = glyph.drawnAs = undefined;
  return { page, lines, unread: inkLines(unexplainedMarks(ink.marks, lines), ink) };
}

/** The flat strokes, which may be the bars of fractions. */
export function barsOf({ rules, marks, side }: Ink): Box[] {
  const isFlat = (box: Box): boolean =>
    heightOf(box) <= Math.max(BAR.maxPixels, BAR.maxShare * side) && widthOf(box) >= BAR.minAspect * heightOf(box);
  return [...rules.across, ...marks.map(({ box }) => box).filter(isFlat)];
}
