import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toHalves } from '../../kernels/webgpu/halfLinear';

function valueOf(half) {
  const [exponent, fraction] = [(half >> 10) & 31, (half & 1023) / 1024];
  return (half >> 15 ? -1 : 1) * (exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15));
}

test('a float becomes the nearest finite half', () =>
  fc.assert(
    fc.property(fc.integer({ min: -27, max: 18 }), fc.integer({ min: -99_999, max: 99_999 }), (power, digits) => {
      const value = Math.fround((digits / 1e5) * 2 ** power);
      const [half] = toHalves(Float32Array.of(value));
      const finite = [half - 1, half + 1].filter((other) => other >= 0 && (other & 0x7fff) < 0x7c00);
      expect(half & 0x7fff).toBeLessThan(0x7c00);
      for (const other of finite)
        expect(Math.abs(valueOf(half) - value)).toBeLessThanOrEqual(Math.abs(valueOf(other) - value));
    }),
    { numRuns: 2000 },
  ));
