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

/** Assembles pages that are all at hand. Assembling the resulting pages again changes nothing. */
export function writeDocument(pages: readonly Page[], options: Options): DocumentChunk {
  const writer = new DocumentWriter(options);
  const chunks = [...pages.map((page) => writer.add(page)), writer.end()];
  return { pages: chunks.flatMap((chunk) => chunk.pages), markdown: chunks.map(({ markdown }) => markdown).join('') };
}

/**
 * Turns a stream of fresh or stored pages into one document. It holds three pages back, and never changes those that it
 * is given. The same pages in the same order always give the same result.
 */
export class DocumentWriter {
  readonly #options: Options;
  readonly #assembler = new Assembler();
  readonly #regions = new RegionWriter();
  readonly #joiner = new MarkdownJoiner();
  /** The pages whose nodes the assembler still has. */
  readonly #held: Page[] = [];
  /** The parts of the file from the first one that a held page continues. */
  #waiting: Written[] = [];

  constructor(options: Options) {
    this.#options = options;
  }

  add(page: Page): DocumentChunk {
    this.#held.push(page);
    return this.#write(this.#assembler.add(pageNodeOf(page)));
  }

  /** Gives what was held back. With `cancelledAfter`, a note ends the file. */
  end(cancelledAfter?: number): DocumentChunk {
    const { pages, markdown } = this.#write(this.#assembler.end());
    return { pages, markdown: markdown + (cancelledAfter ? this.#joiner.write(NOTES.cancelled(cancelledAfter)) : '') };
  }

  #write(assembled: readonly AssembledPage[]): DocumentChunk {
    if (assembled.length === 0) return { pages: [], markdown: '' };
    const pages = assembled.map((one) => this.#pageOf(one));
    const parts = drawnTogether([...this.#waiting, ...pages.flatMap(writtenPage)]);
    const continued = assembled.at(-1)!.next?.nodes.flatMap(({ join }) => join?.from ?? []);
    const open = parts.findIndex(({ id = '' }) => continued?.includes(id));
    const ready = open < 0 ? parts : parts.slice(0, open);
    this.#waiting = parts.slice(ready.length);
    return { pages, markdown: ready.map((part, at) => this.#joiner.write(part, parts[at + 1])).join('') };
  }

  #pageOf({ page, next }: AssembledPage): Page {
    const written = {
      ...omit(this.#held.shift()!, ['label', 'marker']),
      ...(page.label !== undefined && { label: page.label }),
      regions: this.#regions.write(page, next),
    };
    return this.#options.pageMarkers ? { ...written, marker: markerOf(written) } : written;
  }
}
