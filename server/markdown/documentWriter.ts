import { omit } from 'es-toolkit';
import type { ComposeOptions } from '../api/options';
import type { Page } from '../core/page';
import { Assembler, type AssembledPage } from '../structure/assembler';
import { drawnTogether, MarkdownJoiner, markerOf, NOTES, writtenPage, type Written } from './markdown';
import { pageNodeOf, RegionWriter } from './regions';

type Options = Pick<ComposeOptions, 'pageMarkers'>;

/** Pages that will not change again, and more of the Markdown file. The end of their text may come with later pages. */
export interface DocumentChunk {
  pages: Page[];
  markdown: string;
}

/** Takes fresh or stored pages in their order, and gives copies of them back as parts of one document, three pages later. */
class PageStream {
  readonly #options: Options;
  readonly #assembler = new Assembler();
  readonly #writer = new RegionWriter();
  readonly #held: Page[] = [];
  /** The ids of the regions that a page which is still held continues. */
  continued = new Set<string | undefined>();

  constructor(options: Options) {
    this.#options = options;
  }

  add(page: Page): Page[] {
    this.#held.push(page);
    return Array.from(this.#assembler.add(pageNodeOf(page)), (step) => this.#write(step));
  }

  end(): Page[] {
    return Array.from(this.#assembler.end(), (step) => this.#write(step));
  }

  #write({ page, next }: AssembledPage): Page {
    this.continued = new Set(next?.nodes.flatMap(({ join }) => join?.from ?? []));
    const written = {
      ...omit(this.#held.shift()!, ['label', 'marker']),
      ...(page.label !== undefined && { label: page.label }),
      regions: this.#writer.write(page, next),
    };
    return this.#options.pageMarkers ? { ...written, marker: markerOf(written) } : written;
  }
}

/** Assembles pages that are all at hand. Assembling the result again changes nothing. */
export function assemblePages(pages: readonly Page[], options: Options): Page[] {
  const stream = new PageStream(options);
  return [...pages.flatMap((page) => stream.add(page)), ...stream.end()];
}

/**
 * Turns a stream of pages into one document. It holds a few pages back, and never changes those that it is given.
 * The same pages in the same order always give the same result.
 */
export class DocumentWriter {
  readonly #stream: PageStream;
  readonly #joiner = new MarkdownJoiner();
  /** The parts from the first one that the next page continues. */
  #waiting: Written[] = [];

  constructor(options: Options) {
    this.#stream = new PageStream(options);
  }

  add(page: Page): DocumentChunk {
    return this.#chunkOf(this.#stream.add(page));
  }

  /** Gives what was held back. With `cancelledAfter`, a note ends the file. */
  end(cancelledAfter?: number): DocumentChunk {
    const { pages, markdown } = this.#chunkOf(this.#stream.end());
    return { pages, markdown: markdown + (cancelledAfter ? this.#joiner.write(NOTES.cancelled(cancelledAfter)) : '') };
  }

  #chunkOf(pages: Page[]): DocumentChunk {
    const parts = drawnTogether([...this.#waiting, ...pages.flatMap(writtenPage)]);
    const open = parts.findIndex(({ id }) => this.#stream.continued.has(id));
    const ready = open < 0 ? parts : parts.slice(0, open);
    this.#waiting = parts.slice(ready.length);
    return { pages, markdown: ready.map((part, at) => this.#joiner.write(part, parts[at + 1])).join('') };
  }
}
