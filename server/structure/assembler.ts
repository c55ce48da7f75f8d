import { Footnotes } from './footnotes';
import { Furniture } from './furniture';
import { joinPage } from './joins';
import type { PageNode } from './nodes';
import { Outline } from './outline';

/** A header on the even pages comes again this many pages later. */
const LOOK_AHEAD_PAGES = 2;

/** Nothing more is decided about `page`. `next` is the page after it, whose joins to `page` are known. */
export interface AssembledPage {
  page: PageNode;
  next?: PageNode;
}

/**
 * Decides a document's furniture, joins, footnotes and outline, in that order. It takes the pages in their order,
 * changes their nodes in place, and gives each back three pages later, so its memory does not grow with the document.
 */
export class Assembler {
  #furniture = new Furniture();
  #outline = new Outline();
  readonly #footnotes = new Footnotes();
  /** In a portfolio, the first page of the file that is being assembled. */
  #fileStart: number | undefined;
  readonly #ahead: PageNode[] = [];
  /** This page waits for what the next page continues of it. */
  #open: PageNode | undefined;

  add(page: PageNode): AssembledPage[] {
    this.#ahead.push(page);
    return this.#ahead.length > LOOK_AHEAD_PAGES ? this.#step() : [];
  }

  end(): AssembledPage[] {
    const pages: AssembledPage[] = [];
    while (this.#open || this.#ahead.length > 0) pages.push(...this.#step());
    return pages;
  }

  #step(): AssembledPage[] {
    const page = this.#open;
    const next = this.#ahead.shift();
    this.#open = next;
    // A page that failed does not tell its file.
    const opensFile = next?.features !== undefined && next.features.fileStart !== this.#fileStart;
    if (opensFile) this.#furniture = new Furniture();
    if (next) {
      this.#furniture.find(next, inFileOf(next, this.#ahead));
      joinPage(opensFile ? undefined : page, next);
      this.#footnotes.link(next);
    }
    if (page) this.#outline.assignLevels(page, inFileOf(page, next ? [next, ...this.#ahead] : []));
    if (opensFile) {
      this.#fileStart = next.features.fileStart;
      this.#outline = new Outline({ hasTitle: true });
    }
    return page ? [{ page, next }] : [];
  }
}

function inFileOf(page: PageNode, others: readonly PageNode[]): PageNode[] {
  return others.filter(({ features }) => !features || features.fileStart === page.features?.fileStart);
}
