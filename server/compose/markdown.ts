import type { ComposeOptions } from '../document/options';
import type { Page, Region } from '../document/page';

const isFurniture = ({ kind }: Region): boolean => kind === 'header' || kind === 'footer';
const isItem = ({ kind }: Region): boolean => kind === 'list' || kind === 'checkbox';

/** Joins pages as they come. The pieces that `add` returns make up the file, which ends in one newline. */
export class MarkdownJoiner {
  readonly #keepFurniture: boolean;
  #last: Region | undefined;

  constructor({ keepFurniture }: Pick<ComposeOptions, 'keepFurniture'>) {
    this.#keepFurniture = keepFurniture;
  }

  add(page: Page): string {
    let text = '';
    for (const region of page.regions) {
      if (region.markdown === '' || (isFurniture(region) && !this.#keepFurniture)) continue;
      if (this.#last && !(isItem(this.#last) && isItem(region))) text += '\n';
      text += `${region.markdown}\n`;
      this.#last = region;
    }
    return text;
  }
}
