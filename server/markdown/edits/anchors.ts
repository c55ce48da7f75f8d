// The user chose the place of some text: notes, and regions that were moved. Each such segment is anchored to a
// neighbour that is still in its place, and goes wherever that neighbour goes when the file is rewritten.
import { carriesOn } from '../markdown';
import { groupBy } from '../../util/collections';
import { longestIncreasing } from './diff/patience';
import { failureNoteId, isAdded, markerId, type Segment, type SourceMap } from './sourceMap';

export interface AnchoredSegment {
  segment: Segment;
  /** The id of the segment that it follows, or with `isBefore`, precedes. Text at the top of the file has none. */
  anchor?: string;
  isBefore?: boolean;
}

/** A region, a page marker or a failure note. A merge may yet rename a region, so the id is read only at the end. */
interface Identified {
  readonly id: string;
}

/** What takes a segment's place in the rewritten file. */
export interface Successors {
  /** These stand for the segment alone. If there is just one, it keeps the segment's spacing. */
  replacements: readonly Identified[];
  /** If the user has moved the segment, these go there. By default they are the replacements. */
  movesWith?: readonly Identified[];
  /** Text that is anchored to the segment goes before `first` or after `last`. Without them, it goes to the top. */
  first?: Identified;
  last?: Identified;
}

export const replacedBy = (part: Identified): Successors => ({ replacements: [part], first: part, last: part });

/** Makes every segment its own successor. A change starts from this, and overrides the ids that it affects. */
export function unchangedSuccessors({ segments }: SourceMap): Map<string, Successors> {
  return new Map(segments.flatMap(({ id }) => (id === undefined ? [] : [[id, replacedBy({ id })]])));
}

/** Numbers the ids of all that Pagefork may write, in the order of the pages. */
function rankById({ pages }: SourceMap): Map<string | undefined, number> {
  const ids = pages.flatMap(({ number, regions }) => [
    markerId(number),
    failureNoteId(number),
    ...regions.map(({ id }) => id),
  ]);
  return new Map(ids.map((id, at) => [id, at]));
}

/** Returns the segments, with each one that a join drew forward put back behind the regions that it passed. */
export function inPageOrder(map: SourceMap): Segment[] {
  const { segments } = map;
  const ranks = rankById(map);
  const ordered = [...segments];
  for (let at = segments.length - 1; at > 0; at--) {
    const { region, id } = segments[at];
    if (!carriesOn(segments[at - 1].region, region)) continue;
    let to = at;
    for (let next = at + 1; next < ordered.length; next++) {
      if (ordered[next].region && ranks.get(ordered[next].id)! < ranks.get(id)!) to = next;
      else if (!isAdded(ordered[next])) break;
    }
    ordered.copyWithin(at, at + 1, to + 1)[to] = segments[at];
  }
  return ordered;
}

/**
 * Finds the anchored segments, in the order of the file. Of what Pagefork wrote, only that which `survives` counts.
 * A segment that `isMoved` is anchored even where the record has it in the same place.
 */
export function anchorSegments(
  map: SourceMap,
  survives: (segment: Segment) => boolean,
  isMoved: (segment: Segment) => boolean = () => false,
): AnchoredSegment[] {
  const ranks = rankById(map);
  const written = inPageOrder(map).filter((segment) => ranks.has(segment.id) && survives(segment) && !isMoved(segment));
  const inPlace = new Set(longestIncreasing(written, ({ id }) => ranks.get(id)!));
  const anchored: AnchoredSegment[] = [];
  let anchor: string | undefined;
  // Text at the top of a page whose marker does not survive belongs to the region under it.
  let atPageTop: AnchoredSegment[] | undefined;
  for (const segment of map.segments) {
    if (inPlace.has(segment)) {
      anchor = segment.id;
      for (const text of atPageTop ?? []) Object.assign(text, { anchor, isBefore: true });
      atPageTop = undefined;
    } else if (isAdded(segment) || segment.isAnnotation || survives(segment)) {
      anchored.push({ segment, anchor });
      atPageTop?.push(anchored[anchored.length - 1]);
    } else if (segment.isMarker) atPageTop = [];
  }
  return anchored;
}

/** Puts each anchored segment beside its anchor's successor. `partOf` makes a part of text that the user added. */
export function placeAnchored<Part extends { id?: string }>(
  parts: readonly Part[],
  anchored: readonly AnchoredSegment[],
  successors: ReadonlyMap<string | undefined, Successors>,
  partOf: (segment: Segment) => Part,
): Part[] {
  const byId = new Map(parts.map((part) => [part.id, part]));
  const partsFor = ({ segment }: AnchoredSegment): Part[] => {
    if (segment.id === undefined) return [partOf(segment)];
    const { replacements = [], movesWith = replacements } = successors.get(segment.id) ?? {};
    return movesWith.flatMap(({ id }) => byId.get(id) ?? []);
  };
  // While the file has pages of two editions, only the order of the successors is that of the text.
  const ranks = new Map([...successors.keys()].map((id, at) => [id, at]));
  const sorted = anchored.toSorted((a, b) => (ranks.get(a.anchor) ?? -1) - (ranks.get(b.anchor) ?? -1));
  const slots = groupBy(sorted, ({ anchor, isBefore }) => {
    const { first, last } = successors.get(anchor) ?? {};
    if (isBefore && first) return `before ${first.id}`;
    return last && byId.has(last.id) ? `after ${last.id}` : 'top';
  });

  const result: Part[] = [];
  const visited = new Set<Part>();
  const fill = (slot: string): void => slots.get(slot)?.flatMap(partsFor).forEach(add);
  function add(part: Part): void {
    if (visited.has(part)) return;
    visited.add(part);
    fill(`before ${part.id}`);
    result.push(part);
    fill(`after ${part.id}`);
  }
  const moved = new Set(anchored.flatMap(partsFor));
  fill('top');
  for (const part of parts) if (!moved.has(part)) add(part);
  // Two regions may have become each other's anchors.
  parts.forEach(add);
  return result;
}
