import type { Box, Boxed } from './geometry';

// The page is cut into bands of at least this many pixels, and into no more bands than it has items.
const MIN_BAND = 16;

/** Returns a look-up of the items that share some height with a box, in their order. It may give some that only come near. */
export function indexByOverlap<T extends Boxed>(items: readonly T[]): (box: Box) => T[] {
  let [top, bottom] = [Infinity, -Infinity];
  for (const { box } of items) {
    if (box[1] < top) top = box[1];
    if (box[3] > bottom) bottom = box[3];
  }
  if (top > bottom) return () => [];
  const height = Math.max(MIN_BAND, (bottom - top) / items.length);
  const bandAt = (y: number): number => Math.floor((Math.min(bottom, Math.max(top, y)) - top) / height);
  const bands: number[][] = [];
  items.forEach(({ box }, at) => {
    for (let band = bandAt(box[1]), last = bandAt(box[3]); band <= last; band++) (bands[band] ??= []).push(at);
  });
  return (box) => {
    const found: number[] = [];
    const first = bandAt(box[1]);
    for (let band = first, last = bandAt(box[3]); band <= last; band++)
      for (const at of bands[band] ?? []) if (band === first || bandAt(items[at].box[1]) === band) found.push(at);
    return found.sort((a, b) => a - b).map((at) => items[at]);
  };
}
