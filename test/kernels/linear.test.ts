import { beforeAll, expect, test } from 'vitest';
import { inlineGraph } from '../../kernels/onnx/graph';
import { rowInt8Linear, tensorInt8Linear } from '../../kernels/onnx/int8Linear';
import { exactInt8Storage } from '../../kernels/onnx/int8Probe';
import { floatLinear } from '../../kernels/linear';
import { loadRuntime, openSession } from '../../kernels/onnx/runtime';
import { smooth } from '../../kernels/smoothing';
import { noise, relativeError } from '../support/tinyModel';

const [ROWS, INPUTS, OUTPUTS] = [5, 128, 48];
const layer = () => ({
  weight: noise('weight', INPUTS * OUTPUTS),
  bias: noise('bias', OUTPUTS),
  inputs: INPUTS,
  outputs: OUTPUTS,
});
const input = noise('input', ROWS * INPUTS);

let runtime, storage;
beforeAll(async () => {
  runtime = await loadRuntime();
  storage = await exactInt8Storage(runtime);
});

async function apply(kernel, linear, x) {
  const model = inlineGraph((graph) =>
    graph.output(kernel(graph, graph.input('x', 'float32', [1, 'rows', INPUTS]), linear), [1, 'rows', OUTPUTS]),
  );
  const session = await openSession(runtime, model, 1);
  return Object.values(await session.run({ x: new runtime.Tensor(x, [1, x.length / INPUTS, INPUTS]) }))[0].data;
}

function product({ weight, bias }, x) {
  return Array.from({ length: (x.length / INPUTS) * OUTPUTS }, (_, at) => {
    const [row, output] = [Math.floor(at / OUTPUTS), at % OUTPUTS];
    return weight
      .subarray(output * INPUTS, (output + 1) * INPUTS)
      .reduce((sum, value, i) => sum + value * x[row * INPUTS + i], bias[output]);
  });
}

test('each kernel gives the product, within its precision', async () => {
  const exact = product(layer(), input);
  expect(relativeError(await apply(floatLinear, layer(), input), exact)).toBeLessThan(1e-6);
  for (const kernel of [tensorInt8Linear, rowInt8Linear]) {
    expect(relativeError(await apply(kernel(storage), layer(), input), exact)).toBeLessThan(0.015);
  }
});

test('the chosen int8 storage does not saturate on the largest values', async () => {
  const largest = { ...layer(), weight: new Float32Array(INPUTS * OUTPUTS).fill(1) };
  const ones = new Float32Array(ROWS * INPUTS).fill(1);
  expect(relativeError(await apply(tensorInt8Linear(storage), largest, ones), product(largest, ones))).toBeLessThan(
    1e-4,
  );
});

test("a row's int8 result does not depend on the rows beside it", async () => {
  const loud = input.map((value, at) => (at < INPUTS ? value : 1000 * value));
  const alone = await apply(rowInt8Linear(storage), layer(), input.slice(0, INPUTS));
  expect(relativeError(await apply(rowInt8Linear(storage), layer(), loud), [...alone])).toBeLessThan(1e-5);
});

test('smoothing keeps the product, and rescues int8 from an outlying channel', async () => {
  const outlying = input.map((value, at) => (at % INPUTS === 0 ? 200 * value : value));
  const plain = { ...layer(), weight: layer().weight.map((value, at) => (at % INPUTS === 0 ? value / 200 : value)) };
  const smoothed = { ...plain, weight: plain.weight.slice() };
  const factors = smooth(smoothed, [200, ...Array(INPUTS - 1).fill(1)]);
  const scaled = outlying.map((value, at) => value * factors[at % INPUTS]);
  const exact = product(plain, outlying);
  expect(relativeError(product(smoothed, scaled), exact)).toBeLessThan(1e-6);
  expect(relativeError(await apply(tensorInt8Linear(storage), plain, outlying), exact)).toBeGreaterThan(0.2);
  expect(relativeError(await apply(tensorInt8Linear(storage), smoothed, scaled), exact)).toBeLessThan(0.015);
});
