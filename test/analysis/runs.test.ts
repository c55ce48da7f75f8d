// The loops over pixels skip what they can. These compare them with loops that skip nothing.
import { clamp, mean } from 'es-toolkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { measureCells, subtractLevel } from '../../server/extract/ink/cells';
import { findPatches, spreadPatches } from '../../server/extract/ink/patches';
import { columnRuns, labelRuns, rowRuns } from '../../server/image/components';
import { sampleDark, splitChroma, toGrey, withoutAlpha } from '../../server/image/convert';
import { greyOf } from '../../server/image/raster';
import { warp } from '../../server/image/warp';
import { DisjointSets } from '../../server/util/collections';

/** Rows of long stretches of one value, most of them `usual`. The bytes start at an odd address. */
const planes = (usual, channels = 1) =>
  fc
    .tuple(
      fc.integer({ min: 1, max: 50 }),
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
      expect([...rowRuns(plane, threshold, minLength)]).toEqual(plainRuns(height, width, isSet, minLength));
      expect([...columnRuns(plane, threshold, minLength)]).toEqual(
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

test('a raster of several strips is converted whole', () => {
  const [width, height] = [401, 199];
  const rgba = Uint8ClampedArray.from({ length: 4 * width * height }, (_, at) => (at * 7919) % 251);
  const pixels = withoutAlpha(rgba);
  expect(Buffer.from(pixels).equals(Buffer.from(rgba.filter((_, at) => at % 4 < 3)))).toBe(true);
  const values = toGrey({ width, height, pixels });
  expect(values.every((grey, at) => grey === greyOf(pixels[3 * at], pixels[3 * at + 1], pixels[3 * at + 2]))).toBe(
    true,
  );
  const runs = plainRuns(height, width, (y, x) => values[y * width + x] > 128, 1);
  expect(rowRuns({ width, height, values }, 128).join()).toBe(runs.join());
});

test('the dark ones among sampled pixels', () => {
  const limit = fc.integer({ min: -5, max: 256 });
  fc.assert(
    fc.property(planes(255, 3), fc.integer({ min: 1, max: 4 }), limit, limit, (plane, step, grey, brightest) => {
      const { width, height, values } = sampleDark({ ...plane, pixels: plane.values }, step, { grey, brightest });
      const isDark = (at) => {
        const [x, y] = [at % width, Math.floor(at / width)].map((place) => place * step + (step >> 1));
        const colour = plane.values.subarray(3 * (y * plane.width + x)).subarray(0, 3);
        return greyOf(...colour) < grey && Math.max(...colour) < brightest;
      };
      expect([...values]).toEqual(range(width * height).map((at) => Number(isDark(at))));
    }),
  );
});

test('runs that touch, also at a corner, have the label of the first', () => {
  fc.assert(
    fc.property(planes(0), (plane) => {
      const runs = rowRuns(plane, 100);
      const all = range(runs.length / 3).map((at) => runs.subarray(3 * at, 3 * at + 3));
      const sets = new DisjointSets(all.length);
      all.forEach((a, one) =>
        all.forEach((b, two) => a[0] + 1 === b[0] && a[1] <= b[2] && b[1] <= a[2] && sets.join(one, two)),
      );
      expect(labelRuns(runs)).toEqual(sets.labels());
    }),
  );
});

test('large patches of like cells are the background, and every other cell gets the grey of one', () => {
  const [columns, rows, noise] = [40, 30, 10];
  const grey = fc.constantFrom(255, 252, 248, 200, 0);
  const panel = fc.tuple(
    fc.nat(columns),
    fc.nat(rows),
    fc.nat(columns),
    fc.nat(8),
    grey,
    fc.constantFrom(0, 0, 10, 11),
  );
  fc.assert(
    fc.property(fc.array(panel), (panels) => {
      const [mean, spread] = [new Uint8Array(columns * rows).fill(255), new Uint8Array(columns * rows)];
      for (const [left, top, width, height, own, grain] of panels) {
        for (const y of range(height)) {
          const [from, to] = [left, Math.min(columns, left + width)].map((x) => (top + y) * columns + x);
          mean.fill(own, from, to);
          spread.fill(grain, from, to);
        }
      }
      const plain = range(mean.length).filter((cell) => spread[cell] <= noise);
      const sets = new DisjointSets(mean.length);
      for (const cell of plain)
        for (const other of [cell - columns, cell % columns > 0 ? cell - 1 : -1])
          if (spread[other] <= noise && Math.abs(mean[other] - mean[cell]) <= noise / 2) sets.join(cell, other);
      const span = (values) => new Set(values).size;
      const large = sets
        .group(range(mean.length))
        .filter(
          (cells) => cells.length >= 500 || (cells.length >= 70 && span(cells.map((cell) => cell % columns)) >= 24),
        );

      const cells = { side: 3, columns, mean, spread };
      const patches = findPatches(cells, noise);
      const membersOf = (patch) => plain.filter((cell) => patches.ofCell[cell] === patch + 1);
      expect(range(patches.count).map(membersOf).join(' ')).toBe(large.join(' '));
      if (patches.count === 0) return;
      const level = spreadPatches(patches, cells);
      const greys = large.map((members) => new Set(members.map((cell) => mean[cell])));
      expect(level.every((own, cell) => greys[patches.ofCell[cell] - 1].has(own))).toBe(true);
    }),
    { numRuns: 40 },
  );
});

test("each pixel's lightest channel, and its chroma", () => {
  fc.assert(
    fc.property(planes(255, 3), ({ width, height, values: pixels }) => {
      const colours = range(width * height).map((at) => pixels.subarray(3 * at, 3 * at + 3));
      const { lightest, chroma } = splitChroma({ width, height, pixels });
      expect([...lightest]).toEqual(colours.map((colour) => Math.max(...colour)));
      expect([...chroma]).toEqual(colours.map((colour) => Math.max(...colour) - Math.min(...colour)));
    }),
  );
});

test('a warp, across its blocks and beyond the edge of its source', () => {
  const hundredths = (most) => fc.integer({ min: -most, max: most }).map((count) => count / 100);
  const turning = fc.tuple(...[250, 30, 30, 250, 4000, 4000].map(hundredths));
  const matrices = fc.oneof(
    turning,
    turning.map(([a, , , d, e, f]) => [2 * Math.abs(a), 0, 0, Math.abs(d), e, f]),
  );
  const sizes = fc.constantFrom([1, 1], [7, 70], [530, 2]);
  fc.assert(
    fc.property(planes(255, 3), sizes, matrices, (source, [width, height], [a, b, c, d, e, f]) => {
      const samples = Math.max(1, Math.round(Math.max(Math.hypot(a, b), Math.hypot(c, d)) + 0.1));
      const valueAt = (x, y, channel) =>
        source.values[3 * (clamp(y, 0, source.height - 1) * source.width + clamp(x, 0, source.width - 1)) + channel];
      const sample = (u, v, channel) => {
        const [x, y] = [a * u + c * v + e - 0.5, b * u + d * v + f - 0.5];
        const [left, top] = [Math.floor(x), Math.floor(y)];
        const inRow = (row) =>
          (left + 1 - x) * valueAt(left, row, channel) + (x - left) * valueAt(left + 1, row, channel);
        return (top + 1 - y) * inRow(top) + (y - top) * inRow(top + 1);
      };
      const offsets = range(samples).map((step) => (step + 0.5) / samples);
      const { pixels } = warp({ ...source, pixels: source.values }, width, height, [a, b, c, d, e, f]);
      const errors = [...pixels].map((value, at) => {
        const [x, y] = [Math.floor(at / 3) % width, Math.floor(at / 3 / width)];
        return Math.abs(value - mean(offsets.flatMap((u) => offsets.map((v) => sample(x + u, y + v, at % 3)))));
      });
      expect(Math.max(...errors)).toBeLessThan(0.55);
    }),
  );
});
