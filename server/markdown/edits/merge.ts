// Puts newly parsed pages into a result that the user may have changed. If the source is the same, regions are matched by
// their boxes and the user's version wins. If it is a new edition, they are matched by content and merged three ways.
import { NOTES } from '../markdown';
import { partition } from '../../util/collections';
import type { Page } from '../../core/page';
import { formatPages } from '../../api/pageRanges';
import { mergeByContent } from './editions/mergeByContent';
import { isOfEdition } from './editions/mixedPages';
import { mergeByBoxes } from './mergeByBoxes';
import type { MergeOptions, MergePlan, MergeReport } from './mergeTypes';
import { SourceMap, type Snapshot } from './sourceMap';
import { rewrite } from './write';

/** The `fresh` pages are all of one edition of the source. They may come in any order, and in any groups. */
export function mergePages(map: SourceMap, fresh: readonly Page[], options: MergeOptions): Snapshot & MergeReport {
  const hash = fresh.at(0)?.sourceHash;
  const former = map.pages.find((page) => page.former)?.former;
  if (hash === undefined || (former?.replacedBy !== hash && map.pages.every((page) => isOfEdition(page, hash))))
    return write(map, { ...mergeByBoxes(map, fresh, options), former }, options);

  const alreadyRead = new Set(map.pages.filter((page) => isOfEdition(page, hash)).map(({ number }) => number));
  const [readAgain, readFirst] = partition(fresh, ({ number }) => alreadyRead.has(number));
  if (readAgain.length === 0) return write(map, mergeByContent(map, readFirst, hash, former, options), options);
  // Pages that are gone from the source must outlast this step, since the merge by content looks for changes on them.
  const first = write(map, mergeByBoxes(map, readAgain, { ...options, pageCount: Infinity }), options);
  const next = new SourceMap(first);
  const second = write(next, mergeByContent(next, readFirst, hash, former, options), options);
  return {
    ...second,
    kept: [...new Set([...first.kept, ...second.kept])],
    ids: new Map([...first.ids, ...second.ids]),
  };
}

function write(map: SourceMap, plan: MergePlan, options: MergeOptions): Snapshot & MergeReport {
  const present = new Set(plan.pages.map(({ number }) => number));
  const missing = [...new Set([...options.unread, ...map.notedAsUnread(options.pageCount)])]
    .filter((number) => !present.has(number))
    .sort((a, b) => a - b);
  const ending = missing.length > 0 ? [NOTES.unread(formatPages(missing))] : [];
  const { pages, text } = rewrite(map, plan, options.pageMarkers ?? false, ending);
  for (const page of pages) delete page.former;
  if (plan.former && pages.length > 0) pages[0].former = plan.former;
  return { pages, text, kept: plan.kept, ids: plan.ids };
}
