import type { Graph, Value } from './onnx/graph';
import type { Weights } from './safetensors';

/** y = weight · x + bias, with `weight` as [outputs, inputs]. */
export interface Linear {
  weight: Float32Array;
  outputs: number;
  inputs: number;
  bias?: Float32Array;
}

export type LinearKernel = (graph: Graph, x: Value, layer: Linear) => Value;

/** Reads layers that share an input, and stacks them so that one product serves them all. */
export function readLinear(weights: Weights, names: readonly string[], { bias = false } = {}): Linear {
  const join = (suffix: string): Float32Array => {
    const parts = names.map((name) => weights.floats(`${name}.${suffix}`));
    return parts.length === 1 ? parts[0] : concatenate(parts);
  };
  const weight = join('weight');
  const outputs = names.reduce((sum, name) => sum + weights.shape(`${name}.weight`)[0], 0);
  return { weight, outputs, inputs: weight.length / outputs, bias: bias ? join('bias') : undefined };
}

/** Returns the same layer at a larger size, with zeros in its new rows and columns. */
export function padded<Layer extends Linear>(layer: Layer, outputs: number, inputs: number): Layer {
  if (outputs === layer.outputs && inputs === layer.inputs) return layer;
  const weight = new Float32Array(outputs * inputs);
  const bias = layer.bias && new Float32Array(outputs);
  for (let row = 0; row < layer.outputs; row++)
    weight.set(layer.weight.subarray(row * layer.inputs, (row + 1) * layer.inputs), row * inputs);
  bias?.set(layer.bias!);
  return { ...layer, weight, bias, outputs, inputs };
}

export const floatLinear: LinearKernel = (graph, x, layer) => {
  const weight = graph.constant(transposedWeight(layer), [layer.inputs, layer.outputs]);
  return addBias(graph, graph.op('MatMul', [x, weight]), layer);
};

export function transposedWeight({ weight, outputs, inputs }: Linear): Float32Array {
  const transposed = new Float32Array(weight.length);
  for (let output = 0; output < outputs; output++) {
    for (let input = 0; input < inputs; input++) transposed[input * outputs + output] = weight[output * inputs + input];
  }
  return transposed;
}

export function addBias(graph: Graph, x: Value, { bias }: Linear): Value {
  return bias ? graph.op('Add', [x, graph.constant(bias)]) : x;
}

/** Returns a view of each row. */
export function splitRows(joined: Float32Array, width: number): Float32Array[] {
  return Array.from({ length: joined.length / width }, (_, row) => joined.subarray(row * width, (row + 1) * width));
}

export function concatenate(parts: readonly Float32Array[]): Float32Array {
  const whole = new Float32Array(parts.reduce((sum, part) => sum + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}
