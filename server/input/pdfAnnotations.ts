import type { PDFPageProxy } from 'pdfjs-dist';

let last: { page: WeakRef<PDFPageProxy>; annotations: Promise<unknown[]> } | undefined;

/** A page's links, fields and pinned files each need its annotations, and pdf.js would describe them anew for each. */
export function annotationsOf(page: PDFPageProxy): Promise<unknown[]> {
  if (last?.page.deref() !== page) last = { page: new WeakRef(page), annotations: page.getAnnotations() };
  return last.annotations;
}
