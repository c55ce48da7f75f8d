// Patience diff: items that occur once on each side anchor the rest. It is near linear, and keeps repeated items in their context.
import { matchTokens } from './tokens';

export type Pair = [inA: number, inB: number];

/** The places of the keys that each side has exactly once, in the order of `a`. */
export function uniquePairs(a: readonly string[], b: readonly string[]): Pair[] {
  const [inA, inB] = [a, b].map(solePlaces);
  return [...inA].flatMap(([key, at]): Pair[] => (at >= 0 && (inB.get(key) ?? -1) >= 0 ? [[at, inB.get(key)!]] : []));
}

/** A key that comes more than once has the place -1. */
function solePlaces(keys: readonly string[]): Map<string, number> {
  const places = new Map<string, number>();
  for (const [at, key] of keys.entries()) places.set(key, places.has(key) ? -1 : at);
  return places;
}

/** A longest increasing subsequence. */
export function longestRising<T>(items: readonly T[], valueOf: (item: T) => number): T[] {
  const [ends, before] = [[] as number[], [] as (number | undefined)[]];
  for (const [at, item] of items.entries()) {
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (valueOf(items[ends[middle]]) < valueOf(item)) low = middle + 1;
      else high = middle;
    }
    [before[at], ends[low]] = [ends[low - 1], at];
  }
  const rising: T[] = [];
  for (let at = ends.at(-1); at !== undefined; at = before[at]) rising.push(items[at]);
  return rising.reverse();
}

/** What lies before, between and after rising pairs: on each side, from a start up to an end. */
export function gapsAround(pairs: readonly Pair[], lengthA: number, lengthB: number): { start: Pair; end: Pair }[] {
  return [...pairs, [lengthA, lengthB] as Pair].map((end, at) => ({
    start: at === 0 ? [0, 0] : [pairs[at - 1][0] + 1, pairs[at - 1][1] + 1],
    end: [...end],
  }));
}

/** Rising pairs of equal keys. An anchor's run of equal neighbours ends before an item of `a` that `opens` a new unit. */
export function align(
  a: readonly string[],
  b: readonly string[],
  opens: (at: number) => boolean = () => false,
): Pair[] {
  const pairs: Pair[] = [];
  solve([0, 0], [a.length, b.length]);
  return pairs.sort(([one], [other]) => one - other);

  function solve([fromA, fromB]: Pair, [toA, toB]: Pair): void {
    if (fromA === toA || fromB === toB) return;
    const [ownA, ownB] = [a.slice(fromA, toA), b.slice(fromB, toB)];
    const anchors = longestRising(uniquePairs(ownA, ownB), ([, inB]) => inB);
    const found = anchors.length > 0 ? anchors : matchTokens(ownA.map(asToken), ownB.map(asToken));
    for (const [inA, inB] of found) pairs.push([fromA + inA, fromB + inB]);
    if (anchors.length === 0) return;
    for (const [at, { start, end }] of gapsAround(anchors, ownA.length, ownB.length).entries()) {
      let [startA, startB, endA, endB] = [fromA + start[0], fromB + start[1], fromA + end[0], fromB + end[1]];
      const isOpen = (): boolean => startA < endA && startB < endB;
      while (at > 0 && isOpen() && !opens(startA) && a[startA] === b[startB]) pairs.push([startA++, startB++]);
      while (at < anchors.length && isOpen() && !opens(endA) && a[endA - 1] === b[endB - 1])
        pairs.push([--endA, --endB]);
      solve([startA, startB], [endA, endB]);
    }
  }
}

const asToken = (text: string): { text: string } => ({ text });
