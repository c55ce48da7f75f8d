// Merges pages that were read again from the same source. Nothing has moved, so regions are matched by their boxes.
import { clusters, groupBy, runsOf } from '../../util/collections';
import { centreY, overlapX, shareInside, WHOLE_PAGE } from '../../core/geometry';
import { isLeftover, isTouched, type Page, type Region } from '../../core/page';
import { inPageOrder, unchangedSuccessors, type Successors } from './anchors';
import type { MergeOptions, MergePlan } from './mergeTypes';
import { renameClashes } from './regionIds';
import { isCutOff } from './repairs/replace';
import type { Segment, SourceMap } from './sourceMap';

/** Two regions are the same thing on the page if they have more than this share of the smaller box in common. */
const MIN_SHARED_AREA = 0.5;

export function mergeByBoxes(map: SourceMap, fresh: readonly Page[], { isChosen, pageCount }: MergeOptions): MergePlan {
  const pages = new Map(map.pages.map((page) => [page.number, page]));
  const gone = map.pages.filter(({ number }) => number > pageCount);
  const incoming = [...fresh, ...gone.map((page) => ({ ...page, regions: [], failure: undefined }))]
    .map((page) => ({ ...page, regions: page.regions.map((region) => ({ ...region })) }))
    .sort((a, b) => a.number - b.number);
  const newRegions = new Set<Region>(incoming.flatMap(({ regions }) => regions));
  // The files of figures that are replaced or unused may still be on disk, so no region is renamed to one of their ids.
  const retired = incoming.flatMap((page) => [...page.regions, ...(pages.get(page.number)?.regions ?? [])]);
  const ordered = inPageOrder(map).filter(({ page }) => page !== undefined);
  const indicesByPage = groupBy(ordered.keys(), (at) => ordered[at].page);
  const successors = unchangedSuccessors(map);
  const kept: Region[] = [];

  for (const page of incoming) {
    const indices = indicesByPage.get(page.number) ?? [];
    const segments = indices.map((at) => ordered[at]);
    const isRestored = isChosen && segments.every(({ isMarker }) => isMarker);
    const old = (isRestored ? [] : (pages.get(page.number)?.regions ?? [])).map((region) => map.current(region));
    if (isRearranged(old, segments, indices)) {
      kept.push(...segments.flatMap(({ region }) => region ?? []));
      pages.set(page.number, { ...pages.get(page.number)!, sourceHash: page.sourceHash, regions: old });
      continue;
    }
    const { regions, matches } = mergeRegions(old, page.regions);
    kept.push(...old.filter((region) => isTouched(region) && regions.includes(region)));
    setSuccessors(successors, segments, regions, matches);
    if (page.number > pageCount && regions.length === 0) pages.delete(page.number);
    else pages.set(page.number, { ...page, regions });
  }

  const merged = [...pages.values()].sort((a, b) => a.number - b.number);
  const ids = renameClashes(merged, (region) => newRegions.has(region), retired);
  return { pages: merged, successors, fresh, kept: kept.map(({ id }) => id), ids };
}

/** Tells whether the user has moved a page's text about, or put another page's into it. Such a page is kept whole. */
function isRearranged(regions: readonly Region[], segments: readonly Segment[], indices: readonly number[]): boolean {
  const order = segments.flatMap(({ region }) => (region ? regions.findIndex(({ id }) => id === region.id) : []));
  return indices.some((index, at) => index !== indices[0] + at) || order.some((index, at) => index < order[at - 1]);
}

/** A page that failed has one placeholder. What the user typed into it says nothing about what a later reading holds. */
function isPlaceholder({ box, original, markdown }: Region): boolean {
  return (original ?? markdown) === '' && box.join() === WHOLE_PAGE.join();
}

function isSamePlace(a: Region, b: Region): boolean {
  const shared = Math.max(shareInside(a.box, b.box), shareInside(b.box, a.box));
  return shared > MIN_SHARED_AREA && isPlaceholder(a) === isPlaceholder(b);
}

/**
 * Old and new regions that overlap form a group. If the user has changed one of its old regions, all of those stay, since
 * a mixture would repeat or lose text where the two parses cut the page differently.
 * `matches` holds, by the id of each old region, the regions of the result that cover it.
 */
function mergeRegions(old: Region[], fresh: Region[]): { regions: Region[]; matches: Map<string, Region[]> } {
  const regions = [...fresh];
  const matches = new Map<string, Region[]>();
  for (const group of clusters(
    [...old, ...fresh],
    (a, b) => old.includes(a) !== old.includes(b) && isSamePlace(a, b),
  )) {
    const before = group.filter((region) => old.includes(region));
    const after = group.filter((region) => fresh.includes(region));
    const keepsOld = hasChangesToKeep(before, after);
    for (const region of before) matches.set(region.id, keepsOld ? [region] : after);
    if (!keepsOld) continue;
    regions.splice(after.length > 0 ? regions.indexOf(after[0]) : indexByBox(regions, before[0]), 0, ...before);
    for (const region of after) regions.splice(regions.indexOf(region), 1);
  }
  // The parts of a split may lie in other groups, and must stay in their order too.
  const isOrdered = old.some((region) => region.moved ?? isCutOff(region));
  return { regions: isOrdered ? inOldOrder(regions, old, matches) : regions, matches };
}

/** Keeps the order that the user gave to a page. A region that only the new reading has stays behind its neighbour. */
function inOldOrder(regions: Region[], old: readonly Region[], matches: ReadonlyMap<string, Region[]>): Region[] {
  const rankOf = (region: Region): number => old.findIndex(({ id }) => matches.get(id)!.includes(region));
  return runsOf(regions, (_, next) => rankOf(next) < 0)
    .sort(([a], [b]) => rankOf(a) - rankOf(b))
    .flat();
}

function hasChangesToKeep(before: readonly Region[], after: readonly Region[]): boolean {
  // That the user has checked a box where nothing could be read is no reason to go without its text.
  const isReadAtLast = before.some(isPlaceholder) || after.some(({ markdown }) => markdown !== '');
  const givesWay = ({ markdown, reader }: Region): boolean => isReadAtLast && markdown === '' && reader !== 'user';
  return before.some((region) => isLeftover(region) || (isTouched(region) && !givesWay(region)));
}

/** Returns the index of the first region that lies under this one in its column, or else the end. */
function indexByBox(regions: readonly Region[], { box }: Region): number {
  const below = regions.findIndex((other) => other.box[1] > centreY(box) && overlapX(other.box, box) > 0);
  return below < 0 ? regions.length : below;
}

/** A region that only the new reading has goes wherever its neighbour goes, and a note after the page stays after all of it. */
function setSuccessors(
  successors: Map<string, Successors>,
  segments: readonly Segment[],
  regions: readonly Region[],
  matches: ReadonlyMap<string, Region[]>,
): void {
  const ids = segments.flatMap(({ region }) => region?.id ?? []);
  const matched = new Set(ids.flatMap((id) => matches.get(id)!));
  const runs = runsOf(regions, (run, next) => !matched.has(next) || !run.some((region) => matched.has(region)));
  for (const id of ids) {
    const covering = matches.get(id)!;
    const movesWith = runs.filter((run) => run.some((region) => covering.includes(region))).flat();
    const last = (id === ids.at(-1) ? regions : covering).at(-1);
    successors.set(id, { replacements: covering.slice(-1), movesWith, last });
  }
}
