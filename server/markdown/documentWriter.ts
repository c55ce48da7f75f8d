import type { ComposeOptions } from '../api/options';
import type { Page } from '../core/page';
import { Settler } from '../structure/settler';
import { drawnTogether, MarkdownJoiner, NOTES, writtenPage, type Written } from './markdown';

/** Pages that will not change again, and more of the Markdown file. The end of their text may come with later pages. */
export interface Settled {
  pages: Page[];
  markdown: string;
}

/**
 * Turns a stream of pages into one document. It holds a few pages back, and never changes those that it is given.
 * The same pages in the same order always give the same result.
 */
export class DocumentWriter {
  readonly #joiner = new MarkdownJoiner();
  readonly #settler: Settler;
  /** From the first part that the next page carries on. */
  #waiting: Written[] = [];

  constructor(options: Pick<ComposeOptions, 'pageMarkers'>) {
    this.#settler = new Settler(options);
  }

  add(page: Page): Settled {
    return this.#write(this.#settler.add(page));
  }

  /** Gives what was held back. With `cancelledAfter`, a note ends the file. */
  end(cancelledAfter?: number): Settled {
    const { pages, markdown } = this.#write(this.#settler.end());
    return { pages, markdown: markdown + (cancelledAfter ? this.#joiner.write(NOTES.cancelled(cancelledAfter)) : '') };
  }

  #write(pages: Page[]): Settled {
    const parts = drawnTogether([...this.#waiting, ...pages.flatMap(writtenPage)]);
    const open = parts.findIndex(({ id }) => id !== undefined && this.#settler.isCarriedOn(id));
    const ready = open < 0 ? parts : parts.slice(0, open);
    this.#waiting = parts.slice(ready.length);
    return { pages, markdown: ready.map((part, at) => this.#joiner.write(part, parts[at + 1])).join('') };
  }
}
