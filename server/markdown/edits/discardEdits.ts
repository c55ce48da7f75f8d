import { asParsed, isLeftover, isTouched, type Region } from '../../core/page';
import { SourceMap } from './sourceMap';
import { inPageOrder, partOf, rewrite, type Part } from './write';

/**
 * Makes some pages look as if nobody had worked on them, so that a merge replaces them whole. Text that the user added
 * goes too if it lies within such a page, and stays if it lies between two pages, since it may be about either.
 */
export function discardEdits(map: SourceMap, numbers: ReadonlySet<number>, pageMarkers: boolean): SourceMap {
  const pages = map.pages.map((page) =>
    numbers.has(page.number) ? { ...page, regions: page.regions.map(untouched) } : page,
  );
  const pieces = inPageOrder(map);
  const parts: Part[] = [];
  let [added, lastPage]: [Part[], number | undefined] = [[], undefined];
  const waiting = new Map(pages.filter(({ number }) => numbers.has(number)).map((page) => [page.number, page]));
  for (const piece of pieces) {
    const { page, region } = piece;
    if (page === undefined) {
      added.push(partOf(map, piece));
      continue;
    }
    if (page !== lastPage || !numbers.has(page)) parts.push(...added);
    [added, lastPage] = [[], page];
    if (!region || !numbers.has(page)) parts.push(partOf(map, piece));
    else {
      // All its regions stand where the first of them does, in the order that they were read in.
      parts.push(...(waiting.get(page)?.regions ?? []).map((own) => ({ ...own, page })));
      waiting.delete(page);
    }
  }
  return new SourceMap(rewrite(map, pages, [...parts, ...added], pageMarkers));
}

/** Always a copy, since the map would give its own region the user's text again. */
function untouched(region: Region): Region {
  if (!isTouched(region) && !isLeftover(region)) return { ...region };
  const marks = { original: undefined, parsed: undefined, corrected: undefined, formerId: undefined };
  return { ...region, ...marks, markdown: asParsed(region), reader: 'model', flags: [] };
}
