import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import type { Canvas } from '@napi-rs/canvas';
import type { OPS, PDFDocumentProxy, PDFPageProxy } from 'pdfjs-dist';
import type { PDFOperatorList } from 'pdfjs-dist/types/src/display/api';
import type { Drawing } from '../document/drawing';
import { causeOf, Failure } from '../document/failure';
import { multiply, transformBox, type Box, type Matrix } from '../document/geometry';
import { CHANNELS, type Raster } from '../document/raster';
import { nativeFailure } from '../nativeFailure';
import { readDrawing } from './pdfDrawing';
import type { RenderedPage, RenderRequest, Source } from './source';

interface CanvasFactory {
  create(width: number, height: number): { canvas: Canvas };
  destroy(holder: { canvas: Canvas }): void;
}

/** The public getOperatorList would parse the page and decode its pictures a second time. */
interface RenderInternals {
  _internalRenderTask: { operatorList: PDFOperatorList };
}

export async function openPdf(bytes: Uint8Array, password: string | undefined): Promise<Source> {
  const pdfjs = await import('pdfjs-dist/legacy/build/pdf.mjs').catch((error: unknown) => {
    throw nativeFailure('The PDF renderer', error);
  });
  const assets = dirname(createRequire(__filename).resolve('pdfjs-dist/package.json'));
  const task = pdfjs.getDocument({
    // It refuses a Buffer.
    data: new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length),
    password,
    standardFontDataUrl: `${assets}/standard_fonts/`,
    cMapUrl: `${assets}/cmaps/`,
    wasmUrl: `${assets}/wasm/`,
    iccUrl: `${assets}/iccs/`,
    isEvalSupported: false,
    verbosity: pdfjs.VerbosityLevel.ERRORS,
  });
  try {
    const pdf = await task.promise;
    if (pdf.numPages === 0) throw new Error('it has no pages');
    return {
      pageCount: pdf.numPages,
      async sizeOf(page) {
        const { width, height } = (await pdf.getPage(page)).getViewport({ scale: 1 });
        return { width, height };
      },
      render: (request) => render(pdf, pdfjs.OPS, request),
      close: () => task.destroy(),
    };
  } catch (error) {
    await task.destroy();
    if ((error as Error).name !== 'PasswordException')
      throw new Failure('input', `the PDF is damaged (${causeOf(error)})`);
    throw new Failure('password', password ? 'the password is wrong' : 'the PDF needs a password');
  }
}

async function render(pdf: PDFDocumentProxy, codes: typeof OPS, request: RenderRequest): Promise<RenderedPage> {
  const page = await pdf.getPage(request.page);
  const points = page.getViewport({ scale: 1 });
  const viewport = page.getViewport({ scale: request.longestSide / Math.max(points.width, points.height) });
  // Even sides spare the model's preprocessing one resampling.
  const [width, height] = [viewport.width, viewport.height].map((side) => Math.max(2, 2 * Math.round(side / 2)));
  const factory = pdf.canvasFactory as CanvasFactory;
  const holder = factory.create(width, height);
  try {
    const transform: Matrix = [width / viewport.width, 0, 0, height / viewport.height, 0, 0];
    const task = page.render({ canvas: holder.canvas as never, viewport, transform: [...transform] });
    await task.promise;
    const { operatorList } = (task as unknown as RenderInternals)._internalRenderTask;
    const toPixels = multiply(transform, viewport.transform as unknown as Matrix);
    const drawing = request.withText
      ? {
          ...readDrawing(page, operatorList, codes, { toPixels, whole: [0, 0, width, height] }),
          links: await readLinks(page, toPixels),
        }
      : undefined;
    // pdf.js stores null for a picture that it could not decode, and draws the rest.
    const lostPicture = [...(page.objs as Iterable<[string, unknown]>)].some(([, picture]) => picture === null);
    return { width: points.width, height: points.height, raster: toRaster(holder.canvas), drawing, lostPicture };
  } catch (error) {
    throw causeOf(error).includes('skia surface')
      ? new Failure('input', 'a picture on it is too large to draw')
      : error;
  } finally {
    factory.destroy(holder);
    await pdf.cleanup();
  }
}

async function readLinks(page: PDFPageProxy, toPixels: Matrix): Promise<Drawing['links']> {
  const annotations = (await page.getAnnotations()) as { url?: string; rect: Box }[];
  return annotations.flatMap(({ url, rect }) => (url ? { url, box: transformBox(toPixels, rect) } : []));
}

function toRaster(canvas: Canvas): Raster {
  const { width, height } = canvas;
  const rgba = canvas.getContext('2d').getImageData(0, 0, width, height).data;
  const pixels = new Uint8Array(width * height * CHANNELS);
  for (let from = 0, to = 0; to < pixels.length; from += 4, to += CHANNELS) {
    pixels[to] = rgba[from];
    pixels[to + 1] = rgba[from + 1];
    pixels[to + 2] = rgba[from + 2];
  }
  return { width, height, pixels };
}
