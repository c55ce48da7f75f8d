import { groupBy } from '../../util/collections';
import { centreY, type Box } from '../../core/geometry';
import { range } from './shapes';

// Pixels.
const BAND = 16;

/** A look-up of the items whose middles lie between a box's top and its bottom. A large table has too many to try each. */
export function byHeight<T>(items: readonly T[], boxOf: (item: T) => Box): (box: Box) => T[] {
  const bands = groupBy(items, (item) => Math.floor(centreY(boxOf(item)) / BAND));
  return ([, top, , bottom]) =>
    range(Math.floor(top / BAND), Math.floor(bottom / BAND) + 1)
      .flatMap((band) => bands.get(band) ?? [])
      .filter((item) => centreY(boxOf(item)) >= top && centreY(boxOf(item)) <= bottom);
}
