import { addBias, floatLinear, transposedWeight, type LinearKernel } from '../linear';

export type GpuFloat = 'float16' | 'float32';

/** An MLP's down projection can overflow float16, so its input is divided by this, and its output multiplied. */
const HEADROOM = 64;

/** The product is in float16, and all around it in float32. */
const halfLinear: LinearKernel = (graph, x, layer) => {
  const { inputs, outputs } = layer;
  const scaled = (value: string, factor: number): string =>
    inputs > outputs
      ? graph.op('Mul', [value, graph.shared(`factor ${factor}`, () => graph.constant(Float32Array.of(factor), []))])
      : value;
  const weight = graph.constant(toHalves(transposedWeight(layer)), [inputs, outputs]);
  const product = graph.op('MatMul', [graph.cast(scaled(x, 1 / HEADROOM), 'float16'), weight]);
  return addBias(graph, scaled(graph.cast(product, 'float32'), HEADROOM), layer);
};

export function gpuLinear(float: GpuFloat): LinearKernel {
  return float === 'float16' ? halfLinear : floatLinear;
}

const SMALLEST_NORMAL = 2 ** -14;
const LARGEST_HALF = 0x7bff;

/** Rounds to the nearest finite float16. Node.js 20 has no Float16Array. */
export function toHalves(floats: Float32Array): Uint16Array {
  const words = new Uint32Array(floats.buffer, floats.byteOffset, floats.length);
  const halves = new Uint16Array(floats.length);
  for (let at = 0; at < floats.length; at++) {
    const size = Math.abs(floats[at]);
    // The exponent's bias goes from 127 to 15, and 13 bits are rounded away.
    const normal = ((words[at] & 0x7fffffff) - (112 << 23) + (1 << 12)) >>> 13;
    const bits = size < SMALLEST_NORMAL ? Math.round(size * 2 ** 24) : Math.min(LARGEST_HALF, normal);
    halves[at] = ((words[at] >>> 16) & 0x8000) | bits;
  }
  return halves;
}
