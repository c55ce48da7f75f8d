import type { ComposeOptions } from '../document/options';
import type { Page, Region } from '../document/page';

type Written = Pick<Region, 'kind' | 'markdown'>;

const isFurniture = ({ kind }: Written): boolean => kind === 'header' || kind === 'footer';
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
    let text = '';
    for (const region of page.regions) {
      if (region.markdown === '' || (isFurniture(region) && !this.#keepFurniture)) continue;
      if (this.#last && !isTight(this.#last, region)) text += '\n';
      text += `${region.markdown}\n`;
      this.#last = region;
    }
    return text;
  }

  /** A comment of Pagefork's own. It never holds text from the document. */
  note(text: string): string {
    const gap = this.#last ? '\n' : '';
    this.#last = { kind: 'text', markdown: text };
    return `${gap}<!-- ${text} -->\n`;
  }
}
