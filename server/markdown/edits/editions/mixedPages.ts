// While a new edition is read, the result has pages of both editions. Text is joined across such a page break only where
// the earlier edition's was, and at the same words.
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

/** This many letters and digits at a page break must be as they were. */
const EDGE_LETTERS = 24;

/** A page of unknown origin counts as one of any edition. */
export const isOfEdition = ({ sourceHash }: Page, hash: string): boolean => (sourceHash ?? hash) === hash;

/** Returns copies of the pages in the order of their numbers, without the leftovers, and ready to be assembled. */
export function mixPages(staying: readonly Page[], fresh: readonly Page[], former: FormerEdition): Page[] {
  const arriving = new Set(fresh);
  const joinsByPage = new Map<number, FormerRegion[]>();
  for (const [at, second] of former.regions.entries()) {
    const first = former.regions[at - 1] as FormerRegion | undefined;
    if (second.joint !== undefined && second.kind !== 'footnote' && first?.page === second.page - 1)
      joinsByPage.set(second.page, [first, second]);
  }
  const pages = [...staying, ...fresh].sort((a, b) => a.number - b.number);
  return pages.map((page, at) => {
    const previous = pages[at - 1] as Page | undefined;
    const copy = { ...page, regions: page.regions.filter((region) => !isLeftover(region)) };
    delete copy.startsAnew;
    if (!previous) return copy;
    if (arriving.has(previous)) copy.regions = copy.regions.map((region) => relinked(region, copy.regions, previous));
    if (!mayJoin(previous, page, joinsByPage.get(page.number), former.replacedBy)) copy.startsAnew = true;
    return copy;
  });
}

/** `formerJoin` holds the two regions that the earlier edition joined across this page break. */
function mayJoin(previous: Page, page: Page, formerJoin: FormerRegion[] | undefined, hash: string): boolean {
  if (isOfEdition(previous, hash) === isOfEdition(page, hash)) return true;
  if (!formerJoin) return false;
  const [first, second] = formerJoin;
  const textsOfKind = ({ regions }: Page, { kind }: FormerRegion): string[] =>
    regions
      .filter((region) => region.kind === kind && !isLeftover(region))
      .map(({ original, markdown }) => lettersAndDigits(original ?? markdown));
  return isOfEdition(page, hash)
    ? !!textsOfKind(page, second).at(0)?.includes(lettersAndDigits(second.text).slice(0, EDGE_LETTERS))
    : !!textsOfKind(previous, first).at(-1)?.includes(lettersAndDigits(first.text).slice(-EDGE_LETTERS));
}

/** Undoes a join to a page that is being replaced, since the id that it names belongs to another region there. */
function relinked(region: Region, siblings: readonly Region[], previous: Page): Region {
  if (!region.continues || siblings.some(({ id }) => id === region.continues)) return region;
  const table = previous.regions.findLast(({ kind }) => kind === 'table');
  // An edited table keeps the empty header that its join gave it, and would get a second one from a new join.
  const staysJoined = isTouched(region) && EMPTY_HEADER.test(region.markdown) && table?.markdown.startsWith('|');
  return { ...region, continues: staysJoined ? table!.id : undefined };
}
