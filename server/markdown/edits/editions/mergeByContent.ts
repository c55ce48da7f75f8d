// Merges pages of a changed source. Its text may have gone anywhere, so the user's changes are matched to it by content.
// A change whose place is not yet known waits in the result as a leftover, and is tried again with each group of pages.
import { writeDocument } from '../../documentWriter';
import {
  isLeftover,
  isTouched,
  type FormerEdition,
  type FormerRegion,
  type Page,
  type Region,
} from '../../../core/page';
import { anchorSegments, replacedBy, type AnchoredSegment } from '../anchors';
import type { MergeOptions, MergePlan } from '../mergeTypes';
import { fileOf, renameClashes } from '../regionIds';
import type { SourceMap } from '../sourceMap';
import { Alignment } from './alignment';
import { BlockMerger } from './blockMerger';
import { baseTextsOf, blocksOf, brokenWordsIn, versionsOf } from './blocks';
import { Coverage } from './coverage';
import { repeatFurnitureChoices } from './furnitureChoices';
import { insertLeftovers, nameRivals } from './leftovers';
import { isOfEdition, mixPages } from './mixedPages';
import { placeChanges, type OurRegion } from './placeChanges';

/** None of the `fresh` pages has been read from the edition `hash` before. `stored` is the base that an earlier call left. */
export function mergeByContent(
  map: SourceMap,
  fresh: readonly Page[],
  hash: string,
  stored: FormerEdition | undefined,
  { isChosen, pageCount, unread, pending = unread, pageMarkers = false }: MergeOptions,
): MergePlan {
  // `old` holds what is still of the earlier edition, and `pages` is the result to be. Both have the user's text.
  const typed = map.pages.map((page) => ({ ...page, regions: page.regions.map((region) => map.current(region)) }));
  const old = typed.map((page) =>
    isOfEdition(page, hash) ? { ...page, regions: page.regions.filter(isLeftover) } : page,
  );
  const isUnderWay = stored?.replacedBy === hash;
  const former = { replacedBy: hash, regions: isUnderWay ? withUnlisted(stored.regions, old) : baseTextsOf(old) };
  const arriving = new Set(fresh.map(({ number }) => number));
  const staying = typed.filter(({ number }) => number <= pageCount && !arriving.has(number));
  const { pages } = writeDocument(mixPages(staying, fresh, former), { pageMarkers });
  repeatFurnitureChoices(
    old,
    pages.filter(({ number }) => arriving.has(number)),
  );
  const regions = new Map(regionsOf(pages).map((region) => [region.id, region]));
  const unmoved = new Map(
    regionsOf(staying).flatMap((region) => (isLeftover(region) ? [] : [[region.id, regions.get(region.id)!]])),
  );

  // The page breaks move with the text, so only a region can be an anchor.
  const anchored = anchorSegments(
    map,
    ({ region }) => region !== undefined,
    ({ region }) => region?.moved === true,
  );
  // A page whose text was all deleted comes back when it is asked for by number.
  const unrestored = old.filter((page) => !(isChosen && arriving.has(page.number) && page.regions.every(isBlank)));
  const live = regionsOf(unrestored).filter((region) => !isResolvedForSource(map, region));
  const byFormerId = new Map(live.map((region) => [(isUnderWay && region.formerId) || region.id, region]));
  const ourRegions = ourRegionsOf(former.regions, byFormerId, anchored, unmoved);

  const renewed = pages.filter((page) => isOfEdition(page, hash));
  const editions = [
    former.regions.map((one, at) => ({ ...one, text: ourRegions[at]?.base ?? one.text })),
    baseTextsOf(renewed),
  ];
  const broken = brokenWordsIn(editions);
  const [earlier, later] = editions.map((edition) => blocksOf(edition, broken));
  const alignment = new Alignment(earlier, later, new Set(earlier.filter((_, at) => ourRegions[at]?.isTracked)));
  const read = new Set(renewed.filter(({ failure }) => !failure).map(({ number }) => number));
  const isJobDone = pending.every((number) => arriving.has(number));
  const coverage = new Coverage(alignment, read, pageCount, isJobDone);
  const merger = new BlockMerger(alignment, broken, regions);
  const { successors, leftovers, kept, superseded } = placeChanges(earlier, ourRegions, {
    alignment,
    coverage,
    merger,
  });
  merger.dropBareHeaders(later);

  insertLeftovers(pages, leftovers);
  for (const page of pages)
    page.regions = page.regions.filter((one) => !superseded.has(one) && !merger.absorbed.has(one));
  const ids = renameFigures(pages, fresh);
  leftovers.forEach(nameRivals);
  // A leftover may yet find its place and get another id, so it is reported only at the end of the job.
  if (isJobDone)
    kept.push(...leftovers.map(({ leftover }) => leftover).filter((one) => isTouched(one) && !isBlank(one)));
  const stayed = [...unmoved]
    .filter(([id]) => !successors.has(id))
    .map(([id, region]) => [id, replacedBy(region)] as const);
  const isUnfinished = !coverage.isComplete && (renewed.length < pages.length || leftovers.length > 0);
  return {
    pages,
    successors: new Map([...stayed, ...successors]),
    anchored,
    fresh,
    kept: [...new Set(kept.map(({ id }) => id))],
    ids,
    former: isUnfinished ? former : undefined,
  };
}

const regionsOf = (pages: readonly Page[]): Region[] => pages.flatMap(({ regions }) => regions);
const isBlank = ({ markdown, leftOut }: Region): boolean => markdown === '' || leftOut === true;

/** By deleting their own side of a conflict, the user has chosen the source's. */
function isResolvedForSource(map: SourceMap, { id, markdown }: Region): boolean {
  return markdown === '' && map.find(id)!.region.flags.some(({ mergeReason }) => mergeReason === 'conflict');
}

/** Returns an entry for each region of the `base`. `live` holds those that are still in the result, by their ids in the base. */
function ourRegionsOf(
  base: readonly FormerRegion[],
  live: ReadonlyMap<string, Region>,
  anchored: readonly AnchoredSegment[],
  unmoved: ReadonlyMap<string, Region>,
): (OurRegion | undefined)[] {
  const anchors = new Set(anchored.map(({ anchor }) => anchor));
  const moved = new Set(anchored.map(({ segment }) => segment.id));
  return base.map(({ id, text }) => {
    const region = live.get(id);
    if (!region) return undefined;
    const versions = versionsOf(region, text);
    const isEdited = isTouched(region) && versions.ours !== versions.base;
    const isChanged = isEdited || (region.corrected === true && versions.ours !== '');
    const isMoved = moved.has(region.id);
    const isTracked = isChanged || isMoved || anchors.has(region.id);
    return { ...versions, region, isChanged, isMoved, isTracked, onOldPage: unmoved.get(region.id) };
  });
}

/** Adds to the base any region that has come into an old page's Markdown since, as a header does when it stops repeating. */
function withUnlisted(base: readonly FormerRegion[], old: readonly Page[]): FormerRegion[] {
  const listed = new Set(base.map(({ id }) => id));
  const unlisted = old.map((page) => ({
    ...page,
    regions: page.regions.filter(({ id, formerId }) => !listed.has(formerId ?? id)),
  }));
  const result = [...base];
  for (const region of baseTextsOf(unlisted))
    result.splice(result.findLastIndex(({ page }) => page <= region.page) + 1, 0, region);
  return result;
}

/** A corrected figure has kept its earlier file, so it does not count as new. */
function renameFigures(pages: readonly Page[], fresh: readonly Page[]): Map<string, string> {
  const arriving = new Set(regionsOf(fresh).map(({ id }) => id));
  return renameClashes(
    pages,
    (region) => arriving.has(region.id) && !isLeftover(region) && !(region.corrected && fileOf(region)),
  );
}
