// An edition is changed as a list of parts in the order of their pages, as if nothing were joined. It is then put together again.
import { isDeepStrictEqual } from 'node:util';
import { settlePages } from '../../structure/settler';
import { carriesOn, drawnTogether, isItem, isTight, markerHolder, writtenRegions, type Written } from '../markdown';
import { memoizeWeakly } from '../../util/collections';
import type { Page, Region } from '../../core/page';
import { LIST_ITEM } from './lineOwners';
import { isAdded, type Edition, type Piece, type SourceMap } from './sourceMap';

/** A part of the Markdown to be. `piece` is where it stands now. */
export interface Part extends Written {
  piece?: Piece;
  page?: number;
}

export function partOf(map: SourceMap, piece: Piece): Part {
  const markdown = map.slice(piece);
  const isOneItem = LIST_ITEM.test(markdown) && !markdown.includes('\n\n');
  const page = piece.page ?? (piece.isNote ? Infinity : undefined);
  return { id: piece.region?.id, markdown, kind: isOneItem ? 'list' : 'text', piece, page };
}

/** A piece that a join drew forward goes back behind what it passed. */
export function inPageOrder({ pages, pieces }: SourceMap): Piece[] {
  const ranks = new Map(pages.flatMap(({ regions }) => regions).map((region, at) => [region, at]));
  const ordered = [...pieces];
  for (let at = pieces.length - 1; at > 0; at--) {
    const { region } = pieces[at];
    if (!region || !carriesOn(pieces[at - 1].region, region)) continue;
    let to = at;
    for (let next = at + 1; next < ordered.length; next++) {
      const other = ordered[next].region;
      if (other && ranks.get(other)! < ranks.get(region)!) to = next;
      else if (!isAdded(ordered[next])) break;
    }
    ordered.copyWithin(at, at + 1, to + 1)[to] = pieces[at];
  }
  return ordered;
}

/** Settles the pages as the command line does, and writes the parts with their regions' new text. */
export function rewrite(map: SourceMap, pages: readonly Page[], parts: readonly Part[], pageMarkers: boolean): Edition {
  const current = (region: Region): Region => (map.find(region.id)?.region === region ? map.current(region) : region);
  const typed = pages.map((page) => ({ ...page, regions: page.regions.map(current) }));
  const settled = settlePages(typed, { pageMarkers });
  return {
    text: writeParts(map, updated(parts, settled)),
    // Typing stays out of the JSON where nothing else has changed.
    pages: settled.map((page, at) => ({
      ...page,
      regions: page.regions.map((region, index) => {
        const [stored, edited] = [pages[at].regions[index], typed[at].regions[index]];
        return edited !== stored && isDeepStrictEqual(region, edited) ? stored : region;
      }),
    })),
  };
}

/** With the markers and the regions that had no part yet. */
function updated(parts: readonly Part[], pages: readonly Page[]): Part[] {
  const written = new Map(pages.flatMap(writtenRegions).map((region) => [region.id, region]));
  const markers = new Map(pages.map((page) => [page.number, markerHolder(page) ? undefined : page.marker]));
  const result = parts.flatMap((part): Part | Part[] => {
    if (!part.piece?.isMarker) return { ...part, ...written.get(part.id), kind: part.kind };
    const markdown = markers.get(part.page!);
    markers.delete(part.page!);
    return markdown ? { ...part, markdown } : [];
  });
  const present = new Set(result.map(({ id }) => id));
  const insert = (part: Part, at: number): void => void result.splice(at < 0 ? result.length : at, 0, part);
  for (const { number, regions } of pages) {
    let last: string | undefined;
    for (const { id } of regions) {
      const region = written.get(id)!;
      if (!present.has(id) && region.markdown === '') continue;
      const isLater = ({ page = 0, id: other }: Part): boolean =>
        page > number || (page === number && other !== undefined);
      if (!present.has(id))
        insert(
          { ...region, page: number },
          last ? result.findIndex((part) => part.id === last) + 1 : result.findIndex(isLater),
        );
      last = id;
    }
    const markdown = markers.get(number);
    if (markdown)
      insert(
        { kind: 'text', markdown, page: number },
        result.findIndex(({ page = 0 }) => page >= number),
      );
  }
  return result;
}

const precedingIn = memoizeWeakly(
  ({ pieces }: SourceMap) => new Map(pieces.map((piece, at) => [piece, pieces[at - 1] as Piece | undefined])),
);

function isJoined(map: SourceMap, piece: Piece): boolean {
  return carriesOn(precedingIn(map).get(piece)?.region, piece.region);
}

/** Draws joined parts together. Those that the user has parted stay apart, and a note between two items stays there. */
export function inFileOrder(map: SourceMap, parts: readonly Part[]): Part[] {
  const places = new Map(parts.map(({ id }, at) => [id, at]));
  const passesNote = ({ id, continues }: Part): boolean =>
    parts.slice(places.get(continues), places.get(id)).some(({ piece }) => piece && isAdded(piece));
  return drawnTogether(parts, (part) => {
    if (part.piece?.region?.continues !== undefined) return isJoined(map, part.piece);
    return !isItem(part) || !passesNote(part);
  });
}

/** Parts that were neighbours keep what stood between them. */
export function writeParts(map: SourceMap, parts: readonly Part[]): string {
  const preceding = precedingIn(map);
  const gap = (last: Part, next: Part): string => {
    const joint = carriesOn(last, next) ? next.joint : undefined;
    if (last.piece && next.piece && preceding.get(next.piece) === last.piece) {
      const old = map.text.slice(last.piece.end, next.piece.start);
      const isSameSort = (part: Part): boolean =>
        isItem(part) === isItem(partOf(map, part.piece!)) || part.markdown === map.slice(part.piece!);
      const isSameJoint = joint === (isJoined(map, next.piece) ? next.piece.joint : undefined);
      if (isSameJoint && (old !== '\n' || (isSameSort(last) && isSameSort(next)))) return old;
    }
    return joint ?? (isTight(last, next) ? '\n' : '\n\n');
  };
  return inFileOrder(
    map,
    parts.filter(({ markdown }) => markdown !== ''),
  )
    .map((part, at, all) => part.markdown + (at + 1 < all.length ? gap(part, all[at + 1]) : '\n'))
    .join('');
}

/** One page's text, with its own part of whatever goes on from or to another page. */
export function pageText(map: SourceMap, pieces: readonly Piece[]): string {
  const regions = pieces.flatMap(({ region }) => region ?? []);
  const parts = pieces.map((piece): Part => {
    const { region } = piece;
    if (!region) return partOf(map, piece);
    const [head, tail] = region.trim ?? [0, 0];
    const { markdown } = map.current(region);
    const start = regions.some((other) => carriesOn(other, region)) ? head : 0;
    const end = markdown.length - (regions.some((other) => carriesOn(region, other)) ? tail : 0);
    return {
      ...partOf(map, piece),
      markdown: markdown.slice(start, end),
      continues: region.continues,
      joint: region.joint,
    };
  });
  return writeParts(map, parts).slice(0, -1);
}

/** An id that none of these versions of a page has. */
export function freeId(...versions: readonly Pick<Page, 'number' | 'regions'>[]): string {
  const taken = versions.flatMap(({ regions }) => regions.map(({ id }) => Number(/\d+$/.exec(id)?.[0] ?? 0)));
  return `p${versions[0].number}r${Math.max(0, ...taken) + 1}`;
}
