import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { alignedBytes } from '../../kernels/native/addon';
import { packLayer } from '../../kernels/native/packedLayers';
import { addonAt, NATIVE_LEVELS, noise } from '../support/tinyModel';

const between = (min, max) => fc.integer({ min, max });
const bitsOf = ({ buffer }) => Buffer.from(buffer);

describe.each(NATIVE_LEVELS.slice(1))(`%s gives the same bits as ${NATIVE_LEVELS[0]}`, (level) => {
  const agree = (sizes, compute) =>
    fc.assert(
      fc.property(fc.record(sizes), between(1, 3), (chosen, threads) => {
        const expected = compute(addonAt(NATIVE_LEVELS[0], 1), chosen);
        return bitsOf(compute(addonAt(level, threads), chosen)).equals(bitsOf(expected));
      }),
      { numRuns: 25 },
    );

  test('in a linear layer', () =>
    agree(
      {
        rows: between(1, 300),
        panels: between(1, 5),
        runs: between(1, 4),
        prologue: fc.constantFrom('plain', 'rmsNorm', 'layerNorm', 'gelu', 'gated'),
        adds: between(0, 1),
      },
      (addon, { rows, panels, runs, prologue, adds }) => {
        const [outputs, inputs] = [32 * panels, 64 * runs];
        const weight = noise('weight', outputs * inputs);
        const { bytes } = packLayer(addon, { weight, bias: noise('bias', outputs), outputs, inputs, prologue });
        // The spare rows show a write beyond the last.
        const y = noise('y', (rows + 32) * outputs);
        const x = noise('x', 2 * rows * inputs).map((value) => 8 * value);
        addon.linear(bytes, x, y, rows, adds);
        return y;
      },
    ));

  test('in attention under any mask', () =>
    agree(
      {
        rows: between(1, 130),
        group: between(1, 3),
        kvHeads: between(1, 2),
        width: fc.constantFrom(64, 128),
        stride: between(1, 6),
        shown: fc.constantFrom(0, 0.5, 1),
      },
      (addon, { rows, group, kvHeads, width, stride, shown }) => {
        const [heads, blocks] = [group * kvHeads, Math.ceil((rows * stride) / 16)];
        const slots = Int32Array.from({ length: rows }, (_, row) => row * stride);
        const masks = new Uint16Array(rows * blocks);
        noise('masks', rows * rows).forEach((value, at) => {
          const [row, other] = [Math.floor(at / rows), at % rows];
          if (row === other || Math.abs(value) < shown)
            masks[row * blocks + (slots[other] >> 4)] |= 1 << (slots[other] & 15);
        });
        const inputs = noise('inputs', rows * (heads + 2 * kvHeads) * width).map((value) => 4 * value);
        const outputs = new Float32Array((rows + 1) * heads * width);
        const cache = alignedBytes(addon, blocks * kvHeads * addon.kvBlockBytes(width));
        addon.attend(inputs, outputs, heads, kvHeads, cache, slots, masks, noise('rope', rows * width), width);
        return outputs;
      },
    ));
});

test('an instruction set of another architecture is refused', () => {
  expect(() => addonAt(process.arch === 'arm64' ? 'avx2' : 'dotprod')).toThrow("can't run");
});
