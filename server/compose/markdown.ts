import type { ComposeOptions } from '../document/options';
import { isFurniture, type Page, type Region } from '../document/page';

type Written = Pick<Region, 'kind' | 'markdown'>;

const isItem = ({ kind }: Written): boolean => kind === 'list' || kind === 'checkbox';

/** List items need no blank line between them, unless an inner list starts at a number other than 1. */
function isTight(last: Written, next: Written): boolean {
  const opensInnerList = next.markdown.search(/\S/) > last.markdown.search(/\S/);
  return isItem(last) && isItem(next) && !(opensInnerList && /^ +(?!1[.)])\d/.test(next.markdown));
}

/** Joins pages as they come. The pieces that `add` returns make up the file, which ends in one newline. */
export class MarkdownJoiner {
  readonly #keepFurniture: boolean;
  #last: Written | undefined;

  constructor({ keepFurniture }: Pick<ComposeOptions, 'keepFurniture'>) {
    this.#keepFurniture = keepFurniture;
  }

  add(page: Page): string {
    const shown = page.regions.filter(
      (region) => region.markdown !== '' && (this.#keepFurniture || !isFurniture(region)),
    );
    return shown.map((region) => this.#write(region)).join('');
  }

  /** A comment of Pagefork's own. It never holds text from the document. */
  note(text: string): string {
    return this.#write({ kind: 'text', markdown: `<!-- ${text} -->` });
  }

  #write(next: Written): string {
    const gap = this.#last && !isTight(this.#last, next) ? '\n' : '';
    this.#last = next;
    return `${gap}${next.markdown}\n`;
  }
}
