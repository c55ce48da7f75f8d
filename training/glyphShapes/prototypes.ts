import type { Outline } from '../../server/core/drawing';
import { groupBy, minBy, sum } from '../../server/util/collections';
import { distance } from '../../server/extract/textLayer/edgeHistogram';
import type { Specimen } from './specimens';

// Digits matter most, and have the most forms: lining or old-style, open or closed, slashed or dotted.
const CLUSTERS = { digit: 14, other: 8 };
const ROUNDS = 6;

/** Clusters each character's descriptions, and gives the centres. */
export function prototypesOf(
  specimens: readonly Specimen[],
  describe: (outline: Outline) => Float32Array | undefined,
): Map<string, Float32Array[]> {
  return new Map(
    [...groupBy(specimens, ({ text }) => text)].map(([text, alike]) => {
      const points = alike.flatMap(({ outline }) => describe(outline) ?? []);
      return [text, kMeans(points, /\d/.test(text) ? CLUSTERS.digit : CLUSTERS.other)];
    }),
  );
}

/** It starts from the points that lie furthest apart, so that a rare form gets a centre of its own. */
function kMeans(points: readonly Float32Array[], count: number): Float32Array[] {
  let centres = [meanOf(points)];
  const nearest = (point: Float32Array): Float32Array => minBy(centres, (centre) => distance(point, centre))!;
  while (centres.length < count) centres.push(minBy(points, (point) => -distance(point, nearest(point)))!);
  for (let round = 0; round < ROUNDS; round++) centres = [...groupBy(points, nearest).values()].map(meanOf);
  return centres;
}

function meanOf(points: readonly Float32Array[]): Float32Array {
  return points[0].map((_, bin) => sum(points, (point) => point[bin]) / points.length);
}
