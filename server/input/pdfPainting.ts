// Has pdf.js run a page's operators: first only to load what they need, and then to paint.
import type { Canvas } from '@napi-rs/canvas';
import type { OPS, PDFDocumentProxy, PDFPageProxy } from 'pdfjs-dist';
import type { PDFOperatorList, RenderParameters } from 'pdfjs-dist/types/src/display/api';
import { withoutAlpha } from '../image/convert';
import type { Raster } from '../image/raster';
import type { Size } from './limits';
import type { CanvasFactory, PatchedRenderTask } from './pdfjsInternals';

export type View = Pick<RenderParameters, 'viewport' | 'transform' | 'annotationMode'>;

/** Gives the page's operators once their fonts and pictures are there. pdf.js keeps them for `paint`. */
export function loadOperators(
  pdf: PDFDocumentProxy,
  page: PDFPageProxy,
  view: View,
  codes: typeof OPS,
): Promise<PDFOperatorList> {
  return withCanvas(pdf, { width: 1, height: 1 }, async (canvas) => {
    const operationsFilter = (at: number): boolean => task.operatorList.fnArray[at] === codes.dependency;
    const task = page.render({ ...view, canvas: canvas as never, operationsFilter }) as PatchedRenderTask;
    await task.promise;
    return task.operatorList;
  });
}

/** `leftOut` are the indexes of operators. */
export function paint(
  pdf: PDFDocumentProxy,
  page: PDFPageProxy,
  view: View,
  size: Size,
  leftOut?: ReadonlySet<number>,
): Promise<Raster> {
  return withCanvas(pdf, size, async (canvas) => {
    const operationsFilter = leftOut && ((at: number): boolean => !leftOut.has(at));
    await page.render({ ...view, canvas: canvas as never, operationsFilter }).promise;
    const { data } = canvas.getContext('2d').getImageData(0, 0, size.width, size.height);
    return { ...size, pixels: withoutAlpha(data) };
  });
}

async function withCanvas<T>(pdf: PDFDocumentProxy, size: Size, work: (canvas: Canvas) => Promise<T>): Promise<T> {
  const factory = pdf.canvasFactory as CanvasFactory;
  const holder = factory.create(size.width, size.height);
  return work(holder.canvas).finally(() => factory.destroy(holder));
}
