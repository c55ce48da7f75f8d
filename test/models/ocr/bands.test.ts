import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DETECTOR_STRIDE, mapInBands } from '../../../server/models/ocr/bands';

const side = fc.integer({ min: 1, max: 56 }).map((strides) => strides * DETECTOR_STRIDE);
const valueAt = (x, y) => 1 + ((7 * x + 13 * y) % 250);

test('small bands make up the whole map, and none is trusted at an inner edge', () =>
  fc.assert(
    fc.asyncProperty(side, side, async (width, height) => {
      const map = await mapInBands(width, height, async (band) => {
        expect([band.width % DETECTOR_STRIDE, band.height % DETECTOR_STRIDE]).toEqual([0, 0]);
        expect(band.width * band.height).toBeLessThan(0.62e6);
        const isSure = (at, length, start, whole) =>
          (at >= 16 || start === 0) && (at < length - 16 || start + length === whole);
        return new Float32Array(band.width * band.height).map((_, at) => {
          const [x, y] = [at % band.width, Math.floor(at / band.width)];
          const isInside = isSure(x, band.width, band.left, width) && isSure(y, band.height, band.top, height);
          return isInside ? (valueAt(band.left + x, band.top + y) + 0.5) / 255 : 0;
        });
      });
      expect(map.values.findIndex((value, at) => value !== valueAt(at % width, Math.floor(at / width)))).toBe(-1);
    }),
    { numRuns: 8 },
  ));
