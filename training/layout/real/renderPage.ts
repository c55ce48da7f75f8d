import { openPdf } from '../../../server/input/pdf';
import type { RenderedPage } from '../../../server/input/source';
import { LONGEST_SIDE } from '../../../server/models/granite/tiles';

/** Draws a page, with its text, at the size that the product uses for OCR and for the page model. Pages count from 1. */
export async function renderPage(pdf: Uint8Array, page: number): Promise<RenderedPage> {
  const source = await openPdf({ content: Buffer.from(pdf), bytes: pdf.length }, undefined);
  return source.render({ page, longestSide: LONGEST_SIDE, withText: true }).finally(() => source.close());
}
