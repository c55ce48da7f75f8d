// Merges pages that were read again from the same source. Their boxes are where they were, so regions are matched by them.
import { NOTES } from '../markdown';
import { clusters, groupBy } from '../../util/collections';
import { centreY, shareInside, WHOLE_PAGE } from '../../core/geometry';
import { isLeftover, isTouched, type Page, type Region } from '../../core/page';
import { borrowedFiles, freeFigureId, withId } from './figureFiles';
import type { Merged, Merging } from './merging';
import { isAdded, type Piece, type SourceMap } from './sourceMap';
import { inPageOrder, partOf, type Part } from './write';

// The share of the smaller box that two regions have in common when they are the same thing on the page.
const SAME_PLACE = 0.5;

export function mergeReadings(map: SourceMap, fresh: readonly Page[], { isChosen, pageCount }: Merging): Merged {
  const pages = new Map(map.pages.map((page) => [page.number, page]));
  const gone = map.pages
    .filter(({ number }) => number > pageCount)
    .map((page) => ({ ...page, regions: [], failure: undefined }));
  const incoming = [...fresh, ...gone].sort((a, b) => a.number - b.number);

  // The note on what is unread is written anew.
  const pieces = inPageOrder(map).filter(({ isNote, page }) => !isNote || page !== undefined);
  const placesByPage = groupBy(pieces.keys(), (at) => pieces[at].page);
  const slots = pieces.map((piece) => [partOf(map, piece)]);
  const inserted = Array.from({ length: pieces.length + 1 }, (): Part[] => []);
  const merged: Pick<Merged, 'kept' | 'ids'> = { kept: [], ids: new Map() };

  for (const page of incoming) {
    const places = placesByPage.get(page.number) ?? [];
    const isDeleted = places.every((at) => pieces[at].isMarker);
    const old = (isChosen && isDeleted ? undefined : pages.get(page.number)) ?? { ...page, regions: [] };
    const stretch = places.length > 0 ? pieces.slice(places[0], places[places.length - 1] + 1) : [];
    if (isRearranged(old, stretch)) {
      merged.kept.push(...stretch.flatMap(({ region, page: on }) => (region && on === page.number ? region.id : [])));
      pages.set(page.number, {
        ...old,
        sourceHash: page.sourceHash,
        regions: old.regions.map((region) => map.current(region)),
      });
      continue;
    }
    const { regions, heirs } = mergeRegions(map, old, page, merged);
    if (page.number > pageCount && regions.length === 0) pages.delete(page.number);
    else pages.set(page.number, { ...page, regions });

    const own = [...(page.failure ? [NOTES.failed(page.number)] : []), ...partsOf(map, regions, stretch, heirs)];
    const parts = own.map((part) => ({ ...part, page: page.number }));
    if (places.length > 0) {
      slots.fill([], places[0], places[0] + stretch.length);
      slots[places[0]] = parts;
    } else {
      const later = pieces.findIndex((piece) => (piece.page ?? 0) > page.number);
      inserted[later < 0 ? pieces.length : later].push(...parts);
    }
  }

  return {
    ...merged,
    pages: [...pages.values()].sort((a, b) => a.number - b.number),
    parts: inserted.flatMap((before, at) => [...before, ...(slots.at(at) ?? [])]),
  };
}

/** The user has moved this page's text about, or put another page's into it. */
function isRearranged({ number, regions }: Page, stretch: readonly Piece[]): boolean {
  const order = stretch.flatMap(({ region }) => (region ? regions.indexOf(region) : []));
  return (
    stretch.some(({ page }) => page !== undefined && page !== number) ||
    order.some((at, index) => at < order[index - 1])
  );
}

/** It stands for a page that failed. What the user typed into it says nothing of what a later reading holds. */
function isPlaceholder({ box, original, markdown }: Region): boolean {
  return (original ?? markdown) === '' && box.join() === WHOLE_PAGE.join();
}

/**
 * Regions that overlap, old or new, form a group. A group with a touched region keeps its old ones, since a mixture would
 * repeat or lose text where the two parses cut the page differently. `heirs` gives what stands in each old region's place.
 */
function mergeRegions(
  map: SourceMap,
  old: Page,
  fresh: Page,
  merged: Pick<Merged, 'kept' | 'ids'>,
): { regions: Region[]; heirs: Map<Region, Region> } {
  const isOld = (region: Region): boolean => old.regions.includes(region);
  const groups = clusters(
    [...old.regions, ...fresh.regions],
    (a, b) =>
      isOld(a) !== isOld(b) &&
      isPlaceholder(a) === isPlaceholder(b) &&
      Math.max(shareInside(a.box, b.box), shareInside(b.box, a.box)) > SAME_PLACE,
  );
  const regions = [...fresh.regions];
  const heirs = new Map<Region, Region>();
  for (const group of groups) {
    const before = old.regions.filter((region) => group.includes(region));
    const after = fresh.regions.filter((region) => group.includes(region));
    const kept = before.map((region) => map.current(region));
    // To have checked a box where nothing could be read is no reason to go without its text.
    const isReadAtLast = before.some(isPlaceholder) || after.some(({ markdown }) => markdown !== '');
    const isCheckedBlank = ({ markdown, reader }: Region): boolean => markdown === '' && reader !== 'user';
    const stays = (region: Region): boolean =>
      isLeftover(region) || (isTouched(region) && !(isReadAtLast && isCheckedBlank(region)));
    if (!kept.some(stays)) {
      for (const region of before) if (after.length > 0) heirs.set(region, after[after.length - 1]);
      continue;
    }
    for (const [at, region] of before.entries()) heirs.set(region, kept[at]);
    merged.kept.push(...kept.filter(isTouched).map(({ id }) => id));

    const below = regions.findIndex(
      ({ box }) => box[1] > centreY(kept[0].box) && box[0] < kept[0].box[2] && box[2] > kept[0].box[0],
    );
    regions.splice(after.length > 0 ? regions.indexOf(after[0]) : below < 0 ? regions.length : below, 0, ...kept);
    for (const region of after) regions.splice(regions.indexOf(region), 1);
  }

  const borrowed = borrowedFiles(map);
  // A kept region keeps its id, which names its figure's file.
  const keptIds = new Set(regions.filter((region) => !fresh.regions.includes(region)).map(({ id }) => id));
  for (const [at, region] of regions.entries()) {
    if (!fresh.regions.includes(region)) continue;
    let { id } = region;
    if (keptIds.has(id)) id = freeFigureId(borrowed, fresh, old, { ...fresh, regions });
    else if (region.kind === 'figure' && borrowed.has(id)) id = freeFigureId(borrowed, fresh, { ...fresh, regions });
    merged.ids.set(region.id, id);
    regions[at] = withId(region, id);
    for (const [from, heir] of heirs) if (heir === region) heirs.set(from, regions[at]);
  }
  return { regions, heirs };
}

/** Text that the user added follows the region that it followed before. */
function partsOf(
  map: SourceMap,
  regions: readonly Region[],
  stretch: readonly Piece[],
  heirs: ReadonlyMap<Region, Region>,
): Part[] {
  const added = new Map<Region | undefined, Part[]>();
  const pieceOf = new Map<Region | undefined, Piece>();
  let heir: Region | undefined;
  for (const piece of stretch) {
    if (piece.region) pieceOf.set(heirs.get(piece.region), piece);
    heir = (piece.region && heirs.get(piece.region)) ?? heir;
    if (isAdded(piece)) added.set(heir, [...(added.get(heir) ?? []), partOf(map, piece)]);
  }
  return [
    ...(added.get(undefined) ?? []),
    ...regions.flatMap((region) => [{ ...region, piece: pieceOf.get(region) }, ...(added.get(region) ?? [])]),
  ];
}
