// Gets the outlines that pdf.js drew a page's glyphs with. They come from the font program, and owe nothing to its Unicode map.
import type { OPS, PDFPageProxy } from 'pdfjs-dist';
import type { PDFOperatorList } from 'pdfjs-dist/types/src/display/api';
import { memoizeWeakly } from '../util/collections';
import type { Outline } from '../core/drawing';
import { IDENTITY, multiply, type Matrix } from '../core/geometry';
import { outlineId, type PathSteps, type PdfFont, type PdfGlyph } from './pdfjsInternals';

/** `isMirrored` says whether the text matrix turns the glyph upside down on the page. */
export type OutlineOf = (font: PdfFont, glyph: PdfGlyph, isMirrored: boolean) => Outline | undefined;

const FLIP: Matrix = [1, 0, 0, -1, 0, 0];

/** These last as long as their fonts, so what is worked out from an outline serves all of a document's pages. */
const ofFontPrograms = new WeakMap<PdfGlyph, Outline>();

/** The page's fonts must be loaded. All uses of a glyph get the same object. */
export function outlineReader({ commonObjs }: PDFPageProxy, codes: typeof OPS): OutlineOf {
  const read: OutlineOf = (font, glyph, isMirrored) => {
    const operators = font.charProcOperatorList?.[glyph.operatorListId ?? ''];
    // A Type 3 font is often drawn upside down, and turned back by the text's matrix. Other mirrored text is meant to look so.
    if (operators)
      return type3Outline(operators, multiply(isMirrored ? FLIP : IDENTITY, font.fontMatrix ?? IDENTITY), codes);
    const id = outlineId(font, glyph);
    // A glyph that the font lacks is not painted, though pdf.js has the outline of a stand-in for it.
    if (isMirrored || !glyph.isInFont || !commonObjs.has(id)) return undefined;
    const outline = { path: (commonObjs.get(id) as Pick<Outline, 'path'>).path, toUpright: IDENTITY };
    ofFontPrograms.set(glyph, outline);
    return outline;
  };
  const outlinesOf = memoizeWeakly<PdfGlyph, (Outline | undefined)[]>(() => []);
  return (font, glyph, isMirrored) => {
    const lasting = !isMirrored && ofFontPrograms.get(glyph);
    if (lasting) return lasting;
    const known = outlinesOf(glyph);
    const side = Number(isMirrored);
    if (!(side in known)) known[side] = read(font, glyph, isMirrored);
    return known[side];
  };
}

/** Gives the outline of a Type 3 glyph, if it is one filled path. pdf.js traces a bitmap glyph into such a path. */
function type3Outline({ fnArray, argsArray }: PDFOperatorList, start: Matrix, codes: typeof OPS): Outline | undefined {
  const at = fnArray.indexOf(codes.constructPath);
  if (at < 0 || at !== fnArray.lastIndexOf(codes.constructPath)) return undefined;
  const [paint, [path]] = argsArray[at] as [number, [PathSteps | null]];
  if (![codes.fill, codes.eoFill, codes.rawFillPath].includes(paint)) return undefined;
  const transforms = argsArray.filter((_, index) => index < at && fnArray[index] === codes.transform) as Matrix[];
  return { path: path ?? [], toUpright: transforms.reduce((outer, inner) => multiply(outer, inner), start) };
}
