// Every merge and every correction gives new pages, and says what succeeds each segment. This turns that into Markdown.
import { isDeepStrictEqual } from 'node:util';
import { writeDocument } from '../documentWriter';
import { carriesOn, drawnTogether, isTight, markerHolder, NOTES, writtenRegions, type Written } from '../markdown';
import { memoizeWeakly } from '../../util/collections';
import { isItem, isTouched, type Page, type Region } from '../../core/page';
import { anchorSegments, placeAnchored, type AnchoredSegment, type Successors } from './anchors';
import { LIST_ITEM } from './lineMatcher';
import { failureNoteId, isAdded, markerId, type Segment, type Snapshot, type SourceMap } from './sourceMap';

export interface PageChange {
  pages: readonly Page[];
  /** The keys are the ids of the map's segments, in the order of the text. A segment with no entry is gone. */
  successors: ReadonlyMap<string, Successors>;
  /** By default, every segment whose successor is in the pages can be an anchor. */
  anchored?: readonly AnchoredSegment[];
  /** The pages that were just read. A failure note that the user has deleted comes back only for these. */
  fresh?: readonly Page[];
}

/** A stretch of the Markdown to be. It keeps the spacing that the user gave to the `segment` which it succeeds. */
interface Part extends Written {
  segment?: Segment;
}

/** Assembles the pages as the command line does, and writes them with the user's text. `ending` replaces the closing note. */
export function rewrite(map: SourceMap, change: PageChange, pageMarkers: boolean, ending?: Written[]): Snapshot {
  const current = (region: Region): Region => (map.find(region.id)?.region === region ? map.current(region) : region);
  const typed = change.pages.map((page) => ({ ...page, regions: page.regions.map(current) }));
  const { pages: assembled } = writeDocument(typed, { pageMarkers });
  const parts = inFileOrder(map, partsOf(map, assembled, change));
  const ids = new Set(parts.map(({ id }) => id));
  const survives = ({ id }: Segment): boolean =>
    id === undefined ? !ending : ids.has(change.successors.get(id)?.last?.id ?? '');
  const anchored = change.anchored ?? anchorSegments(map, survives);
  const placed = placeAnchored(parts, anchored, change.successors, (segment) => partOf(map, segment));
  return {
    text: joinParts(map, [...placed, ...(ending ?? [])]),
    // Typing stays out of the JSON where nothing else has changed.
    pages: assembled.map((page, at) => ({
      ...page,
      regions: page.regions.map((region, index) => {
        const stored = change.pages[at].regions[index];
        const edited = typed[at].regions[index];
        return edited !== stored && isDeepStrictEqual(region, edited) ? stored : region;
      }),
    })),
  };
}

/** Every page gets a marker and a failure note, which may be empty, so that text can stay anchored to them. */
function partsOf(map: SourceMap, pages: readonly Page[], { successors, fresh = [] }: PageChange): Part[] {
  const predecessors = new Map<string | undefined, Segment>();
  for (const segment of map.segments) {
    const replacements = successors.get(segment.id ?? '')?.replacements;
    if (replacements?.length === 1) predecessors.set(replacements[0].id, segment);
  }
  const noted = new Set([...map.segments.map(({ id }) => id), ...fresh.map(({ number }) => failureNoteId(number))]);
  const parts = pages.flatMap((page): Written[] => {
    const noteId = failureNoteId(page.number);
    const note = page.failure && noted.has(noteId) ? NOTES.failed(page.number).markdown : '';
    return [
      { id: markerId(page.number), kind: 'text', markdown: markerHolder(page) ? '' : (page.marker ?? '') },
      { id: noteId, kind: 'text', markdown: note },
      ...writtenRegions(page).map((part, at) => (isTouched(page.regions[at]) ? withTypedKind(part) : part)),
    ];
  });
  return parts.map((part) => ({ ...part, segment: predecessors.get(part.id) }));
}

/** The user may have made a list item of a paragraph, or the reverse, and that decides the spacing around it. */
function withTypedKind(part: Written): Written {
  return { ...part, kind: isOneItem(part.markdown) ? 'list' : 'text' };
}

const isOneItem = (markdown: string): boolean => LIST_ITEM.test(markdown) && !markdown.includes('\n\n');

function partOf(map: SourceMap, segment: Segment, markdown = map.slice(segment)): Part {
  return { id: segment.id, markdown, kind: isOneItem(map.slice(segment)) ? 'list' : 'text', segment };
}

const precedingIn = memoizeWeakly(
  ({ segments }: SourceMap) =>
    new Map(segments.map((segment, at) => [segment, segments[at - 1] as Segment | undefined])),
);

function isJoined(map: SourceMap, segment: Segment): boolean {
  return carriesOn(precedingIn(map).get(segment)?.region, segment.region);
}

/** Draws joined parts together. Those that the user has parted stay apart, and a note between two items stays there. */
function inFileOrder(map: SourceMap, parts: readonly Part[]): Part[] {
  const indices = new Map(parts.map(({ id }, at) => [id, at]));
  const passesNote = ({ id, continues }: Part): boolean =>
    parts.slice(indices.get(continues), indices.get(id)).some(({ segment }) => segment && isAdded(segment));
  return drawnTogether(parts, (part) => {
    if (part.segment?.region?.continues !== undefined) return isJoined(map, part.segment);
    return !isItem(part) || !passesNote(part);
  });
}

function joinParts(map: SourceMap, parts: readonly Part[]): string {
  const withText = parts.filter(({ markdown }) => markdown !== '');
  return inFileOrder(map, withText)
    .map((part, at, all) => part.markdown + (at + 1 < all.length ? gapBetween(map, part, all[at + 1]) : '\n'))
    .join('');
}

/** Parts that were neighbours keep what stood between them, unless their join or their kinds have changed. */
function gapBetween(map: SourceMap, last: Part, next: Part): string {
  const joint = carriesOn(last, next) ? next.joint : undefined;
  const usual = joint ?? (isTight(last, next) ? '\n' : '\n\n');
  if (!last.segment || !next.segment || precedingIn(map).get(next.segment) !== last.segment) return usual;
  if (joint !== (isJoined(map, next.segment) ? next.segment.joint : undefined)) return usual;
  const keepsKind = (part: Part): boolean => {
    const before = map.slice(part.segment!);
    return isItem(part) === isOneItem(before) || part.markdown === before;
  };
  const old = map.text.slice(last.segment.end, next.segment.start);
  return old !== '\n' || (keepsKind(last) && keepsKind(next)) ? old : usual;
}

/** Writes one page's segments, and restores what a join with another page has trimmed from them. */
export function pageText(map: SourceMap, segments: readonly Segment[]): string {
  const regions = segments.flatMap(({ region }) => region ?? []);
  const parts = segments.map((segment): Part => {
    const { region } = segment;
    if (!region) return partOf(map, segment);
    const [head, tail] = region.trim ?? [0, 0];
    const { markdown } = map.current(region);
    const start = regions.some((other) => carriesOn(other, region)) ? head : 0;
    const end = markdown.length - (regions.some((other) => carriesOn(region, other)) ? tail : 0);
    return { ...partOf(map, segment, markdown.slice(start, end)), continues: region.continues, joint: region.joint };
  });
  return joinParts(map, parts).slice(0, -1);
}
