import { asParsed, isLeftover, isTouched, type Region } from '../../core/page';
import { runsOf } from '../../util/collections';
import { anchorSegments, inPageOrder, unchangedSuccessors } from './anchors';
import { isAdded, SourceMap, type Segment } from './sourceMap';
import { rewrite } from './write';

/** Makes some pages look as if the user had never changed them, so that a merge replaces them whole. */
export function discardEdits(map: SourceMap, numbers: ReadonlySet<number>, pageMarkers: boolean): SourceMap {
  const pages = map.pages.map((page) =>
    numbers.has(page.number) ? { ...page, regions: page.regions.map(untouched) } : page,
  );
  const successors = unchangedSuccessors(map);
  // With no replacements, regions that the user has moved go back to the order that they were read in.
  for (const { regions } of pages.filter(({ number }) => numbers.has(number)))
    for (const { id } of regions) successors.set(id, { replacements: [], last: regions.at(-1) });
  const discarded = notesWithin(map, numbers);
  const anchored = anchorSegments(map, () => true).filter(({ segment }) => !discarded.has(segment));
  return new SourceMap(rewrite(map, { pages, successors, anchored }, pageMarkers));
}

/** A note between two pages is within neither, since it may be about either. */
function notesWithin(map: SourceMap, numbers: ReadonlySet<number>): Set<Segment> {
  const runs = runsOf(inPageOrder(map), ([first], next) => isAdded(first) && isAdded(next));
  const pageAt = (at: number): number => runs[at]?.[0].page ?? 0;
  const isWithin = (at: number): boolean => pageAt(at - 1) === pageAt(at + 1) && numbers.has(pageAt(at - 1));
  return new Set(runs.filter(([first], at) => isAdded(first) && isWithin(at)).flat());
}

/** This always returns a copy, since the map would give the region that it knows the user's text again. */
function untouched(region: Region): Region {
  if (!isTouched(region) && !isLeftover(region)) return { ...region };
  const marks = { original: undefined, parsed: undefined, corrected: undefined, formerId: undefined };
  const repairs = { moved: undefined, detached: undefined, grid: undefined };
  return { ...region, ...marks, ...repairs, markdown: asParsed(region), reader: 'model', flags: [] };
}
