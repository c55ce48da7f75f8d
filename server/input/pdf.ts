import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import type { Canvas } from '@napi-rs/canvas';
import type { PDFDocumentProxy } from 'pdfjs-dist';
import { causeOf, Failure } from '../document/failure';
import { CHANNELS, type Raster } from '../document/pageImage';
import type { RenderedPage, RenderRequest, Source } from './source';
import { textRuns } from './textRuns';

interface CanvasFactory {
  create(width: number, height: number): { canvas: Canvas };
  destroy(holder: { canvas: Canvas }): void;
}

export async function openPdf(bytes: Uint8Array, password: string | undefined): Promise<Source> {
  const pdfjs = await import('pdfjs-dist/legacy/build/pdf.mjs');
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
    return { pageCount: pdf.numPages, render: (request) => render(pdf, request), close: () => task.destroy() };
  } catch (error) {
    await task.destroy();
    if ((error as Error).name !== 'PasswordException')
      throw new Failure('input', `the PDF is damaged (${causeOf(error)})`);
    throw new Failure('password', password ? 'the password is wrong' : 'the PDF needs a password');
  }
}

async function render(pdf: PDFDocumentProxy, request: RenderRequest): Promise<RenderedPage> {
  const page = await pdf.getPage(request.page);
  const points = page.getViewport({ scale: 1 });
  const viewport = page.getViewport({ scale: request.longestSide / Math.max(points.width, points.height) });
  // Even sides spare the model's preprocessing one resampling.
  const [width, height] = [viewport.width, viewport.height].map((side) => Math.max(2, 2 * Math.round(side / 2)));
  const factory = pdf.canvasFactory as CanvasFactory;
  const holder = factory.create(width, height);
  try {
    const transform = [width / viewport.width, 0, 0, height / viewport.height, 0, 0];
    await page.render({ canvas: holder.canvas as never, viewport, transform }).promise;
    const text = request.withText ? textRuns((await page.getTextContent()).items, points) : [];
    // pdf.js stores null for a picture that it could not decode, and draws the rest.
    const lostPicture = [...(page.objs as Iterable<[string, unknown]>)].some(([, picture]) => picture === null);
    return { width: points.width, height: points.height, raster: toRaster(holder.canvas), text, lostPicture };
  } catch (error) {
    throw causeOf(error).includes('skia surface')
      ? new Failure('input', 'a picture on it is too large to draw')
      : error;
  } finally {
    factory.destroy(holder);
    await pdf.cleanup();
  }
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
