// The loops over pixels skip what they can. These compare them with loops that skip nothing.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { measureCells, subtractLevel, toGrey } from '../../server/extract/ink/cells';
import { columnRuns, rowRuns } from '../../server/image/components';
import { greyOf, withoutAlpha } from '../../server/image/raster';

/** Rows of long stretches of one value, most of them `usual`. The bytes start at an odd address. */
const planes = (usual, channels = 1) =>
  fc
    .tuple(
      fc.integer({ min: 1, max: 30 }),
      fc.integer({ min: 1, max: 30 }),
      fc.array(fc.tuple(fc.oneof(fc.constant(usual), fc.nat(255)), fc.integer({ min: 1, max: 40 })), { minLength: 1 }),
    )
    .map(([width, height, stretches]) => {
      const pattern = stretches.flatMap(([value, length]) => Array(length).fill(value));
      const bytes = Uint8Array.from({ length: channels * width * height + 1 }, (_, at) => pattern[at % pattern.length]);
      return { width, height, values: bytes.subarray(1) };
    });

const range = (length) => [...Array(length).keys()];

function plainRuns(count, length, isSet, minLength) {
  return range(count).flatMap((line) => {
    const row = range(length).map((at) => (isSet(line, at) ? 'x' : ' '));
    return [...row.join('').matchAll(/x+/g)]
      .filter(([run]) => run.length >= minLength)
      .flatMap(({ 0: run, index }) => [line, index, index + run.length]);
  });
}

test('runs across and down', () => {
  const lengths = fc.constantFrom(1, 2, 3.5, 8);
  fc.assert(
    fc.property(planes(0), fc.constantFrom(0, 44.5, 200), lengths, (plane, threshold, minLength) => {
      const { width, height, values } = plane;
      const isSet = (y, x) => values[y * width + x] > threshold;
      expect(rowRuns(plane, threshold, minLength)).toEqual(plainRuns(height, width, isSet, minLength));
      expect(columnRuns(plane, threshold, minLength)).toEqual(
        plainRuns(width, height, (x, y) => isSet(y, x), minLength),
      );
    }),
  );
});

test('the colours of a canvas, and their greys', () => {
  fc.assert(
    fc.property(planes(255, 4), ({ width, height, values }) => {
      const pixels = withoutAlpha(values);
      expect([...pixels]).toEqual([...values].filter((_, at) => at % 4 < 3));
      const greys = range(width * height).map((at) => greyOf(...pixels.subarray(3 * at, 3 * at + 3)));
      expect([...toGrey({ width, height, pixels })]).toEqual(greys);
    }),
  );
});

test("the cells' greys, and each pixel's contrast with them", () => {
  fc.assert(
    fc.property(planes(255), ({ width, height, values }) => {
      const cells = measureCells(values, width, height);
      const cellOf = (at) =>
        Math.floor(at / width / cells.side) * cells.columns + Math.floor((at % width) / cells.side);
      const members = [...cells.mean].map(() => []);
      values.forEach((grey, at) => members[cellOf(at)].push(grey));
      expect([...cells.spread]).toEqual(members.map((greys) => Math.max(...greys) - Math.min(...greys)));
      expect([...cells.mean]).toEqual(members.map((greys) => Math.round(greys.reduce((a, b) => a + b) / greys.length)));
      const contrast = [...values].map((grey, at) => Math.abs(grey - cells.mean[cellOf(at)]));
      subtractLevel(values, width, cells, cells.mean);
      expect([...values]).toEqual(contrast);
    }),
  );
});
