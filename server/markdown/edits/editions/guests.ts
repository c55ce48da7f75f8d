// A guest is text whose place the user chose: a note, or a region that was moved. It goes wherever its host goes.
import { NOTES, writtenRegions } from '../../markdown';
import { groupBy } from '../../../util/collections';
import { isTouched, type Page, type Region } from '../../../core/page';
import { isAdded, type Piece, type SourceMap } from '../sourceMap';
import { inFileOrder, inPageOrder, partOf, type Part } from '../write';
import { longestRising } from '../align';

export interface Guest {
  piece: Piece;
  /** The id of the region before it, or with `isAhead`, after it. A guest at the top of the file has none. */
  host?: string;
  isAhead?: boolean;
}

/** What became of a region. */
export interface Fate {
  /** The regions that stand for it alone. */
  own: readonly Region[];
  /** The regions that its guests go ahead of, and follow. Without them, they go to the top. */
  first?: Region;
  last?: Region;
}

/** In the order of the file. */
export function guestsIn(map: SourceMap): Guest[] {
  const ranks = new Map(map.pages.flatMap(({ regions }) => regions).map((region, at) => [region, at]));
  const ordered = inPageOrder(map).filter(({ region }) => region);
  const hosts = new Set(longestRising(ordered, ({ region }) => ranks.get(region!)!));
  const guests: Guest[] = [];
  let host: string | undefined;
  // What follows a page's marker stands at the top of that page, and so belongs to the text under it.
  let atTop: Guest[] | undefined;
  for (const piece of map.pieces) {
    if (piece.isMarker) atTop = [];
    else if (hosts.has(piece)) {
      host = piece.region!.id;
      for (const guest of atTop ?? []) Object.assign(guest, { host, isAhead: true });
      atTop = undefined;
    } else if (piece.region || isAdded(piece)) {
      guests.push({ piece, host });
      atTop?.push(guests[guests.length - 1]);
    }
  }
  return guests;
}

/** The parts of the settled `pages`, with each guest beside its host. `fates` are by the ids of `map`, in the order of the text. */
export function seat(
  map: SourceMap,
  pages: readonly Page[],
  guests: readonly Guest[],
  fates: ReadonlyMap<string, Fate>,
): Part[] {
  const ownIds = ({ region }: Piece): string[] => (fates.get(region?.id ?? '')?.own ?? []).map(({ id }) => id);
  // A region that stands where one piece stood keeps the spacing that the user gave it.
  const pieces = new Map(
    map.pieces.flatMap((piece) => (ownIds(piece).length === 1 ? [[ownIds(piece)[0], piece]] : [])),
  );
  const parts = pages.flatMap((page): Part[] => [
    ...(page.failure ? [{ ...NOTES.failed(page.number), page: page.number }] : []),
    ...writtenRegions(page).map((written, at) => {
      const piece = pieces.get(written.id!);
      const kind = piece && isTouched(page.regions[at]) ? partOf(map, piece).kind : written.kind;
      return { ...written, kind, piece, page: page.number };
    }),
  ]);
  const byId = new Map(parts.map((part) => [part.id, part]));
  // The file's order is not the text's while it has pages of two editions.
  const ranks = new Map([...fates.keys()].map((id, at) => [id, at]));
  const inTurn = guests.toSorted((a, b) => (ranks.get(a.host ?? '') ?? -1) - (ranks.get(b.host ?? '') ?? -1));
  const seats = groupBy(inTurn, ({ host, isAhead }) => {
    const { first, last } = fates.get(host ?? '') ?? {};
    return isAhead && first ? `before ${first.id}` : last && byId.has(last.id) ? `after ${last.id}` : 'top';
  });

  const result = new Set<Part>();
  const begun = new Set<Part>();
  const addGuests = (where: string, page: number | undefined): void => {
    for (const { piece } of seats.get(where) ?? []) {
      if (!piece.region) result.add({ ...partOf(map, piece), page });
      for (const part of ownIds(piece).flatMap((id) => byId.get(id) ?? [])) add(part, page);
    }
  };
  // A guest counts to its host's page, so that a page's marker comes before the right text.
  const add = (part: Part, page: number | undefined): void => {
    if (begun.has(part)) return;
    begun.add(part);
    addGuests(`before ${part.id}`, page);
    result.add({ ...part, page });
    addGuests(`after ${part.id}`, page);
  };
  const moved = new Set(guests.flatMap(({ piece }) => ownIds(piece)));
  addGuests('top', undefined);
  for (const part of inFileOrder(map, parts)) if (!moved.has(part.id!)) add(part, part.page);
  // Two regions may have become each other's guests.
  for (const part of parts) add(part, part.page);
  return [...result];
}
