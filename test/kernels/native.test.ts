import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { dflashSpec } from '../../kernels/dflashSpec';
import { inlineGraph } from '../../kernels/onnx/graph';
import { floatLinear, readLinear } from '../../kernels/linear';
import { alignedBytes } from '../../kernels/native/addon';
import { dflashLinears, nativeDFlash } from '../../kernels/native/dflash';
import { packLayer, readPacked, writePacked } from '../../kernels/native/packedLayers';
import { nativeTower, towerLinears } from '../../kernels/native/tower';
import { denseLogits } from '../../kernels/pass';
import { loadRuntime, openSession } from '../../kernels/onnx/runtime';
import { tileFeatures } from '../../kernels/onnx/vit/graphs';
import { Engine } from '../../server/decode/engine';
import { resample } from '../../server/models/vision/resample';
import { folderWith } from '../support/files';
import {
  addonAt,
  GENERAL,
  generalOutputs,
  generalWeights,
  logitsAfterEach,
  OUTER_LEVELS,
  nativeTarget,
  noise,
  packAll,
  relativeError,
  targetOn,
  TINY_DFLASH,
  TINY_TOWER,
  tinyDrafter,
  tinyTarget,
  towerWeights,
  WIDE,
  wideWeights,
} from '../support/tinyModel';

const linearOf = (outputs, inputs) => ({
  weight: noise('weight', outputs * inputs),
  bias: noise('bias', outputs),
  outputs,
  inputs,
});

describe.each(OUTER_LEVELS)('%s', (level) => {
  test('a linear layer of any size gives the product, and each row the same bits alone as with any threads', () =>
    fc.assert(
      fc.property(
        fc.integer({ min: 1, max: 150 }),
        fc.integer({ min: 1, max: 7 }),
        fc.integer({ min: 1, max: 3 }),
        fc.integer({ min: 1, max: 4 }),
        (rows, panels, runs, threads) => {
          const [addon, outputs, inputs] = [addonAt(level, threads), 32 * panels, 64 * runs];
          const [stage, x] = [linearOf(outputs, inputs), noise('x', rows * inputs)];
          const [{ bytes }, y, alone] = [
            packLayer(addon, stage),
            new Float32Array(rows * outputs + 1),
            new Float32Array(outputs),
          ];
          addon.linear(bytes, x, y, rows, 0);
          const exact = Array.from({ length: rows * outputs }, (_, at) => {
            let sum = stage.bias[at % outputs];
            for (let input = 0; input < inputs; input++)
              sum += stage.weight[(at % outputs) * inputs + input] * x[Math.floor(at / outputs) * inputs + input];
            return sum;
          });
          expect(relativeError(y, exact)).toBeLessThan(0.015);
          addon.linear(bytes, x.subarray(-inputs), alone, 1, 0);
          expect([...y.subarray(-1 - outputs)]).toEqual([...alone, 0]);
        },
      ),
      { numRuns: 30 },
    ));

  test.each([false, true])(
    'the decoder gives the logits and hidden states of the f32 graph, adapted: %s',
    async (isAdapted) => {
      const tokens = fc.sample(fc.nat(WIDE.vocabulary - 1), { numRuns: 70, seed: 1 });
      const outputsOf = async (target) => ({
        logits: (await logitsAfterEach(target, tokens, isAdapted)).flatMap((row) =>
          Array.from({ length: WIDE.vocabulary }, (_, token) => row.of(token)),
        ),
        hiddenStates: tokens.flatMap((_, slot) => [...target.decoder.hiddenStates(slot)]),
      });
      const [native, exact] = [
        await outputsOf(nativeTarget(level)),
        await outputsOf(await tinyTarget(WIDE, wideWeights)),
      ];
      expect(relativeError(native.logits, exact.logits)).toBeLessThan(0.05);
      expect(relativeError(native.hiddenStates, exact.hiddenStates)).toBeLessThan(0.05);
    },
  );

  test.each([false, true])('heads of 128 give what the f32 graph does, normed after RoPE: %s', async (isAfterRope) => {
    const spec = { ...GENERAL, headNorms: { ...GENERAL.headNorms, isAfterRope } };
    const [native, exact] = [
      await generalOutputs(nativeTarget(level, spec, generalWeights)),
      await generalOutputs(await tinyTarget(spec, generalWeights)),
    ];
    expect(relativeError(native.logits, exact.logits)).toBeLessThan(0.05);
    expect(relativeError(native.hiddenStates, exact.hiddenStates)).toBeLessThan(0.05);
    expect(Math.max(...native.best)).toBeLessThan(spec.vocabulary);
  });

  test.each([
    [64, WIDE, wideWeights],
    [128, GENERAL, generalWeights],
  ])(
    'with heads of %d, drafts, siblings and the place in the cache change no bit of a probability',
    async (_, spec, own) => {
      const target = nativeTarget(level, spec, own);
      const engine = new Engine(target);
      const prompt = [1, 2, 3].map(target.embed);
      const request = { opening: [4], stop: () => undefined, drafters: [], maxTokens: 200 };
      const alone = await (await engine.prefill(prompt)).decode([request]);
      const propose = ({ length }) => [
        { tokens: [1, 2], category: 'wrong' },
        { tokens: alone.branches[0].tokens.slice(length, length + 3), category: 'right' },
      ];
      const beside = await (
        await engine.prefill(prompt)
      ).decode([
        { ...request, opening: [5, 6] },
        { ...request, drafters: [{ name: 'test', propose }] },
      ]);
      expect(beside.drafters.test.accepted).toBeGreaterThan(50);
      expect(beside.confidences[1]).toEqual(alone.confidences[0]);
    },
  );

  test('even attention over thousands of the largest values does not overflow', () => {
    const [addon, rows] = [addonAt(level), 4000];
    const inputs = Float32Array.from({ length: rows * 192 }, (_, at) => Number(at % 192 === 128));
    const outputs = new Float32Array(rows * 64);
    const [cache, masks] = [
      alignedBytes(addon, (rows / 16) * addon.kvBlockBytes()),
      new Uint16Array((rows * rows) / 16).fill(0xffff),
    ];
    addon.attend(
      inputs,
      outputs,
      1,
      1,
      cache,
      Int32Array.from({ length: rows }, (_, slot) => slot),
      masks,
      new Float32Array(0),
    );
    expect(relativeError(outputs, [...inputs.subarray(128, 192)])).toBeLessThan(0.001);
  });

  test('the tower gives the features of the f32 graph', async () => {
    const [weights, spec] = [towerWeights, TINY_TOWER];
    const [patches, width] = weights.shape('position_embedding.weight');
    const [runtime, addon, input] = [await loadRuntime(), addonAt(level), noise('patches', patches * 64)];
    const model = inlineGraph((graph) =>
      graph.output(
        tileFeatures(graph, graph.input('x', 'float32', [1, patches, 64]), weights, spec, { linear: floatLinear }),
        [1, patches, width],
      ),
    );
    const [exact] = Object.values(
      await (await openSession(runtime, model, 1)).run({ x: new runtime.Tensor(input, [1, patches, 64]) }),
    );
    const peaks = new Proxy({}, { get: (_, site) => noise(site, 192).map((value) => 2 + value) });
    const tower = nativeTower(addon, packAll(addon, towerLinears(weights, spec, peaks)), weights, spec);
    expect(relativeError(tower(input), exact.data)).toBeLessThan(0.05);
  });

  test.each([false, true])('the drafter gives the probability of the f32 graphs, causal: %s', async (is_causal) => {
    const windows = { layer_types: ['sliding_attention', 'sliding_attention'], sliding_window: 4, is_causal };
    const config = { ...windows, num_attention_heads: 3, num_key_value_heads: 1, head_dim: 64 };
    const [addon, spec, { embed }] = [addonAt(level), dflashSpec({ ...TINY_DFLASH, ...config }, WIDE), targetOn()];
    const layers = packAll(addon, dflashLinears(wideWeights, spec, readLinear(wideWeights, ['head'])));
    const blocks = [
      { anchor: 3, position: 2, context: [40, 41] },
      { anchor: 4, position: 4, context: [41, 2, 90] },
    ];
    const rowsOf = async (network) => {
      await network.extend({
        slots: [40, 41, 2, 90],
        positions: [0, 1, 2, 3],
        hiddenStates: noise('taps', 4 * 2 * WIDE.width),
      });
      return (await network.draft(blocks)).flat();
    };
    const native = await rowsOf(nativeDFlash(addon, layers, wideWeights, spec, embed));
    const exact = await rowsOf(await tinyDrafter(config, embed, wideWeights));
    const top = (rows) =>
      exact.flatMap((row, at) =>
        row.slice(0, 4).map(({ token }) => rows[at].find((own) => own.token === token).probability),
      );
    expect(relativeError(top(native), top(exact))).toBeLessThan(0.05);
  });

  test('the best token and its probability are those of the plain search, also in a tie', () =>
    fc.assert(
      fc.property(fc.array(fc.integer({ min: -30, max: 30 }), { minLength: 64, maxLength: 64 }), (numbers) => {
        const [values, probability] = [Float32Array.from(numbers), new Float32Array(1)];
        expect(addonAt(level).best(values, probability)).toBe(denseLogits(values).best);
        expect(probability[0]).toBeCloseTo(denseLogits(values).probability, 3);
      }),
    ));

  test('resampling gives the same pixels as without the kernels', () => {
    const side = fc.integer({ min: 1, max: 70 });
    fc.assert(
      fc.property(side, side, side, side, (width, height, ...to) => {
        const source = {
          width,
          height,
          pixels: Uint8Array.from(noise('pixels', 3 * width * height), (value) => (value > 0 ? 255 : -200 * value)),
        };
        expect(resample(source, ...to, addonAt(level))).toEqual(resample(source, ...to));
      }),
      { numRuns: 40 },
    );
  });

  test('arrays that do not fit, and a file that is cut short, give errors', () => {
    const addon = addonAt(level);
    const [{ bytes }, floats] = [packLayer(addon, linearOf(32, 64)), new Float32Array(192)];
    expect(() => addon.linear(bytes, floats, floats, 4, 0)).toThrow('do not fit');
    expect(() => addon.linear(bytes.subarray(0, 128), floats, floats, 1, 0)).toThrow('damaged');
    expect(() => addon.linear(floats, floats, floats, 1, 0)).toThrow('wrong type');
    expect(() => packLayer(addon, linearOf(30, 64))).toThrow('multiple of 32');
    const cache = alignedBytes(addon, addon.kvBlockBytes());
    expect(() =>
      addon.attend(floats, floats, 1, 1, cache, Int32Array.of(16), Uint16Array.of(1), new Float32Array(0)),
    ).toThrow('do not fit');
    expect(() => addon.moveSlot(cache, 1, 0, 16)).toThrow('do not fit');

    const path = join(folderWith(), 'layers');
    writePacked(addon, path, [['one', linearOf(32, 64)]]);
    expect(readPacked(addon, path).get('one').outputs).toBe(32);
    truncateSync(path, 100);
    expect(() => readPacked(addon, path)).toThrow('cut short');
  });
});
