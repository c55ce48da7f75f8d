// Decides how long pdf.js keeps what it has parsed. Fonts are slow to parse, and most pages of a document share theirs.
import type { PDFDocumentProxy, PDFPageProxy } from 'pdfjs-dist';
import type { SharedObject } from './pdfjsInternals';
import { takeLoss } from './pdfPictures';
import { sum } from '../util/collections';

// Fonts and shared pictures are dropped after this many pages, or once the pictures take this many bytes.
const MAX_KEPT = { pages: 32, pictureBytes: 32e6 };

/** Keeps the operators and the pictures of the last page, so that it can be drawn again at another size. */
export class Retention {
  #page: PDFPageProxy | undefined;
  #pages = 0;
  #loss: string | undefined;

  constructor(private readonly pdf: PDFDocumentProxy) {}

  /** Call this before a page is drawn. */
  async turnTo(page: PDFPageProxy): Promise<void> {
    if (page !== this.#page) await this.release();
    this.#page = page;
  }

  /** Says why a picture of the page was left out, if one was. pdf.js tells that only when the page is first drawn. */
  lostPicture(): string | undefined {
    return (this.#loss = takeLoss() ?? this.#loss);
  }

  /** Frees the last page. With `hasFailed`, nothing of the document is kept. */
  async release(hasFailed = false): Promise<void> {
    const page = this.#page;
    // pdf.js would remember a picture that it could not decode, and leave it out of the next page in silence.
    const isSpoilt = this.lostPicture() !== undefined || hasFailed;
    this.#page = this.#loss = undefined;
    if (!page) return;
    page.cleanup();
    const pictureBytes = sum([...page.commonObjs] as SharedObject[], ([, object]) => object?.dataLen ?? 0);
    if (!isSpoilt && ++this.#pages < MAX_KEPT.pages && pictureBytes < MAX_KEPT.pictureBytes) return;
    this.#pages = 0;
    await this.pdf.cleanup();
  }
}
