import fc from 'fast-check';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { GpuDecoder } from '../../kernels/webgpu/decoder';
import { gpuDecoderGraph } from '../../kernels/webgpu/decoderGraph';
import { adapterFloat, openGpuSession, outrunsCpu } from '../../kernels/webgpu/adapter';
import { gpuLinear } from '../../kernels/webgpu/halfLinear';
import { inlineGraph } from '../../kernels/onnx/graph';
import { loadRuntime, openSession } from '../../kernels/onnx/runtime';
import { floatLinear } from '../../kernels/linear';
import { tileFeatures } from '../../kernels/onnx/vit/graphs';
import { ensureSoftwareGpu } from '../../scripts/softwareGpu';
import { dflashDrafter } from '../../server/decode/drafters/dflash';
import { Engine } from '../../server/decode/engine';
import { openOnDevice } from '../../server/models/loading/device';
import { folderWith } from '../support/files';
import {
  GENERAL,
  generalOutputs,
  generalWeights,
  logitsAfterEach,
  noise,
  relativeError,
  targetOn,
  TINY,
  TINY_TOWER,
  tinyDrafter,
  tinyTarget,
  towerWeights,
  weights,
} from '../support/tinyModel';

const environment = ensureSoftwareGpu();
const ALL = [...Array(TINY.vocabulary).keys()];
let runtime;

async function gpuTarget(float, watched = ALL) {
  const model = inlineGraph((graph) => gpuDecoderGraph(graph, weights, TINY, float, weights));
  return targetOn(await GpuDecoder.open(runtime, model, { spec: TINY, float, watched }));
}

describe.runIf(environment)('on a software adapter', () => {
  beforeAll(async () => {
    Object.assign(process.env, environment);
    runtime = await loadRuntime();
  });

  test('a decoder with head norms and rotary sections gives what the CPU does', async () => {
    const model = inlineGraph((graph) => gpuDecoderGraph(graph, generalWeights, GENERAL, 'float32', generalWeights));
    const decoder = await GpuDecoder.open(runtime, model, { spec: GENERAL, float: 'float32', watched: ALL });
    const [gpu, cpu] = [
      await generalOutputs(targetOn(decoder)),
      await generalOutputs(await tinyTarget(GENERAL, generalWeights)),
    ];
    expect(relativeError(gpu.logits, cpu.logits)).toBeLessThan(1e-4);
    expect(relativeError(gpu.hiddenStates, cpu.hiddenStates)).toBeLessThan(1e-4);
  });

  test.each([
    ['float32', 1e-4],
    ['float16', 0.02],
  ])('at %s the decoder and the tower give what the CPU does', async (float, error) => {
    const tokens = fc.sample(fc.nat(TINY.vocabulary - 1), { numRuns: 40, seed: 1 });
    const all = async (target) =>
      (await logitsAfterEach(target, tokens, true)).flatMap((row) => [...ALL.map(row.of), row.probability]);
    expect(relativeError(await all(await gpuTarget(float)), await all(await tinyTarget()))).toBeLessThan(error);

    const [patches, width] = towerWeights.shape('position_embedding.weight');
    const tower = (kernel) =>
      inlineGraph((graph) =>
        graph.output(
          tileFeatures(graph, graph.input('x', 'float32', [1, patches, 64]), towerWeights, TINY_TOWER, {
            linear: kernel ?? floatLinear,
            isGpu: kernel !== undefined,
          }),
          [1, patches, width],
        ),
      );
    const encode = async (session) =>
      Object.values(await session.run({ x: new runtime.Tensor(noise('x', patches * 64), [1, patches, 64]) }))[0].data;
    expect(
      relativeError(
        await encode(await openGpuSession(runtime, tower(gpuLinear(float)))),
        await encode(await openSession(runtime, tower(), 1)),
      ),
    ).toBeLessThan(error);
  });

  test('only the top and the watched tokens leave the device', async () => {
    const [[exact], [row]] = [
      await logitsAfterEach(await tinyTarget(), [3]),
      await logitsAfterEach(await gpuTarget('float32', [0]), [3]),
    ];
    const ranked = ALL.toSorted((a, b) => exact.of(b) - exact.of(a));
    expect(row.best).toBe(ranked[0]);
    expect(ALL.filter((token) => row.of(token) > -Infinity)).toEqual(
      ALL.filter((token) => token === 0 || ranked.indexOf(token) < 8),
    );
  });

  test('forks, draft trees and DFlash on two pages give the tokens of the CPU, also after the cache is compacted', async () => {
    const read = async (target, drafters) => {
      const engine = new Engine(target);
      const child = (opening) => ({ opening, stop: () => undefined, drafters, maxTokens: 12 });
      const continuation = ({ length }) =>
        length % 6 === 0 ? { forced: [2, 3], child: child([length % TINY.vocabulary]) } : undefined;
      return Promise.all(
        [
          [1, 2, 3],
          [4, 5],
        ].map(async (prompt) =>
          (await engine.prefill(prompt.map(target.embed))).decode([
            { ...child([6]), maxTokens: 40, isAdapted: true, continuation },
          ]),
        ),
      );
    };
    const target = await gpuTarget('float32');
    const guess = {
      name: 'guess',
      propose: () =>
        ALL.slice(0, 10).map((token) => ({ tokens: [token], probabilities: [0.9], category: String(token) })),
    };
    const drafted = await read(target, [guess, dflashDrafter(await tinyDrafter({}, target.embed))]);
    expect(drafted.map(({ branches }) => branches)).toEqual(
      (await read(await tinyTarget(), [])).map(({ branches }) => branches),
    );
    const { proposed, accepted } = drafted[0].drafters.guess;
    expect([drafted[0].branches.length > 3, accepted > 5, proposed - accepted > 300]).toEqual([true, true, true]);
  });

  describe('the choice of device', () => {
    const REAL = { hasGpuDevice: () => true, outrunsCpu: async () => true };
    const SOUND = { features: Float32Array.of(1, 2), probabilities: [0.5], seconds: 1 };

    async function choose(device, hardware, onGpu = {}) {
      const trial = vi.fn(async ({ kernels }) =>
        kernels.device === 'gpu' ? { ...SOUND, ...onGpu } : { ...SOUND, seconds: 2 },
      );
      const { kernels, notes } = await openOnDevice(
        runtime,
        { device, precision: 'auto', threads: 2 },
        { key: '', open: async (backend) => backend, trial },
        hardware,
      );
      return [kernels.device === 'gpu', notes.join(), trial.mock.calls.length];
    }

    test('gpu takes a software adapter, and auto does not', async () => {
      expect(await adapterFloat(runtime)).toBe('float16');
      expect(await choose('gpu')).toEqual([true, '', 0]);
      expect(await choose('auto', { ...REAL, outrunsCpu })).toEqual([false, expect.stringContaining('software'), 0]);
    });

    test('auto does not try a GPU again that failed on the sample', async () => {
      vi.stubEnv('PAGEFORK_HOME', folderWith());
      const broken = {
        get probabilities() {
          throw new Error('lost');
        },
      };
      for (const trials of [1, 0])
        expect(await choose('auto', REAL, broken)).toEqual([false, expect.stringContaining('lost'), trials]);
    });

    test.each([
      [{}, ''],
      [{ features: Float32Array.of(1, NaN) }, 'otherwise than the CPU'],
      [{ probabilities: [0.9] }, 'otherwise than the CPU'],
      [{ seconds: 3 }, 'more slowly'],
    ])('auto reads the sample once, and with %j notes %j', async (onGpu, note) => {
      vi.stubEnv('PAGEFORK_HOME', folderWith());
      for (const trials of [2, 0])
        expect(await choose('auto', REAL, onGpu)).toEqual([!note, expect.stringContaining(note), trials]);
    });
  });
});
