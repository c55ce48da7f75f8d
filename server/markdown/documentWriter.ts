import { omit } from 'es-toolkit';
import type { ComposeOptions } from '../api/options';
import type { Page } from '../core/page';
import { Assembler, type AssembledPage } from '../structure/assembler';
import { flagComments, HeldComments } from './flagComments';
import { drawnTogether, MarkdownJoiner, markerOf, NOTES, partsOfPage, type Written } from './markdown';
import { pageNodeOf, RegionWriter } from './regions';

type Options = Pick<ComposeOptions, 'pageMarkers'> & Partial<Pick<ComposeOptions, 'flags'>>;

/** A part without text is kept only for its comments. */
type Part = Written & { comments: string[] };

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
  readonly #comments = new HeldComments();
  /** The pages whose nodes the assembler still has. */
  readonly #held: Page[] = [];
  /** The parts of the file from the first one that a held page continues. */
  #waiting: Part[] = [];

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
    const comments = this.#writeComments();
    const note = cancelledAfter ? this.#joiner.write(NOTES.cancelled(cancelledAfter)) : '';
    return { pages, markdown: markdown + comments + note };
  }

  #write(assembled: readonly AssembledPage[]): DocumentChunk {
    if (assembled.length === 0) return { pages: [], markdown: '' };
    const pages = assembled.map((one) => this.#pageOf(one));
    const parts = drawnTogether([...this.#waiting, ...pages.flatMap((page) => this.#partsOf(page))]);
    const continued = assembled.at(-1)!.next?.nodes.flatMap(({ join }) => join?.from ?? []);
    const open = parts.findIndex(({ id = '' }) => continued?.includes(id));
    const ready = open < 0 ? parts : parts.slice(0, open);
    this.#waiting = parts.slice(ready.length);
    return { pages, markdown: ready.map((part, at) => this.#writePart(part, parts[at + 1])).join('') };
  }

  #partsOf(page: Page): Part[] {
    const flagged = this.#options.flags === 'inline' ? page.regions : [];
    const comments = new Map(flagged.map((region) => [region.id, flagComments(page, region)]));
    return partsOfPage(page)
      .map((part) => ({ ...part, comments: comments.get(part.id ?? '') ?? [] }))
      .filter(({ markdown, comments }) => markdown !== '' || comments.length > 0);
  }

  #writePart(part: Part, next: Part | undefined): string {
    const text = part.markdown && this.#writeComments(part) + this.#joiner.write(part, next);
    this.#comments.add(part.comments);
    return text;
  }

  #writeComments(before?: Part): string {
    const markdown = this.#comments.takeBefore(before);
    return markdown && this.#joiner.write({ kind: 'text', markdown });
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
