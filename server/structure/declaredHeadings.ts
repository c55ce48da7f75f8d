import { textOf, type PageBlock } from '../core/block';
import { minBy } from '../util/collections';
import type { RegionFeatures } from '../core/features';
import { isHeading } from '../core/page';
import type { PageFacts } from '../core/facts';
import { lettersAndDigits, similarity } from '../text/similarity';
import { flattenScripts } from '../text/text';

const MAX_CHARACTERS = 200;
/** The similarity above which a block that is labelled a heading matches a declared one. */
const SAME_HEADING = 0.9;
// A bookmark often lacks the number that is printed.
const NUMBER = /^((chapter|section|part|appendix) )?(\d+|[A-Z]|[IVX]+)(\.\d+)*[.:)]? /i;
// Scanners give each page a bookmark.
const PAGE_NAME = /^(page)?\d*$/;
const MAY_BE_HEADING: PageBlock['kind'][] = ['title', 'heading', 'text', 'list', 'header'];

type Declared = Pick<RegionFeatures, 'bookmark' | 'tag'>;

const keyOf = (text: string): string => lettersAndDigits(flattenScripts(text)).toLowerCase();

/** The blocks that the file's bookmarks and tags name as headings, with their levels. */
export function declaredHeadings(blocks: readonly PageBlock[], facts: PageFacts | undefined): Map<PageBlock, Declared> {
  const found = new Map<PageBlock, Declared>();
  const candidates = blocks
    .filter((block) => MAY_BE_HEADING.includes(block.kind) && textOf(block).length <= MAX_CHARACTERS)
    .map((block) => ({ block, whole: keyOf(textOf(block)), bare: keyOf(textOf(block).replace(NUMBER, '')) }));

  function declare(source: keyof Declared, title: string, level: number, top?: number): void {
    const [whole, bare] = [keyOf(title), keyOf(title.replace(NUMBER, ''))];
    if (PAGE_NAME.test(whole) || title.length > MAX_CHARACTERS) return;
    const matches = candidates.filter(
      (one) =>
        !found.get(one.block)?.[source] &&
        ([one.whole, one.bare].includes(whole) ||
          one.whole === bare ||
          (isHeading(one.block) && similarity(one.whole, whole) > SAME_HEADING)),
    );
    // The same words may also be in the running header, so the label counts first, and then the distance.
    const best = minBy(matches, ({ block }) => {
      const doubt = isHeading(block) ? 0 : block.kind === 'header' ? 2 : 1;
      return doubt + (top === undefined ? 0 : Math.abs(block.box[1] - top));
    });
    if (best) found.set(best.block, { ...found.get(best.block), [source]: level });
  }

  for (const { title, level, top } of facts?.bookmarks ?? []) declare('bookmark', title, level, top);
  for (const { text, level } of facts?.taggedHeadings ?? []) declare('tag', text, level);
  return found;
}
