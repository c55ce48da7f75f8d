// Patience diff: items that occur once on each side are matched first, and split the rest into smaller problems.
// It takes nearly linear time, and it matches a repeated item by its context.
import { longestCommonSubsequence, type IndexPair } from '../../../text/similarity';

/** This bounds the quadratic step, which runs as the user types. */
const MAX_CELLS = 2e7;

/** The unmatched items between two matches. Each side runs from `start` up to, but not including, `end`. */
interface Gap {
  start: IndexPair;
  end: IndexPair;
}

/** Matches equal keys by a plain diff. Where the two differ over a very long stretch, only their ends are matched. */
export function plainDiff(a: readonly string[], b: readonly string[]): IndexPair[] {
  return longestCommonSubsequence(a, b, MAX_CELLS);
}

/** Matches equal keys. A unique match grows over its equal neighbours, but never across the start of a unit of `a`. */
export function patienceDiff(
  a: readonly string[],
  b: readonly string[],
  startsUnit: (inA: number) => boolean = () => false,
): IndexPair[] {
  const pairs: IndexPair[] = [];
  solve({ start: [0, 0], end: [a.length, b.length] });
  return pairs.sort(([one], [other]) => one - other);

  function solve({ start: [fromA, fromB], end: [toA, toB] }: Gap): void {
    if (fromA === toA || fromB === toB) return;
    const keysA = a.slice(fromA, toA);
    const keysB = b.slice(fromB, toB);
    const unique = longestIncreasing(uniquePairs(keysA, keysB), ([, inB]) => inB);
    for (const [inA, inB] of unique.length > 0 ? unique : plainDiff(keysA, keysB))
      pairs.push([fromA + inA, fromB + inB]);
    if (unique.length === 0) return;
    const shifted = ([inA, inB]: IndexPair): IndexPair => [fromA + inA, fromB + inB];
    for (const [at, { start, end }] of gapsAround(unique, keysA.length, keysB.length).entries())
      solve(matchEnds({ start: shifted(start), end: shifted(end) }, at > 0, at < unique.length));
  }

  /** Matches the equal items at those ends of a gap that touch a unique match, and returns what is left of it. */
  function matchEnds({ start: [fromA, fromB], end: [toA, toB] }: Gap, atStart: boolean, atEnd: boolean): Gap {
    const hasItems = (): boolean => fromA < toA && fromB < toB;
    while (atStart && hasItems() && !startsUnit(fromA) && a[fromA] === b[fromB]) pairs.push([fromA++, fromB++]);
    while (atEnd && hasItems() && !startsUnit(toA) && a[toA - 1] === b[toB - 1]) pairs.push([--toA, --toB]);
    return { start: [fromA, fromB], end: [toA, toB] };
  }
}

/** Pairs the keys that each side has exactly once, in the order of `a`. */
export function uniquePairs(a: readonly string[], b: readonly string[]): IndexPair[] {
  const [inA, inB] = [a, b].map(uniqueIndices);
  return [...inA].flatMap(([key, at]): IndexPair[] =>
    at >= 0 && (inB.get(key) ?? -1) >= 0 ? [[at, inB.get(key)!]] : [],
  );
}

/** A key that occurs more than once gets the index -1. */
function uniqueIndices(keys: readonly string[]): Map<string, number> {
  const indices = new Map<string, number>();
  for (const [at, key] of keys.entries()) indices.set(key, indices.has(key) ? -1 : at);
  return indices;
}

/** Returns a longest strictly increasing subsequence. */
export function longestIncreasing<T>(items: readonly T[], valueOf: (item: T) => number): T[] {
  const pileTops: number[] = [];
  const previous: (number | undefined)[] = [];
  for (const [at, item] of items.entries()) {
    let low = 0;
    for (let high = pileTops.length; low < high;) {
      const middle = (low + high) >> 1;
      if (valueOf(items[pileTops[middle]]) < valueOf(item)) low = middle + 1;
      else high = middle;
    }
    previous[at] = pileTops[low - 1];
    pileTops[low] = at;
  }
  const result: T[] = [];
  for (let at = pileTops.at(-1); at !== undefined; at = previous[at]) result.push(items[at]);
  return result.reverse();
}

/** Returns the gaps before, between and after increasing pairs. */
export function gapsAround(pairs: readonly IndexPair[], lengthA: number, lengthB: number): Gap[] {
  return [...pairs, [lengthA, lengthB] as IndexPair].map((end, at) => ({
    start: at === 0 ? [0, 0] : [pairs[at - 1][0] + 1, pairs[at - 1][1] + 1],
    end,
  }));
}
