import { chunk } from 'es-toolkit';
import type { PDFDocumentProxy, PDFPageProxy } from 'pdfjs-dist';
import { hasVisibleText, type Drawing } from '../core/drawing';
import type { NamedFile } from '../core/facts';
import { causeOf, Failure, hasCode } from '../util/failure';
import { multiply, transformBox, type Box, type Matrix } from '../core/geometry';
import { QUICK_SIDE } from '../image/raster';
import { memoizeWeakly } from '../util/collections';
import { limitPages } from './limits';
import { annotationsOf } from './pdfAnnotations';
import { listAttachments, pinnedNames, readAttachment, shownName } from './pdfAttachments';
import type { Attachment, Attachments } from './pdfAttachments';
import { readDrawing } from './pdfDrawing';
import { factsReader, readHeadings } from './pdfFacts';
import { takeFields } from './pdfFields';
import { PdfFile } from './pdfFile';
import { loadPdfLibrary, type PdfLibrary } from './pdfLibrary';
import { loadOperators, paint } from './pdfPainting';
import { Retention } from './pdfRetention';
import { isTooCoarse, pdfScale } from './scale';
import type { RenderedPage, RenderRequest, Source, SourceFacts, SourceContent } from './source';

// A quadrilateral has four corners, each with an x and a y.
const QUAD_NUMBERS = 8;

const retentionOf = memoizeWeakly((pdf: PDFDocumentProxy) => new Retention(pdf));

export interface PdfSource extends Source {
  attachments: Attachments;
  readAttachment(file: Attachment): Promise<Buffer>;
}

/** A PDF that needs no password opens whatever password is given, since that may be meant for a file inside it or beside it. */
export function openPdf(source: SourceContent, password: string | undefined): Promise<PdfSource> {
  return openWith(source, password).catch((error: unknown) => {
    if (!password || !hasCode(error, 'password')) throw error;
    return openWith(source, undefined).catch(() => Promise.reject(error));
  });
}

async function openWith(source: SourceContent, password: string | undefined): Promise<PdfSource> {
  const library = await loadPdfLibrary();
  const file = new PdfFile(library, source, password);
  const sourceFacts = await file.use(describe).catch(async (error: unknown) => {
    await file.close();
    if (error instanceof Failure) throw error;
    if ((error as Error).name !== 'PasswordException')
      throw new Failure('input', `the PDF is damaged (${causeOf(error)})`);
    throw new Failure('password', password ? 'the password is wrong' : 'the PDF needs a password');
  });
  const factsOf = factsReader();
  return {
    ...sourceFacts,
    sizeOf: (page) =>
      file.use(async (pdf) => {
        const { width, height } = (await pdf.getPage(page)).getViewport({ scale: 1 });
        return { width, height };
      }),
    render: (request) =>
      file.use(async (pdf) => {
        const page = await pdf.getPage(request.page);
        await retentionOf(pdf).turnTo(page);
        const attached = await attachedFiles(pdf, page, sourceFacts.attachments);
        return { ...(await render(pdf, page, library, factsOf, request)), attached };
      }),
    readAttachment: (attachment) => file.use((pdf) => readAttachment(pdf, attachment)),
    close: () => file.close(),
  };
}

/** Names the files that are pinned to a page. The last page of an ordinary PDF also names the document's attachments. */
async function attachedFiles(
  pdf: PDFDocumentProxy,
  page: PDFPageProxy,
  { isPortfolio, files }: Attachments,
): Promise<NamedFile[]> {
  const listed = !isPortfolio && page.pageNumber === pdf.numPages ? files.map(({ name }) => name) : [];
  return [...new Set([...(await pinnedNames(page)), ...listed])].map((name) => ({ name: shownName(name) }));
}

async function describe(pdf: PDFDocumentProxy): Promise<SourceFacts & Pick<PdfSource, 'attachments'>> {
  if (pdf.numPages === 0) throw new Error('it has no pages');
  limitPages(pdf.numPages);
  const info = (await pdf.getMetadata().catch(() => undefined))?.info as Record<string, unknown> | undefined;
  // The only page of such a form asks for another viewer.
  if (info?.NeedsRendering && !info.IsAcroFormPresent && pdf.numPages === 1)
    throw new Failure('input', 'it is a dynamic XFA form; print it to a new PDF from Adobe Acrobat Reader');
  // Only an encrypted file has permissions, so they give the answer where the metadata is damaged.
  const isEncrypted = info ? Boolean(info.EncryptFilterName) : (await pdf.getPermissions()) !== null;
  return { pageCount: pdf.numPages, isEncrypted, attachments: await listAttachments(pdf) };
}

async function render(
  pdf: PDFDocumentProxy,
  page: PDFPageProxy,
  library: PdfLibrary,
  factsOf: ReturnType<typeof factsReader>,
  request: RenderRequest,
): Promise<RenderedPage> {
  const { pdfjs } = library;
  const retention = retentionOf(pdf);
  const points = page.getViewport({ scale: 1 });
  const { scale, isLong } = pdfScale(points, request.longestSide);
  const viewport = page.getViewport({ scale });
  // Even sides spare the model's preprocessing one resampling.
  const [width, height] = [viewport.width, viewport.height].map((side) => Math.max(2, 2 * Math.round(side / 2)));
  const transform: Matrix = [width / viewport.width, 0, 0, height / viewport.height, 0, 0];
  const toPixels = multiply(transform, viewport.transform as unknown as Matrix);
  try {
    const fields = request.withText ? await takeFields(pdf, page, toPixels) : [];
    const annotationMode = fields.length > 0 ? pdfjs.AnnotationMode.ENABLE_STORAGE : pdfjs.AnnotationMode.ENABLE;
    const view = { viewport, transform: [...transform], annotationMode };
    const operatorList = await loadOperators(pdf, page, view, pdfjs.OPS);
    const read = request.withText
      ? readDrawing(page, operatorList, pdfjs.OPS, { toPixels, bounds: [0, 0, width, height] })
      : undefined;
    const drawing = read && { ...read.drawn, links: await readLinks(page, toPixels), fields };
    const hasTinyType = isTooCoarse({ isLong, drawing });
    if (request.scanSide && (hasTinyType || !hasVisibleText(drawing))) {
      const larger = { ...request, longestSide: request.scanSide, scanSide: undefined, chooseUnpainted: undefined };
      return { ...(await render(pdf, page, library, factsOf, larger)), ...(hasTinyType && { hasTinyType }) };
    }
    // A long page is cut into slices along the gaps in its ink.
    const leftOut = request.chooseUnpainted && !isLong ? read?.log.leaveOut(request.chooseUnpainted) : undefined;
    const raster = await paint(pdf, page, view, { width, height }, leftOut);
    const facts = request.withText
      ? {
          ...(await factsOf(pdf, page)),
          taggedHeadings: await readHeadings(page, operatorList, library).catch(() => []),
        }
      : undefined;
    const lostPicture = retention.lostPicture();
    // Only a quick rendering is followed by a larger one. A scan's picture would take up memory all through its OCR.
    if (request.longestSide > QUICK_SIDE) await retention.release();
    return { width: points.width, height: points.height, isLong, raster, drawing, facts, lostPicture };
  } catch (error) {
    await retention.release(true);
    // The canvas library has no code for a surface that it can't allocate.
    throw causeOf(error).includes('skia surface')
      ? new Failure('input', 'a picture on it is too large to draw')
      : error;
  }
}

export async function readLinks(page: PDFPageProxy, toPixels: Matrix): Promise<Drawing['links']> {
  const annotations = (await annotationsOf(page)) as { url?: string; rect: Box; quadPoints?: Float32Array }[];
  return annotations.flatMap(({ url, rect, quadPoints }) => {
    // A link that wraps may have one box around both its lines, and a quadrilateral for its part of each.
    const parts = quadPoints
      ? chunk([...quadPoints], QUAD_NUMBERS).map(([left, top, right, , , bottom]): Box => [left, bottom, right, top])
      : [rect];
    return url ? parts.map((box) => ({ url, box: transformBox(toPixels, box) })) : [];
  });
}
