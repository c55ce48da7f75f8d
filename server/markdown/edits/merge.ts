// Puts newly parsed pages into a result that a person may have worked on.
import { NOTES } from '../markdown';
import { partition } from '../../util/collections';
import type { FormerEdition, Page } from '../../core/page';
import { formatPages } from '../../api/pageRanges';
import { mergeEdition } from './editions/mergeEdition';
import { isOfEdition } from './editions/seams';
import { mergeReadings } from './mergeReadings';
import type { Merged, Merging } from './merging';
import { SourceMap, type Edition } from './sourceMap';
import { rewrite } from './write';

type Result = Edition & Pick<Merged, 'kept' | 'ids'>;

/** The `fresh` pages are all of one edition of the source. They may come in any order, and in any groups. */
export function mergePages(map: SourceMap, fresh: readonly Page[], merging: Merging): Result {
  const hash = fresh.at(0)?.sourceHash;
  const former = map.pages.find((page) => page.former)?.former;
  if (hash === undefined || (former?.replacedBy !== hash && map.pages.every((page) => isOfEdition(page, hash))))
    return written(map, { ...mergeReadings(map, fresh, merging), former }, merging);

  const renewed = new Set(map.pages.filter((page) => isOfEdition(page, hash)).map(({ number }) => number));
  const [again, first] = partition(fresh, ({ number }) => renewed.has(number));
  if (again.length === 0) return written(map, mergeEdition(map, first, hash, former, merging), merging);
  // The pages that are gone still hold work, which the edition's merge looks for.
  const reread = written(map, mergeReadings(map, again, { ...merging, pageCount: Infinity }), merging);
  const next = new SourceMap(reread);
  const result = written(next, mergeEdition(next, first, hash, former, merging), merging);
  return {
    ...result,
    kept: [...new Set([...reread.kept, ...result.kept])],
    ids: new Map([...reread.ids, ...result.ids]),
  };
}

function written(
  map: SourceMap,
  { pages, parts, former, ...tally }: Merged & { former?: FormerEdition },
  { pageCount, unread, pageMarkers = false }: Merging,
): Result {
  const present = new Set(pages.map(({ number }) => number));
  const missing = [...new Set([...unread, ...map.notedAsUnread(pageCount)])]
    .filter((number) => !present.has(number))
    .sort((a, b) => a - b);
  const note = missing.length > 0 ? [{ ...NOTES.unread(formatPages(missing)), page: Infinity }] : [];
  const edition = rewrite(map, pages, [...parts, ...note], pageMarkers);
  for (const page of edition.pages) delete page.former;
  if (former && edition.pages.length > 0) edition.pages[0].former = former;
  return { ...tally, ...edition };
}
