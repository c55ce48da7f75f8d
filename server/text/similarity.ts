import { diffArrays } from 'diff';

/** An index into each of two sequences. */
export type IndexPair = [inA: number, inB: number];

/**
 * Returns the indices of a longest common subsequence, in increasing order. The worst case is quadratic, so a caller may
 * set `maxCells`: if the product of the lengths that lie between the common prefix and suffix exceeds it, only those two match.
 */
export function longestCommonSubsequence<T>(a: ArrayLike<T>, b: ArrayLike<T>, maxCells = Infinity): IndexPair[] {
  const pairs: IndexPair[] = [];
  let start = 0;
  while (start < a.length && start < b.length && a[start] === b[start]) pairs.push([start, start++]);
  let suffix = 0;
  while (start + suffix < Math.min(a.length, b.length) && a[a.length - 1 - suffix] === b[b.length - 1 - suffix])
    suffix++;

  const [middleA, middleB] = [a, b].map((items) => Array.from(items).slice(start, items.length - suffix));
  const cells = middleA.length * middleB.length;
  let inA = start;
  let inB = start;
  for (const { added, removed, count } of cells > 0 && cells <= maxCells ? diffArrays(middleA, middleB) : []) {
    if (added) inB += count;
    else if (removed) inA += count;
    else for (let at = 0; at < count; at++) pairs.push([inA++, inB++]);
  }
  for (; suffix > 0; suffix--) pairs.push([a.length - suffix, b.length - suffix]);
  return pairs;
}

/** Returns the share of all items that the two sequences have in common, in order. Two empty sequences give 1. */
export function similarity<T>(a: ArrayLike<T>, b: ArrayLike<T>): number {
  return a.length + b.length === 0 ? 1 : (2 * longestCommonSubsequence(a, b).length) / (a.length + b.length);
}

/** Normalises a text for comparison, since each reader spells spaces, quotes and dashes in its own way. */
export function lettersAndDigits(text: string): string {
  return text.normalize('NFKC').replace(/[^\p{L}\p{N}\p{M}]/gu, '');
}
