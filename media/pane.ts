import { clamp, range } from 'es-toolkit';
import { element } from './dom';

/** Pages within this many heights of the view hold their content. */
const REACH = 1;
/** A region that is scrolled to gets this many pixels above it. */
const MARGIN = { atTop: 32, least: 16 };
/** A share of 1 would mean the next page. */
const MAX_SHARE = 0.9999;

/** A place in the document, and how far down the view it is. */
export interface ScrollPosition {
  /** A page's number, plus a share of it. */
  at: number;
  down: number;
}

export interface SectionFiller {
  /** Sizes a section that has no content. */
  reserve(section: HTMLElement, page: number): void;
  fill(section: HTMLElement, page: number): void;
  empty(section: HTMLElement, page: number): void;
}

/** A scrolling column with a section for each page. Only those near the view have content, so its cost does not grow with the file. */
export class Pane {
  readonly element: HTMLElement;
  onScroll: (isByUser: boolean) => void = () => {};
  readonly #filler: SectionFiller;
  readonly #sections: HTMLElement[] = [];
  readonly #filled = new Set<number>();
  /** This holds if the user was the last to scroll. The preview scrolls too, and so does the browser when heights change. */
  #isUserScrolled = false;

  constructor(className: string, label: string, filler: SectionFiller) {
    this.element = element('div', `pane ${className}`);
    Object.assign(this.element, { role: 'region', ariaLabel: label, tabIndex: 0 });
    this.#filler = filler;
    for (const name of ['wheel', 'keydown', 'pointerdown'])
      this.element.addEventListener(name, () => (this.#isUserScrolled = true), { passive: true });
    this.element.addEventListener('scroll', () => {
      this.#fillNear();
      this.onScroll(this.#isUserScrolled);
    });
  }

  get isShown(): boolean {
    return this.element.clientHeight > 0 && this.#sections.length > 0;
  }

  /** The point of reference runs down the view as the pane scrolls, so that two panes reach their ends together. */
  get place(): ScrollPosition {
    const { scrollTop, scrollHeight, clientHeight } = this.element;
    return this.positionAt(scrollHeight > clientHeight ? scrollTop / (scrollHeight - clientHeight) : 0);
  }

  /** Lists the pages on screen, starting with the one that shows most. */
  get visible(): number[] {
    const { scrollTop, clientHeight } = this.element;
    const shown = (page: number): number => {
      const { offsetTop, offsetHeight } = this.#sections[page - 1];
      return Math.min(offsetTop + offsetHeight, scrollTop + clientHeight) - Math.max(offsetTop, scrollTop);
    };
    return this.#pagesBetween(0, 1).sort((a, b) => shown(b) - shown(a));
  }

  sectionOf(page: number): HTMLElement | undefined {
    return this.#sections[page - 1];
  }

  positionAt(down: number): ScrollPosition {
    const y = this.element.scrollTop + down * this.element.clientHeight;
    const page = this.#pageAt(y);
    const { offsetTop = 0, offsetHeight = 0 } = this.sectionOf(page) ?? {};
    return { at: page + clamp((y - offsetTop) / (offsetHeight || 1), 0, MAX_SHARE), down };
  }

  setPageCount(count: number): void {
    for (const section of this.#sections.splice(count)) section.remove();
    for (const page of this.#filled) if (page > count) this.#filled.delete(page);
    while (this.#sections.length < count) {
      const section = this.element.appendChild(element('section', ''));
      section.dataset.page = String(this.#sections.push(section));
      this.#filler.reserve(section, this.#sections.length);
    }
  }

  /** Without `pages`, it refreshes all. */
  refresh(pages: Iterable<number> = this.#sections.map((_, at) => at + 1)): void {
    for (const page of pages) {
      const section = this.sectionOf(page);
      if (section) this.#filler[this.#filled.has(page) ? 'fill' : 'reserve'](section, page);
    }
    this.#fillNear();
  }

  scrollTo({ at, down }: ScrollPosition): void {
    const page = Math.min(this.#sections.length, Math.floor(at));
    this.#scroll(
      page,
      ({ offsetTop, offsetHeight }) => offsetTop + (at % 1) * offsetHeight - down * this.element.clientHeight,
    );
  }

  /** Brings what the first matching selector finds to the top, or else into view if it is not. */
  reveal(page: number, selectors: readonly string[], toTop: boolean): void {
    this.#scroll(page, (section) => {
      const { scrollTop, clientWidth, clientHeight } = this.element;
      const node = selectors.map((selector) => section.querySelector(selector)).find(Boolean) ?? section;
      const { left, top, width, height } = node.getBoundingClientRect();
      const frame = this.element.getBoundingClientRect();
      const [x, y] = [left - frame.left, top - frame.top];
      if (toTop) return scrollTop + y - MARGIN.atTop;
      if (x < 0 || x + Math.min(width, clientWidth - MARGIN.least) > clientWidth)
        this.element.scrollLeft += x - Math.max(MARGIN.least, (clientWidth - width) / 2);
      return y >= 0 && y + Math.min(height, clientHeight / 2) <= clientHeight
        ? scrollTop
        : scrollTop + y - Math.max(MARGIN.least, (clientHeight - height) / 2);
    });
  }

  /** Whether some of what the selector finds is on screen. */
  shows(selector: string): boolean {
    const box = this.element.querySelector(selector)?.getBoundingClientRect();
    const frame = this.element.getBoundingClientRect();
    return box !== undefined && box.bottom > frame.top && box.top < frame.bottom;
  }

  /** This scrolls twice, since the pages that come into reach take their real heights. */
  #scroll(page: number, target: (section: HTMLElement) => number): void {
    const section = this.sectionOf(page);
    if (!section || !this.isShown) return;
    this.#isUserScrolled = false;
    for (let round = 0; round < 2; round++) {
      this.#fill(page);
      this.element.scrollTop = target(section);
      this.#fillNear();
    }
  }

  #fill(page: number): void {
    if (this.#filled.has(page)) return;
    this.#filled.add(page);
    this.#filler.fill(this.#sections[page - 1], page);
  }

  #fillNear(): void {
    const near = this.#pagesBetween(-REACH, 1 + REACH);
    for (const page of this.#filled) {
      const section = this.#sections[page - 1];
      if (near.includes(page) || section.contains(document.activeElement)) continue;
      this.#filled.delete(page);
      this.#filler.empty(section, page);
    }
    for (const page of [...this.visible, ...near]) this.#fill(page);
  }

  /** `from` and `to` are in heights of the view, from its top. */
  #pagesBetween(from: number, to: number): number[] {
    if (!this.isShown) return [];
    const [first, last] = [from, to].map((down) =>
      this.#pageAt(this.element.scrollTop + down * this.element.clientHeight),
    );
    return range(first, last + 1);
  }

  #pageAt(y: number): number {
    let low = 1;
    for (let high = this.#sections.length; low < high;) {
      const middle = (low + high + 1) >> 1;
      if (this.#sections[middle - 1].offsetTop <= y + 1) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}
