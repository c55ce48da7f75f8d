import { expect, test } from 'vitest';
import { transformPoint } from '../../server/core/geometry';
import { Ink } from '../../server/extract/ink/ink';
import { deskewSlices } from '../../server/analysis/deskewSlices';

const SIDE = 400;

/** Ruled rows of blocks of 8 by 14 pixels, which fall by `slope`. */
function sliceOf(slope, at) {
  const pixels = new Uint8Array(SIDE * SIDE * 3).fill(255);
  for (let top = 40; top < 330; top += 30)
    for (let x = 20; x < 380; x += 12)
      for (let y = top + Math.round(slope * x), end = y + 14; y < end; y++)
        pixels.fill(0, 3 * (y * SIDE + x), 3 * (y * SIDE + x + 8));
  for (let top = 35; top < 360; top += 30) {
    for (let x = 10; x < 390; x++) {
      const start = 3 * ((top + Math.round(slope * x)) * SIDE + x);
      pixels.fill(0, start, start + 3);
    }
  }
  return { raster: { width: SIDE, height: SIDE, pixels }, toPage: [1, 0, 0, 1 / 3, 0, at / 3] };
}

test('the slices of a skewed scan are all made level, and keep their places on the page', () => {
  for (const [at, { raster, toPage }] of deskewSlices([0.03, 0.03, 0.03].map(sliceOf)).entries()) {
    const tops = new Ink(raster).marks
      .filter(({ area }) => area > 80)
      .map(({ box }) => box[1])
      .sort((a, b) => a - b);
    // The first row fell by 10 pixels.
    expect(tops[29] - tops[0]).toBeLessThan(4);
    expect(transformPoint(toPage, 0.5, 0.5)).toEqual([expect.closeTo(0.5), expect.closeTo((at + 0.5) / 3)]);
  }
});

test('one tilted slice turns no other', () => {
  const slices = [0, 0.05, 0].map(sliceOf);
  expect(deskewSlices(slices)).toBe(slices);
});
