import { carriesOn } from '../markdown';
import type { Region } from '../../core/page';
import type { Segment, SourceMap } from './sourceMap';

/** Returns the whole paragraph or table that a region is a part of, as the user has it, and without page markers. */
export function joinedText(map: SourceMap, region: Region): string {
  const parts = map.segments.filter((segment) => segment.region);
  const at = parts.findIndex((segment) => segment.region === region);
  if (at < 0) return map.current(region).markdown;
  let first = at;
  let last = at;
  while (first > 0 && continuesText(map, parts[first - 1], parts[first])) first--;
  while (last + 1 < parts.length && continuesText(map, parts[last], parts[last + 1])) last++;

  // What a join has trimmed at either end is needed again, such as the header if the first part was deleted.
  const opening = parts[first].region!;
  const closing = parts[last].region!;
  const head = opening.markdown.slice(0, opening.trim?.[0] ?? 0);
  const tail = closing.markdown.slice(closing.markdown.length - (closing.trim?.[1] ?? 0));
  const body = parts
    .slice(first, last + 1)
    .map((segment, index, all) => (index > 0 ? textBetween(map, all[index - 1], segment) : '') + map.slice(segment));
  return head + body.join('') + tail;
}

function continuesText(map: SourceMap, before: Segment, after: Segment): boolean {
  const second = after.region!;
  // The next item continues a list, but is still a text of its own.
  const isNextItem = second.kind !== 'table' && second.kind !== 'code' && second.joint?.endsWith('\n');
  return isLinked(map, before.region!, second) && !isNextItem && !/\n\s*\n/.test(textBetween(map, before, after));
}

/** Tells whether `second` continues `first`, directly or through parts that the user has deleted. */
function isLinked(map: SourceMap, first: Region, second: Region): boolean {
  const seen = new Set<Region>();
  for (let part: Region | undefined = second; part && !seen.has(part); part = map.find(part.continues ?? '')?.region) {
    if (carriesOn(first, part)) return true;
    seen.add(part);
  }
  return false;
}

/** Returns what stands between two parts, which may be rows that the user added. */
function textBetween(map: SourceMap, before: Segment, after: Segment): string {
  return map.slice({ start: before.end, end: after.start }).replace(/ ?<!-- page \d.*? -->/g, '');
}
