export { partition, sumBy as sum } from 'es-toolkit';

/** Returns the share of the items that pass, on 0..1, or 0 if there are no items. */
export function shareOf<T>(items: readonly T[], passes: (item: T) => boolean): number {
  let count = 0;
  for (let at = 0; at < items.length; at++) if (passes(items[at])) count++;
  return count / (items.length || 1);
}

/** Returns one of the values and never an average of two, or 0 if there are no values. */
export function quantile(values: readonly number[], share: number): number {
  // The glyphs of a line, and the words, mostly have one size and one baseline.
  if (areEqual(values)) return values[0] ?? 0;
  return new Float64Array(values).sort()[Math.min(values.length - 1, Math.floor(share * values.length))] ?? 0;
}

function areEqual<T>(values: readonly T[]): boolean {
  for (let at = 1; at < values.length; at++) if (values[at] !== values[0]) return false;
  return true;
}

export function median(values: readonly number[]): number {
  return quantile(values, 0.5);
}

/** Returns the first item with the least cost. Unlike es-toolkit's, it never picks one whose cost is Infinity or NaN. */
export function minBy<T>(items: Iterable<T>, cost: (item: T) => number): T | undefined {
  let best: T | undefined;
  let least = Infinity;
  for (const item of items) {
    const value = cost(item);
    if (!(value < least)) continue;
    best = item;
    least = value;
  }
  return best;
}

/** This is `Map.groupBy`, which Node.js 20 lacks. es-toolkit's gives an object, which stringifies and reorders keys. */
export function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export function commonest<T>(values: readonly T[]): T | undefined {
  if (areEqual(values)) return values[0];
  return minBy(groupBy(values, (value) => value).values(), (group) => -group.length)?.[0];
}

/** Cuts a sequence into runs. A new run starts at each item that does not continue the current one. */
export function runsOf<T>(items: readonly T[], continues: (run: T[], next: T) => boolean): T[][] {
  const runs: T[][] = [];
  let run: T[] | undefined;
  for (let at = 0; at < items.length; at++) {
    if (run && continues(run, items[at])) run.push(items[at]);
    else runs.push((run = [items[at]]));
  }
  return runs;
}

/** A union-find structure over the integers from 0. */
export class DisjointSets {
  readonly #parents: number[] = [];

  constructor(count = 0) {
    for (let member = 0; member < count; member++) this.#parents.push(member);
  }

  add(): number {
    return this.#parents.push(this.#parents.length) - 1;
  }

  /** Returns the least member of the set that holds `member`. */
  find(member: number): number {
    const parents = this.#parents;
    while (parents[member] !== member) member = parents[member] = parents[parents[member]];
    return member;
  }

  join(a: number, b: number): void {
    const rootA = this.find(a);
    const rootB = this.find(b);
    this.#parents[Math.max(rootA, rootB)] = Math.min(rootA, rootB);
  }

  /** Gives what `find` would, for every member. */
  labels(): Int32Array {
    const labels = new Int32Array(this.#parents);
    // A parent is never greater than its child, so its own label is known by then.
    for (let member = 0; member < labels.length; member++) labels[member] = labels[labels[member]];
    return labels;
  }

  /** Groups the items by the sets that hold their indexes. */
  group<T>(items: readonly T[]): T[][] {
    return [...groupBy(items.keys(), (index) => this.find(index)).values()].map((set) => set.map((at) => items[at]));
  }
}

/** Groups items that are linked, directly or through others. It tries every pair. */
export function clusters<T>(items: readonly T[], linked: (a: T, b: T) => boolean): T[][] {
  const sets = new DisjointSets(items.length);
  for (let a = 0; a < items.length; a++) {
    for (let b = a + 1; b < items.length; b++) if (linked(items[a], items[b])) sets.join(a, b);
  }
  return sets.group(items);
}

/** Computes the value once for each object, which must not change afterwards. */
export function memoizeWeakly<Key extends object, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>();
  return (key) => known.get(key) ?? known.set(key, make(key)).get(key)!;
}

/** Counts the values that are less than `limit`, in a sorted list. */
export function countUnder(values: readonly number[], limit: number): number {
  let low = 0;
  for (let high = values.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (values[middle] < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Sorts the values, and gives the function that counts those in a range. */
export function counter(values: number[]): (from: number, to: number) => number {
  values.sort((a, b) => a - b);
  return (from, to) => countUnder(values, to) - countUnder(values, from);
}
