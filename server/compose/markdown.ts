import type { Page, Region } from '../document/page';

export type Written = Pick<Region, 'kind' | 'markdown'>;

/** A line of Pagefork's own. Its groups are the page that failed, and the pages that are unread. */
export const OWN_NOTE =
  /^<!-- (?:Page (\d+) could not be read|Parsing was cancelled after page \d+|Not read yet: pages? ([\d,-]+))\. -->$/;

/** They never hold text from the document. */
export const NOTES = {
  failed: (page: number): Written => note(`Page ${page} could not be read`),
  cancelled: (lastPage: number): Written => note(`Parsing was cancelled after page ${lastPage}`),
  unread: (pages: string): Written => note(`Not read yet: ${/[,-]/.test(pages) ? 'pages' : 'page'} ${pages}`),
};

function note(text: string): Written {
  return { kind: 'text', markdown: `<!-- ${text}. -->` };
}

export const isItem = ({ kind }: Written): boolean => kind === 'list' || kind === 'checkbox';

/** List items need no blank line between them, unless an inner list starts at a number other than 1. */
export function isTight(last: Written, next: Written): boolean {
  const opensInnerList = next.markdown.search(/\S/) > last.markdown.search(/\S/);
  return isItem(last) && isItem(next) && !(opensInnerList && /^ +(?!1[.)])\d/.test(next.markdown));
}

/** Joins pages as they come. The pieces that it returns make up the file, which ends in one newline. */
export class MarkdownJoiner {
  #last: Written | undefined;

  add(page: Page): string {
    const shown = page.regions.filter(({ markdown, leftOut }) => markdown !== '' && !leftOut);
    return shown.map((region) => this.write(region)).join('');
  }

  write(next: Written): string {
    const gap = this.#last && !isTight(this.#last, next) ? '\n' : '';
    this.#last = next;
    return `${gap}${next.markdown}\n`;
  }
}
