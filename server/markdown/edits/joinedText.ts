import { carriesOn } from '../markdown';
import type { Region } from '../../core/page';
import type { Piece, SourceMap } from './sourceMap';

/** The whole paragraph or table that a region is a part of, as the user has it, and without page markers. */
export function joinedText(map: SourceMap, region: Region): string {
  const parts = map.pieces.filter((piece) => piece.region);
  const at = parts.findIndex((piece) => piece.region === region);
  if (at < 0) return map.current(region).markdown;
  let [first, last] = [at, at];
  while (first > 0 && goesOn(map, parts[first - 1], parts[first])) first--;
  while (last + 1 < parts.length && goesOn(map, parts[last], parts[last + 1])) last++;

  // What a join has left out at either end is needed again, such as the header where the first part was deleted.
  const [opening, closing] = [parts[first].region!, parts[last].region!];
  const head = opening.markdown.slice(0, opening.trim?.[0] ?? 0);
  const tail = closing.markdown.slice(closing.markdown.length - (closing.trim?.[1] ?? 0));
  const body = parts
    .slice(first, last + 1)
    .map((piece, index, all) => (index > 0 ? seam(map, all[index - 1], piece) : '') + map.slice(piece));
  return head + body.join('') + tail;
}

function goesOn(map: SourceMap, before: Piece, after: Piece): boolean {
  const [first, second] = [before.region!, after.region!];
  // The next item of a list carries the list on, and is still a text of its own.
  const isNextItem = second.kind !== 'table' && second.joint?.endsWith('\n');
  return isLinked(map, first, second) && !isNextItem && !/\n\s*\n/.test(seam(map, before, after));
}

/** Directly, or through parts that the user has deleted. */
function isLinked(map: SourceMap, first: Region, second: Region): boolean {
  const seen = new Set<Region>();
  for (let part: Region | undefined = second; part && !seen.has(part); part = map.find(part.continues ?? '')?.region) {
    if (carriesOn(first, part)) return true;
    seen.add(part);
  }
  return false;
}

/** What stands between two parts, which may be rows that the user added. */
function seam(map: SourceMap, before: Piece, after: Piece): string {
  return map.slice({ start: before.end, end: after.start }).replace(/ ?<!-- page \d.*? -->/g, '');
}
