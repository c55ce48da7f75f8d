/** Pairs of places, rising, at which the two are equal: a longest common subsequence. */
export function longestCommonSubsequence<T>(a: ArrayLike<T>, b: ArrayLike<T>): [inA: number, inB: number][] {
  const pairs: [number, number][] = [];
  solve(0, a.length, 0, b.length);
  return pairs;

  /** Hirschberg's halving, which needs memory for one row only. */
  function solve(startA: number, endA: number, startB: number, endB: number): void {
    while (startA < endA && startB < endB && a[startA] === b[startB]) pairs.push([startA++, startB++]);
    let tail = 0;
    while (startA < endA && startB < endB && a[endA - 1] === b[endB - 1])
      [endA, endB, tail] = [endA - 1, endB - 1, tail + 1];
    if (endA - startA === 1) {
      let at = startB;
      while (at < endB && b[at] !== a[startA]) at++;
      if (at < endB) pairs.push([startA, at]);
    } else if (startA < endA && startB < endB) {
      const middle = (startA + endA) >> 1;
      const width = endB - startB;
      const ahead = lengths(middle - startA, width, startA, startB, 1);
      const behind = lengths(endA - middle, width, endA - 1, endB - 1, -1);
      let cut = 0;
      for (let at = 1; at <= width; at++)
        if (ahead[at] + behind[width - at] > ahead[cut] + behind[width - cut]) cut = at;
      solve(startA, middle, startB, startB + cut);
      solve(middle, endA, startB + cut, endB);
    }
    for (let at = 0; at < tail; at++) pairs.push([endA + at, endB + at]);
  }

  function lengths(height: number, width: number, fromA: number, fromB: number, step: 1 | -1): Uint32Array {
    const row = new Uint32Array(width + 1);
    for (let y = 0; y < height; y++) {
      const item = a[fromA + step * y];
      for (let x = 1, diagonal = 0; x <= width; x++) {
        const above = row[x];
        row[x] = item === b[fromB + step * (x - 1)] ? diagonal + 1 : Math.max(above, row[x - 1]);
        diagonal = above;
      }
    }
    return row;
  }
}

/** On 0..1, and 1 for two empty sequences. */
export function similarity<T>(a: ArrayLike<T>, b: ArrayLike<T>): number {
  return a.length + b.length === 0 ? 1 : (2 * longestCommonSubsequence(a, b).length) / (a.length + b.length);
}

/** Letters and digits alone, in one form. Readers spell spaces, quotes and dashes in their own ways. */
export function lettersAndDigits(text: string): string {
  return text.normalize('NFKC').replace(/[^\p{L}\p{N}\p{M}]/gu, '');
}
