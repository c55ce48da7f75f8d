// Merges pages of a changed source. Its text may have gone anywhere, so the user's work is matched to it by content.
// Work whose place is not yet known waits in the result as a leftover, and is tried again with each group of pages.
import { settlePages } from '../../../structure/settler';
import {
  isLeftover,
  isTouched,
  type FormerEdition,
  type FormerRegion,
  type Page,
  type Region,
} from '../../../core/page';
import { fileOf, freeFigureId, withId } from '../figureFiles';
import type { Merged, Merging } from '../merging';
import type { SourceMap } from '../sourceMap';
import { blocksOf, brokenWordsIn, outlineOf, type Block } from './blocks';
import { Carrier } from './carry';
import { Coverage } from './coverage';
import { guestsIn, seat, type Fate } from './guests';
import { isFlagged, lodge } from './leftovers';
import { Lineage } from './lineage';
import { placeWork } from './placeWork';
import { isOfEdition, sideBySide } from './seams';
import { worksOf } from './work';

/** None of the `fresh` pages has been read from the edition `hash` before. */
export function mergeEdition(
  map: SourceMap,
  fresh: readonly Page[],
  hash: string,
  stored: FormerEdition | undefined,
  { isChosen, pageCount, unread, pending = unread, pageMarkers = false }: Merging,
): Merged & { former?: FormerEdition } {
  // `old` has what is still of the earlier edition, and `pages` the result to be. Both have the user's text.
  const typed = map.pages.map((page) => ({ ...page, regions: page.regions.map((region) => map.current(region)) }));
  const old = typed.map((page) =>
    isOfEdition(page, hash) ? { ...page, regions: page.regions.filter(isLeftover) } : page,
  );
  const isUnderWay = stored?.replacedBy === hash;
  const former = { replacedBy: hash, regions: isUnderWay ? withUnlisted(stored.regions, old) : outlineOf(old) };
  const arriving = new Set(fresh.map(({ number }) => number));
  const staying = typed.filter(({ number }) => number <= pageCount && !arriving.has(number));
  const pages = settlePages(sideBySide(staying, fresh, former), { pageMarkers });
  const regions = new Map(pages.flatMap((page) => page.regions.map((region) => [region.id, region])));

  const unmoved = new Map<string, Fate>();
  for (const { id } of staying.flatMap((page) => page.regions.filter((region) => !isLeftover(region))))
    unmoved.set(id, { own: [regions.get(id)!], first: regions.get(id), last: regions.get(id) });
  const guests = guestsIn(map);
  // A page whose text was all deleted comes back when it is asked for by number.
  const worked = old.filter((page) => !(isChosen && arriving.has(page.number) && page.regions.every(isBlank)));
  const live = worked
    .flatMap((page) => page.regions)
    // To delete one's own side of a conflict is to choose the source's.
    .filter((region) => region.markdown !== '' || !isFlagged(map.find(region.id)!.region, 'changed'));
  const byFormerId = new Map(live.map((region) => [(isUnderWay && region.formerId) || region.id, region]));
  const works = worksOf(former.regions, byFormerId, guests, (id) => unmoved.get(id)?.last);

  const renewed = pages.filter((page) => isOfEdition(page, hash));
  const outlines = [
    former.regions.map((one, at) => ({ ...one, text: works[at]?.base ?? one.text })),
    outlineOf(renewed),
  ];
  const broken = brokenWordsIn(...outlines);
  const [earlier, later] = outlines.map((outline) => blocksOf(outline, broken));
  const wanted = earlier.filter((_, at) => works[at]?.isWorkedOn || works[at]?.isHost || works[at]?.isMoved);
  const lineage = new Lineage(earlier, later, new Set(wanted));
  const read = new Set(renewed.filter(({ failure }) => !failure).map(({ number }) => number));
  const isJobDone = pending.every((number) => arriving.has(number));
  const coverage = new Coverage(lineage, read, pageCount, isJobDone);
  const regionOf = ({ id }: Block): Region => regions.get(id)!;
  const carrier = new Carrier(lineage, broken, regionOf);
  const placed = placeWork(earlier, works, { lineage, coverage, carrier, regionOf });
  carrier.dropBareHeaders(later);

  lodge(pages, placed.lodgings);
  for (const page of pages)
    page.regions = page.regions.filter((one) => !placed.taken.has(one) && !carrier.absorbed.has(one));
  const ids = nameFigures(pages, fresh);
  const settled = settlePages(pages, { pageMarkers });
  const fates = new Map([...[...unmoved].filter(([id]) => !placed.fates.has(id)), ...placed.fates]);
  const leftovers = placed.lodgings.map(({ leftover }) => leftover);
  const isUnfinished = !coverage.isComplete && (renewed.length < pages.length || leftovers.length > 0);
  // A leftover may yet find its place, and then has another id.
  const kept = [...placed.kept, ...(isJobDone ? leftovers.filter((one) => isTouched(one) && !isBlank(one)) : [])];
  return {
    pages: settled,
    parts: seat(map, settled, guests, fates),
    kept: [...new Set(kept.map(({ id }) => id))],
    ids,
    former: isUnfinished ? former : undefined,
  };
}

/** A region may have come into an old page's Markdown since the source changed, as a header does that no longer repeats. */
function withUnlisted(outline: readonly FormerRegion[], old: readonly Page[]): FormerRegion[] {
  const listed = new Set(outline.map(({ id }) => id));
  const unlisted = old.map((page) => ({
    ...page,
    regions: page.regions.filter(({ id, formerId }) => !listed.has(formerId ?? id)),
  }));
  const result = [...outline];
  for (const region of outlineOf(unlisted))
    result.splice(result.findLastIndex(({ page }) => page <= region.page) + 1, 0, region);
  return result;
}

const isBlank = ({ markdown, leftOut }: Region): boolean => markdown === '' || leftOut === true;

/** Gives another id to each new figure whose file a kept figure has. Returns the ids of the regions whose files are to be written. */
function nameFigures(pages: readonly Page[], fresh: readonly Page[]): Map<string, string> {
  const arriving = new Set(fresh.flatMap(({ regions }) => regions.map(({ id }) => id)));
  const isNew = (region: Region): boolean =>
    arriving.has(region.id) && !isLeftover(region) && !(region.corrected && fileOf(region));
  const files = new Set(
    pages.flatMap(({ regions }) => regions.flatMap((one) => (isNew(one) ? [] : (fileOf(one) ?? [])))),
  );
  const ids = new Map<string, string>();
  for (const page of pages)
    for (const region of page.regions.filter(isNew)) {
      const id = region.kind === 'figure' && files.has(region.id) ? freeFigureId(files, page) : region.id;
      ids.set(region.id, id);
      Object.assign(region, withId(region, id));
    }
  return ids;
}
