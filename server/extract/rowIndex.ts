// Looks things up by their height on the page, since a large table has too many words to try each.
import { groupBy } from '../util/collections';
import { centreY, type Box } from '../core/geometry';
import { pixelRange } from '../image/mask';

// Pixels.
const BUCKET = 16;

const bucketsOf = (top: number, bottom: number): number[] =>
  pixelRange(Math.floor(top / BUCKET), Math.floor(bottom / BUCKET) + 1);

/** Returns a look-up of the items whose middles lie between a box's top and its bottom. */
export function indexByMiddle<T>(items: readonly T[], boxOf: (item: T) => Box): (box: Box) => T[] {
  const middles = items.map((item) => ({ item, y: centreY(boxOf(item)) }));
  const buckets = groupBy(middles, ({ y }) => Math.floor(y / BUCKET));
  return ([, top, , bottom]) => {
    const found: T[] = [];
    for (const bucket of bucketsOf(top, bottom))
      for (const { item, y } of buckets.get(bucket) ?? []) if (y >= top && y <= bottom) found.push(item);
    return found;
  };
}

/** Returns a look-up of the items whose boxes reach a given y on the page. It may give some that only come near. */
export function indexByExtent<T>(items: readonly T[], boxOf: (item: T) => Box): (y: number) => T[] {
  const buckets: T[][] = [];
  for (const item of items) {
    const { 1: top, 3: bottom } = boxOf(item);
    for (let at = Math.max(0, Math.floor(top / BUCKET)); at <= bottom / BUCKET; at++) (buckets[at] ??= []).push(item);
  }
  return (y) => buckets[Math.floor(y / BUCKET)] ?? [];
}
