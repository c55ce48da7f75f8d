// Puts newly parsed pages into a result that a person may have worked on.
import { NOTES, OWN_NOTE } from '../compose/markdown';
import { clusters, groupBy } from '../document/collections';
import { centreY, shareInside } from '../document/geometry';
import { isFurniture, isTouched, type Flag, type Page, type Region } from '../document/page';
import { formatPages } from '../document/pageRanges';
import { essence } from '../document/similarity';
import { isAdded, type Edition, type Piece, type SourceMap } from './sourceMap';
import { freeId, partOf, writeParts, type Part } from './write';

// The share of the smaller box that two regions have in common when they are the same thing on the page.
const SAME_PLACE = 0.5;

const SOURCE_CHANGED: Flag = {
  code: 'disagreement',
  message: 'Your version is kept, but the source has changed here since. The new reading is beside it.',
};

export interface Merging {
  keepFurniture: boolean;
  /** Earlier pages past it are gone from the source. */
  pageCount: number;
  /** The pages that the job has yet to read. */
  unread: readonly number[];
}

export interface Merged extends Edition {
  /** The ids of the regions that stay as the user made them. */
  kept: string[];
  /** For each new region that is in the result, by the id that it was parsed with: the id that it has now. */
  ids: Map<string, string>;
}

export function mergePages(
  map: SourceMap,
  fresh: readonly Page[],
  { keepFurniture, pageCount, unread }: Merging,
): Merged {
  const pages = new Map(map.pages.map((page) => [page.number, page]));
  const gone = map.pages
    .filter(({ number }) => number > pageCount)
    .map((page) => ({ ...page, regions: [], sourceHash: fresh[0]?.sourceHash }));
  const incoming = [...fresh, ...gone].sort((a, b) => a.number - b.number);
  const replacesAll = map.pages.every((old) => incoming.some(({ number }) => number === old.number));
  const withFurniture = replacesAll ? keepFurniture : (map.hasFurniture ?? keepFurniture);

  // The note on what is unread is written anew.
  const pieces = map.pieces.filter(({ isNote, page }) => !isNote || page !== undefined);
  const placesByPage = groupBy(pieces.keys(), (at) => pieces[at].page);
  const slots = pieces.map((piece) => [partOf(map, piece)]);
  const inserted = Array.from({ length: pieces.length + 1 }, (): Part[] => []);
  const merged: Merged = { pages: [], text: '', kept: [], ids: new Map() };

  for (const page of incoming) {
    const old = pages.get(page.number) ?? { ...page, regions: [] };
    const places = placesByPage.get(page.number) ?? [];
    const stretch = places.length > 0 ? pieces.slice(places[0], places[places.length - 1] + 1) : [];
    if (isRearranged(old, stretch)) {
      merged.kept.push(...stretch.flatMap(({ region, page: on }) => (region && on === page.number ? region.id : [])));
      pages.set(page.number, keepWhole(map, old, page));
      continue;
    }
    const { regions, heirs } = mergeRegions(map, old, page, merged);
    if (page.number > pageCount && regions.length === 0) pages.delete(page.number);
    else pages.set(page.number, { ...page, regions });

    const shown = (region: Region): boolean => withFurniture || !isFurniture(region) || region.reader === 'user';
    const parts = partsOf(map, regions, stretch, heirs, shown);
    if (page.failure) parts.unshift(NOTES.failed(page.number));
    if (places.length > 0) {
      slots.fill([], places[0], places[0] + stretch.length);
      slots[places[0]] = parts;
    } else {
      const later = pieces.findIndex((piece) => (piece.page ?? 0) > page.number);
      inserted[later < 0 ? pieces.length : later].push(...parts);
    }
  }

  const missing = [...new Set([...unread, ...notedAsUnread(map, pageCount)])]
    .filter((number) => !pages.has(number))
    .sort((a, b) => a - b);
  const parts = inserted.flatMap((before, at) => [...before, ...(slots.at(at) ?? [])]);
  merged.text = writeParts(map, missing.length > 0 ? [...parts, NOTES.unread(formatPages(missing))] : parts);
  merged.pages = [...pages.values()].sort((a, b) => a.number - b.number);
  return merged;
}

function notedAsUnread(map: SourceMap, pageCount: number): number[] {
  const lists = map.pieces.flatMap((piece) => (piece.isNote && OWN_NOTE.exec(map.slice(piece))?.[2]) || []);
  return (lists.join().match(/\d+(-\d+)?/g) ?? []).flatMap((range) => {
    const [first, last = first] = range.split('-').map(Number);
    return Array.from({ length: Math.min(last, pageCount) - first + 1 }, (_, at) => first + at);
  });
}

/** The user has moved this page's text about, or put another page's into it. */
function isRearranged({ number, regions }: Page, stretch: readonly Piece[]): boolean {
  const order = stretch.flatMap(({ region }) => (region ? regions.indexOf(region) : []));
  return (
    stretch.some(({ page }) => page !== undefined && page !== number) ||
    order.some((at, index) => at < order[index - 1])
  );
}

const wordsOf = (regions: readonly Region[]): string =>
  essence(regions.map(({ original, markdown }) => (original ?? markdown).replace(/^!\[Figure\]\(\S*\)/, '')).join(''));

function hasChanged(old: Page, fresh: Page, before: readonly Region[], after: readonly Region[]): boolean {
  return old.sourceHash !== undefined && old.sourceHash !== fresh.sourceHash && wordsOf(before) !== wordsOf(after);
}

/** If the page itself has changed, its old hash stays, and so does the warning that it is out of date. */
function keepWhole(map: SourceMap, old: Page, fresh: Page): Page {
  const sourceHash = hasChanged(old, fresh, old.regions, fresh.regions) ? old.sourceHash : fresh.sourceHash;
  return { ...old, sourceHash, regions: old.regions.map((region) => map.current(region)) };
}

/**
 * Regions that overlap, old or new, form a group. A group with a touched region keeps its old ones, since a mixture would
 * repeat or lose text where the two parses cut the page differently. `heirs` gives what stands in each old region's place.
 */
function mergeRegions(
  map: SourceMap,
  old: Page,
  fresh: Page,
  merged: Merged,
): { regions: Region[]; heirs: Map<Region, Region> } {
  const isOld = (region: Region): boolean => old.regions.includes(region);
  const groups = clusters(
    [...old.regions, ...fresh.regions],
    (a, b) => isOld(a) !== isOld(b) && Math.max(shareInside(a.box, b.box), shareInside(b.box, a.box)) > SAME_PLACE,
  );
  const regions = [...fresh.regions];
  const heirs = new Map<Region, Region>();
  for (const group of groups) {
    const before = old.regions.filter((region) => group.includes(region));
    const after = fresh.regions.filter((region) => group.includes(region));
    const current = before.map((region) => map.current(region));
    if (!current.some(isTouched)) {
      for (const region of before) if (after.length > 0) heirs.set(region, after[after.length - 1]);
      continue;
    }
    const isStale = hasChanged(old, fresh, before, after);
    const kept = isStale
      ? current
          .filter(isTouched)
          .map((region) => ({ ...region, flags: region.markdown ? [...region.flags, SOURCE_CHANGED] : [] }))
      : current;
    for (const region of kept)
      heirs.set(
        before.find(({ id }) => id === region.id)!,
        region,
      );
    merged.kept.push(...kept.filter(isTouched).map(({ id }) => id));

    const below = regions.findIndex(
      ({ box }) => box[1] > centreY(kept[0].box) && box[0] < kept[0].box[2] && box[2] > kept[0].box[0],
    );
    regions.splice(after.length > 0 ? regions.indexOf(after[0]) : below < 0 ? regions.length : below, 0, ...kept);
    if (!isStale) for (const region of after) regions.splice(regions.indexOf(region), 1);
  }

  // A kept region keeps its id, which names its figure's file.
  const keptIds = new Set(regions.filter((region) => !fresh.regions.includes(region)).map(({ id }) => id));
  for (const [at, region] of regions.entries()) {
    if (!fresh.regions.includes(region)) continue;
    const id = keptIds.has(region.id) ? freeId(fresh, old, { ...fresh, regions }) : region.id;
    merged.ids.set(region.id, id);
    regions[at] = withId(region, id);
    for (const [from, heir] of heirs) if (heir === region) heirs.set(from, regions[at]);
  }
  return { regions, heirs };
}

function withId(region: Region, id: string): Region {
  const markdown =
    region.kind === 'figure' ? region.markdown.replace(`/${region.id}.png)`, `/${id}.png)`) : region.markdown;
  const move = markdown.length - region.markdown.length;
  const flags = region.flags.map(({ span, ...flag }) =>
    span ? { ...flag, span: { ...span, start: span.start + move, end: span.end + move } } : flag,
  );
  return move === 0 ? { ...region, id, markdown } : { ...region, id, markdown, flags };
}

/** Text that the user added follows the region that it followed before. */
function partsOf(
  map: SourceMap,
  regions: readonly Region[],
  stretch: readonly Piece[],
  heirs: ReadonlyMap<Region, Region>,
  isShown: (region: Region) => boolean,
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
    ...regions.flatMap((region) => [
      ...(isShown(region) ? [{ ...region, piece: pieceOf.get(region) }] : []),
      ...(added.get(region) ?? []),
    ]),
  ];
}
