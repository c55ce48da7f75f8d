// Convolutional networks on the native kernels, against ONNX Runtime.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { levelsOf, loadAddon, useLevel } from '../../kernels/native/addon';
import { planLayers } from '../../kernels/native/convolutional/plan';
import { nativeNetwork, topClassesOf } from '../../kernels/native/convolutional/run';
import { inlineGraph } from '../../kernels/onnx/graph';
import { readGraph } from '../../kernels/onnx/readGraph';
import { loadRuntime, openSession } from '../../kernels/onnx/runtime';
import { seededDetector, seededFloats } from '../../server/models/probes/seededNetworks';

const runtime = await loadRuntime();
const LEVELS = levelsOf(loadAddon());
const NORMALISATION = [2, 1, 0].map((byte) => ({ byte, mean: 100 + 20 * byte, deviation: 60 + byte }));

const pictureOf = (width, height) => ({
  width,
  height,
  pixels: Uint8Array.from(seededFloats('picture', 3 * width * height), (value) => 128 + 127 * value),
});

/** `build` gets the graph, its input, and a maker of seeded constants. */
function modelOf(build) {
  return inlineGraph((graph) => {
    let count = 0;
    const constant = (dims, change = (value) => value / 3) =>
      graph.constant(
        seededFloats(
          `${count++}`,
          dims.reduce((a, b) => a * b, 1),
        ).map(change),
        dims,
      );
    const output = build(graph, graph.input('x', 'float32', [1, 3, 'height', 'width']), constant);
    graph.output(output, [1, 'channels', 'rows', 'columns']);
  });
}

/** Gives the output by channel, by row and by column, as ONNX Runtime does. */
function onKernels(model, picture, level, threads) {
  const plan = planLayers(readGraph(model));
  const { width, height, stride, values } = nativeNetwork(
    useLevel(loadAddon(), level, threads),
    plan,
    NORMALISATION,
  )(picture);
  const count = width * height;
  return Array.from(
    { length: plan.layers.at(-1).output.channels * count },
    (_, at) => values[(at % count) * stride + Math.floor(at / count)],
  );
}

async function onRuntime(model, { width, height, pixels }) {
  const planes = NORMALISATION.flatMap(({ byte, mean, deviation }) =>
    [...pixels].filter((_, at) => at % 3 === byte).map((value) => (value - mean) / deviation),
  );
  const session = await openSession(runtime, model, 1);
  const [output] = Object.values(
    await session.run({ x: new runtime.Tensor(Float32Array.from(planes), [1, 3, height, width]) }),
  );
  return [...output.data];
}

const ACTIVATIONS = {
  none: (_, x) => x,
  relu: (graph, x) => graph.op('Relu', [x]),
  sigmoid: (graph, x) => graph.op('Sigmoid', [x]),
  hardSwish: (graph, x) => graph.op('Mul', [graph.op('HardSigmoid', [x], { alpha: { float: 1 / 6 } }), x]),
  gelu(graph, x) {
    const [root, one, half] = [Math.SQRT2, 1, 0.5].map((value) => graph.constant(Float32Array.of(value), []));
    const sum = graph.op('Add', [graph.op('Erf', [graph.op('Div', [x, root])]), one]);
    return graph.op('Mul', [graph.op('Mul', [x, sum]), half]);
  },
};

const anyLayer = fc.record({
  outputs: fc.oneof(fc.integer({ min: 1, max: 70 }), fc.constantFrom(48, 64, 112)),
  isDepthwise: fc.boolean(),
  kernel: fc.constantFrom([1, 1], [1, 1], [3, 3], [5, 1], [1, 3]),
  strides: fc.tuple(fc.constantFrom(1, 2), fc.constantFrom(1, 2)),
  isNormalised: fc.boolean(),
  activation: fc.constantFrom(...Object.keys(ACTIVATIONS)),
  hasResidual: fc.boolean(),
});

const stackOf = (layers) =>
  modelOf((graph, input, constant) => {
    let [x, inputs] = [input, 3];
    for (const [at, { kernel, strides, isNormalised, activation, hasResidual, ...layer }] of layers.entries()) {
      const isDepthwise = layer.isDepthwise && at > 0;
      const outputs = isDepthwise ? inputs : layer.outputs;
      const pads = [...kernel, ...kernel].map((side) => side >> 1);
      const dims = [outputs, isDepthwise ? 1 : inputs, ...kernel];
      const weights = constant(dims, (value) => value / Math.sqrt(dims[1] * kernel[0] * kernel[1]));
      let y = graph.op('Conv', [x, weights], { strides, pads, group: isDepthwise ? inputs : 1 });
      const statistics = [...[0, 1, 2].map(() => constant([outputs])), constant([outputs], (value) => 1.5 + value)];
      y = isNormalised
        ? graph.op('BatchNormalization', [y, ...statistics])
        : graph.op('Add', [y, constant([1, outputs, 1, 1])]);
      y = ACTIVATIONS[activation](graph, graph.op('Identity', [y]));
      const fits = at > 0 && outputs === inputs && strides.every((stride) => stride === 1);
      [x, inputs] = [hasResidual && fits ? graph.op('Add', [x, y]) : y, outputs];
    }
    return x;
  });

test('any stack of layers gives what ONNX Runtime does, and the same bits on every instruction set and number of threads', async () => {
  const side = fc.integer({ min: 1, max: 30 });
  await fc.assert(
    fc.asyncProperty(fc.array(anyLayer, { minLength: 1, maxLength: 4 }), side, side, async (layers, width, height) => {
      const [model, picture] = [stackOf(layers), pictureOf(width, height)];
      const exact = await onRuntime(model, picture);
      const [first, ...others] = LEVELS.flatMap((level) =>
        [1, 2].map((threads) => onKernels(model, picture, level, threads)),
      );
      expect(first).toHaveLength(exact.length);
      expect(first.reduce((most, value, at) => Math.max(most, Math.abs(value - exact[at])), 0)).toBeLessThan(0.001);
      for (const other of others) expect(other.every((value, at) => value === first[at])).toBe(true);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test("the kernels can run the self-check's detector, which would otherwise check nothing", () => {
  expect(planLayers(readGraph(seededDetector())).layers.map(({ kind }) => kind)).toEqual(
    expect.arrayContaining(['dense', 'depthwise', 'maximum', 'mean']),
  );
});

describe('a graph is left to ONNX Runtime if it has', () => {
  test.each([
    ['an unknown operator', (graph, x) => graph.op('Tanh', [x])],
    ['a dilation', (graph, x, constant) => graph.op('Conv', [x, constant([4, 4, 3, 3])], { dilations: [2, 2] })],
    ['groups of several channels', (graph, x, constant) => graph.op('Conv', [x, constant([4, 2, 1, 1])], { group: 2 })],
    ['a constant that is added by column', (graph, x, constant) => graph.op('Add', [x, constant([4])])],
    ['an activation of a value that another node reads', (graph, x) => graph.op('Add', [graph.op('Relu', [x]), x])],
    ['a product of two pictures', (graph, x) => graph.op('Mul', [x, x])],
  ])('%s', (_, change) => {
    const planOf = (last) =>
      planLayers(
        readGraph(
          modelOf((graph, x, constant) => last(graph, graph.op('Conv', [x, constant([4, 3, 1, 1])]), constant)),
        ),
      );
    expect(planOf((_, x) => x)).toBeDefined();
    expect(planOf(change)).toBeUndefined();
  });
});

test.each(LEVELS)('on %s, the largest sums of a layer in 16 bits do not overflow', async (level) => {
  const model = modelOf((graph, x, constant) => {
    const even = graph.op('Conv', [x, constant([768, 3, 1, 1], () => 1)]);
    return graph.op('Conv', [even, constant([16, 768, 1, 1], () => 1 / 768)]);
  });
  const exact = await onRuntime(model, pictureOf(3, 3));
  expect(onKernels(model, pictureOf(3, 3), level, 1)).toEqual(exact.map((value) => expect.closeTo(value, 2)));
});

test.each(LEVELS)('on %s, the top classes are the likeliest, with their softmax', (level) => {
  const values = seededFloats('scores', 2 * 208).map((value) => 9 * value);
  const { classes, probabilities } = topClassesOf(
    useLevel(loadAddon(), level, 1),
    { width: 2, height: 1, stride: 208, values },
    4,
  );
  const tops = [values.subarray(0, 208), values.subarray(208)].flatMap((scores) => {
    const total = scores.reduce((sum, score) => sum + Math.exp(score), 0);
    return [...scores.keys()]
      .sort((a, b) => scores[b] - scores[a])
      .slice(0, 4)
      .map((at) => [at, Math.exp(scores[at]) / total]);
  });
  expect([...classes]).toEqual(tops.map(([at]) => at));
  expect([...probabilities]).toEqual(tops.map(([, probability]) => expect.closeTo(probability, 3)));
});

test('a layer whose arrays are too short is refused, before any memory is touched', () => {
  const addon = useLevel(loadAddon(), LEVELS[0], 1);
  const sizes = Int32Array.of(0, 0, 3, 16, 3, 16, 16, 0, 2, 2, 1, 1, 0, 2, 2, 1, 1, 0);
  const lengths = [12, 3, 48, 16, 64, 64];
  const convolve = (short) => () =>
    addon.convolve(sizes, ...lengths.map((length, at) => new Float32Array(length - Number(at === short))), 0);
  expect(convolve(-1)).not.toThrow();
  for (const short of lengths.keys()) expect(convolve(short)).toThrow('the arrays do not fit the sizes');
});
