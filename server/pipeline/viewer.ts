import { WHOLE_PAGE, type Box } from '../core/geometry';
import type { PageDraft } from '../core/page';
import type { Monitor } from '../api/progress';
import type { Child } from '../workers/child';
import { inputChild, type Launching } from '../workers/children';
import type { InputService, SourceFile, SourcePage } from '../workers/inputProcess';
import { composeDraft } from './slices';

// Pixels: sharp in half a window on a dense screen, the most that zooming gets, and the most for a long page.
const PAGE_SIDE = { usual: 1800, most: 4096, long: 32_000 };
const PAGE_QUALITY = 88;
// A hover's Markdown is cut off at 100,000 characters, and the picture is a part of it.
const CROP = { side: 640, quality: 70 };

const unwatched = (signal: AbortSignal): Monitor => ({ signal, report: () => {} });

/** Pictures for the screen. It has a renderer of its own, so that it never waits for a parse. */
export class Viewer {
  readonly #input: Child<InputService>;

  constructor(scripts: string, log: Launching['log']) {
    this.#input = inputChild(scripts, { log });
  }

  /** The size is the first page's. */
  async describe(file: SourceFile, signal: AbortSignal): Promise<{ pageCount: number; width: number; height: number }> {
    const { pageCount } = await this.#input.call('describe', file, unwatched(signal));
    return { pageCount, ...(await this.#input.call('sizeOf', { ...file, page: 1 }, unwatched(signal))) };
  }

  /** The quickest draft. Where `needsPixels`, some of its boxes lack the text that the OCR engine would give. */
  async quickPreview(page: SourcePage, signal: AbortSignal): Promise<{ draft: PageDraft; needsPixels: boolean }> {
    const { parts, needsPixels } = await this.#input.call('quickPreview', page, unwatched(signal));
    return { draft: composeDraft(parts, { page: page.page, tables: 'auto' }), needsPixels };
  }

  async png(page: SourcePage, signal: AbortSignal): Promise<Uint8Array> {
    const request = { ...page, longestSide: PAGE_SIDE.usual, boxes: [WHOLE_PAGE] };
    return (await this.#input.call('crop', request, unwatched(signal)))[0];
  }

  jpeg(page: SourcePage, longestSide: number, signal: AbortSignal): Promise<Uint8Array> {
    const side = Math.min(PAGE_SIDE.long, Math.max(1, Math.round(longestSide)));
    const request = { ...page, box: WHOLE_PAGE, pageSide: Math.min(PAGE_SIDE.most, side), side, quality: PAGE_QUALITY };
    return this.#input.call('snapshot', request, unwatched(signal));
  }

  /** A small JPEG of a box on 0..1. */
  crop(page: SourcePage, box: Box, signal: AbortSignal): Promise<Uint8Array> {
    return this.#input.call('snapshot', { ...page, box, pageSide: PAGE_SIDE.usual, ...CROP }, unwatched(signal));
  }

  close(): void {
    this.#input.stop();
  }
}
