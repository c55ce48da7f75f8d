// The steps that need more than one page. They work on copies, and may be run again on their own result.
import type { ComposeOptions } from '../api/options';
import { isTouched, type Page, type Region } from '../core/page';
import { markerOf } from '../markdown/markdown';
import { Footnotes } from './footnotes';
import { Furniture } from './furniture';
import { Joins } from './joins';
import { Outline } from './outline';

/** A header on the even pages comes again two pages on. */
const LOOK_AHEAD = 2;

/** Takes pages in their order, and gives each back three pages later, as a part of the document. */
export class Settler {
  readonly #options: Pick<ComposeOptions, 'pageMarkers'>;
  #furniture = new Furniture();
  readonly #joins = new Joins();
  #outline = new Outline();
  readonly #footnotes = new Footnotes();
  readonly #files: { furniture?: number; outline?: number } = {};
  readonly #ahead: Page[] = [];
  /** Its furniture is known, and it waits for what the next page carries on. */
  #open: Page | undefined;

  constructor(options: Pick<ComposeOptions, 'pageMarkers'>) {
    this.#options = options;
  }

  add(page: Page): Page[] {
    const copy = { ...page, regions: page.regions.map(standingAlone) };
    this.#joins.takeApart(copy, page);
    this.#ahead.push(copy);
    return this.#ahead.length > LOOK_AHEAD ? this.#step() : [];
  }

  end(): Page[] {
    const pages: Page[] = [];
    while (this.#open || this.#ahead.length > 0) pages.push(...this.#step());
    return pages;
  }

  /** Whether a region of a page that was given back goes on in one that is still held. */
  isCarriedOn(id: string): boolean {
    return this.#open?.regions.some(({ continues }) => continues === id) ?? false;
  }

  /** Whether the page is of another of a portfolio's files than the last that this step had. A page that failed does not say. */
  #opensFile(step: 'furniture' | 'outline', { cues }: Page): boolean {
    if (!cues || cues.fileStart === this.#files[step]) return false;
    this.#files[step] = cues.fileStart;
    return true;
  }

  #step(): Page[] {
    const [page, next] = [this.#open, this.#ahead.shift()];
    this.#open = next;
    if (next) {
      const opensFile = this.#opensFile('furniture', next);
      if (opensFile) this.#furniture = new Furniture();
      this.#furniture.settle(next, inFileOf(next, this.#ahead));
      this.#joins.settle(opensFile ? undefined : page, next);
    }
    if (!page) return [];
    if (this.#opensFile('outline', page)) this.#outline = new Outline({ hasTitle: true });
    this.#outline.settle(page, inFileOf(page, next ? [next, ...this.#ahead] : []));
    this.#footnotes.settle(page);
    if (this.#options.pageMarkers) page.marker = markerOf(page);
    else delete page.marker;
    return [page];
  }
}

/** All at once, for pages that are at hand. */
export function settlePages(pages: readonly Page[], options: Pick<ComposeOptions, 'pageMarkers'>): Page[] {
  const settler = new Settler(options);
  return [...pages.flatMap((page) => settler.add(page)), ...settler.end()];
}

function inFileOf(page: Page, others: readonly Page[]): Page[] {
  return others.filter(({ cues }) => !cues || cues.fileStart === page.cues?.fileStart);
}

/** What a person has worked on stays as it is. */
function standingAlone(region: Region): Region {
  const copy = { ...region };
  if (!region.alone || isTouched(region)) return copy;
  delete copy.alone;
  delete copy.leftOut;
  return { ...copy, ...region.alone };
}
