// Puts pages of two editions side by side. Their texts are joined only where the earlier edition's were, at the same words.
import {
  isLeftover,
  isTouched,
  type FormerEdition,
  type FormerRegion,
  type Page,
  type Region,
} from '../../../core/page';
import { lettersAndDigits } from '../../../text/similarity';
import { EMPTY_HEADER } from './blocks';

// In letters and digits: how much of the text on a side of a page break must be as it was.
const EDGE = 24;

/** A page of unknown origin counts as one of any edition. */
export const isOfEdition = ({ sourceHash }: Page, hash: string): boolean => (sourceHash ?? hash) === hash;

/** In the order of their numbers, without the leftovers, and ready to be settled. */
export function sideBySide(staying: readonly Page[], fresh: readonly Page[], former: FormerEdition): Page[] {
  const arriving = new Set(fresh);
  const seams = new Map<number, FormerRegion[]>();
  for (const [at, second] of former.regions.entries()) {
    const first = former.regions[at - 1] as FormerRegion | undefined;
    if (second.joint !== undefined && second.kind !== 'footnote' && first?.page === second.page - 1)
      seams.set(second.page, [first, second]);
  }
  const pages = [...staying, ...fresh].sort((a, b) => a.number - b.number);
  return pages.map((page, at) => {
    const before = pages[at - 1] as Page | undefined;
    const own = page.regions.filter((region) => !isLeftover(region));
    const copy = {
      ...page,
      regions: before && arriving.has(before) ? own.map((one) => loosened(one, own, before)) : own,
    };
    if (before && !meet(before, page, seams.get(page.number), former.replacedBy)) copy.startsAnew = true;
    else delete copy.startsAnew;
    return copy;
  });
}

function meet(before: Page, page: Page, seam: FormerRegion[] | undefined, hash: string): boolean {
  if (isOfEdition(before, hash) === isOfEdition(page, hash)) return true;
  if (!seam) return false;
  const [first, second] = seam;
  const candidates = ({ regions }: Page, { kind }: FormerRegion): string[] =>
    regions
      .filter((one) => one.kind === kind && !isLeftover(one))
      .map((one) => lettersAndDigits(one.original ?? one.markdown));
  return isOfEdition(page, hash)
    ? !!candidates(page, second).at(0)?.includes(lettersAndDigits(second.text).slice(0, EDGE))
    : !!candidates(before, first).at(-1)?.includes(lettersAndDigits(first.text).slice(-EDGE));
}

/** Its join to a page that is replaced is made anew, since the id that it names is another region's by now. */
function loosened(region: Region, siblings: readonly Region[], before: Page): Region {
  if (!region.continues || siblings.some(({ id }) => id === region.continues)) return region;
  const table = before.regions.findLast(({ kind }) => kind === 'table');
  // An edited table keeps the empty header that its join gave it, and would get a second one.
  const goesOn = isTouched(region) && EMPTY_HEADER.test(region.markdown) && table?.markdown.startsWith('|');
  return { ...region, continues: goesOn ? table!.id : undefined };
}
