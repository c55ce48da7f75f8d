import { WHOLE_PAGE, type PageBox } from '../core/geometry';
import type { PageDraft } from '../core/page';
import { UNMONITORED } from '../api/progress';
import type { Child } from '../workers/child';
import { inputChild, type Launching } from '../workers/children';
import type { InputService, SourceFile, SourcePage } from '../workers/inputProcess';
import { composeDraft } from './slices';

/** In pixels, `usual` is sharp in half a window on a dense screen, `most` limits the zoom, and `long` limits a long page. */
const PAGE_SIDE = { usual: 1800, most: 4096, long: 32_000 };
const PAGE_QUALITY = 88;
// A hover's Markdown is cut off at 100,000 characters, and the picture is a part of it.
const CROP = { side: 640, quality: 70 };

/** Renders pictures for the screen. It has a renderer of its own, so that it never waits for a parse. */
export class Viewer {
  readonly #renderer: Child<InputService>;

  constructor(scripts: string, log: Launching['log']) {
    this.#renderer = inputChild(scripts, { log });
  }

  /** Returns the number of pages, and the size of the first. */
  async describe(file: SourceFile): Promise<{ pageCount: number; width: number; height: number }> {
    const { pageCount } = await this.#renderer.call('describe', file, UNMONITORED);
    return { pageCount, ...(await this.#renderer.call('sizeOf', { ...file, page: 1 }, UNMONITORED)) };
  }

  /** Returns the quickest draft of a page. Where `needsPixels`, some of its boxes lack the text that the OCR engine would give. */
  async quickPreview(page: SourcePage, signal: AbortSignal): Promise<{ draft: PageDraft; needsPixels: boolean }> {
    const { parts, needsPixels } = await this.#renderer.call('quickPreview', page, { ...UNMONITORED, signal });
    return { draft: composeDraft(parts, { page: page.page, tables: 'auto' }), needsPixels };
  }

  jpeg(page: SourcePage, longestSide: number, signal: AbortSignal): Promise<Uint8Array> {
    const side = Math.min(PAGE_SIDE.long, Math.max(1, Math.round(longestSide)));
    const request = { ...page, box: WHOLE_PAGE, pageSide: Math.min(PAGE_SIDE.most, side), side, quality: PAGE_QUALITY };
    return this.#renderer.call('snapshot', request, { ...UNMONITORED, signal });
  }

  /** Returns a small JPEG of a box, which is on 0..1 of the page. */
  crop(page: SourcePage, box: PageBox): Promise<Uint8Array> {
    return this.#renderer.call('snapshot', { ...page, box, pageSide: PAGE_SIDE.usual, ...CROP }, UNMONITORED);
  }

  close(): void {
    this.#renderer.stop();
  }
}
