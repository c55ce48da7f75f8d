// Extracts pages as the product does, in a third of the time: the text is not drawn, and so not checked against its ink.
import type { PDFDocumentProxy, PDFPageProxy } from 'pdfjs-dist';
import { primitivesOf } from '../../../server/analysis/analysePage';
import { barsOf } from '../../../server/analysis/textLayer';
import type { PagePrimitives } from '../../../server/core/analysis';
import type { Drawing, Glyph } from '../../../server/core/drawing';
import { IDENTITY, type Matrix } from '../../../server/core/geometry';
import type { Word } from '../../../server/core/lines';
import { Ink } from '../../../server/extract/ink/ink';
import { cleanGlyphs } from '../../../server/extract/textLayer/clean';
import { textLayerLines } from '../../../server/extract/textLayer/lines';
import { readLinks } from '../../../server/input/pdf';
import { readDrawing } from '../../../server/input/pdfDrawing';
import { PdfFile } from '../../../server/input/pdfFile';
import { loadPdfLibrary } from '../../../server/input/pdfLibrary';
import { loadOperators, paint } from '../../../server/input/pdfPainting';
import { commonest } from '../../../server/util/collections';
import { FIGURE_LINK } from '../typeset/labelCodes';
import { takeGlyphStates, type GlyphState } from './glyphStates';

/** Pixels, as the product draws a page at `fast`. */
export const LONGEST_SIDE = 1280;

type StatedGlyph = Glyph & { state?: GlyphState };

export interface ReadPage {
  primitives: PagePrimitives;
  links: Drawing['links'];
  /** Maps the PDF's user space to the pixels of `primitives`. */
  toPixels: Matrix;
}

export async function withPdf<T>(bytes: Uint8Array, work: (pdf: PDFDocumentProxy) => Promise<T>): Promise<T> {
  const file = new PdfFile(await loadPdfLibrary(), { content: Buffer.from(bytes), bytes: bytes.length }, undefined);
  return file.use(work).finally(() => file.close());
}

/** The state of most of the word's glyphs. */
export function stateOf({ glyphs = [] }: Word): GlyphState | undefined {
  return commonest(glyphs.map((glyph: StatedGlyph) => glyph.state));
}

export async function readPage(pdf: PDFDocumentProxy, page: PDFPageProxy, side = LONGEST_SIDE): Promise<ReadPage> {
  const { OPS } = (await loadPdfLibrary()).pdfjs;
  const points = page.getViewport({ scale: 1 });
  const viewport = page.getViewport({ scale: side / Math.max(points.width, points.height) });
  const [width, height] = [Math.round(viewport.width), Math.round(viewport.height)];
  const toPixels = viewport.transform as unknown as Matrix;
  const operators = await loadOperators(pdf, page, { viewport }, OPS);
  try {
    const texts = new Set(operators.fnArray.flatMap((code, at) => (code === OPS.showText ? at : [])));
    const raster = await paint(pdf, page, { viewport }, { width, height }, texts);
    const states = takeGlyphStates(operators, OPS);
    const links = await readLinks(page, toPixels);
    const { drawn } = readDrawing(page, operators, OPS, { toPixels, bounds: [0, 0, width, height] });
    // A font that could not be loaded shows no glyphs, and the states would then be out of step.
    if (states.length === drawn.glyphs.length)
      drawn.glyphs.forEach((glyph: StatedGlyph, at) => (glyph.state = states[at]));

    const ink = new Ink(raster, 0);
    const glyphs = cleanGlyphs(drawn.glyphs, ink);
    const drawing = { ...drawn, links: links.filter(({ url }) => !url.startsWith(FIGURE_LINK)), fields: [] };
    const trust = new Map(glyphs.map(({ font }) => [font, 'undrawn' as const]));
    const lines = textLayerLines(glyphs, { ink, links: drawing.links, trust, bars: barsOf(ink) });
    return { primitives: primitivesOf({ raster, ink, drawing, toRendered: IDENTITY }, lines, false), links, toPixels };
  } finally {
    page.cleanup();
  }
}
