import type { Graph, Value } from './graph';
import { addBias, type Linear, type LinearKernel } from '../linear';

/** How 8-bit weights are held. Both mean the same numbers; which one to use depends on the CPU. */
export type Int8Storage = 'signed' | 'unsigned';

const INT8_MAX = 127;
const UINT8_ZERO = 128;
/** `rowInt8Linear` rotates its inputs in runs of this many, so their number must be a multiple of it. */
export const ROTATED_CHANNELS = 64;

/** This is the quickest product, with one scale for the whole activation tensor. The layer must be smoothed first. */
export function tensorInt8Linear(storage: Int8Storage): LinearKernel {
  return (graph, x, layer) => {
    const { weight, scales, zero } = quantise(graph, layer, storage);
    return graph.op('DynamicQuantizeMatMul', [x, weight, scales, zero, layer.bias ? graph.constant(layer.bias) : '']);
  };
}

/**
 * Spreads outliers over 64 channels with a Hadamard rotation, then gives each row of `x` [1, rows, inputs] its own scale.
 * It needs no calibration, and a row's result does not depend on the rows beside it.
 */
export function rowInt8Linear(storage: Int8Storage): LinearKernel {
  return (graph, x, layer) => {
    const rotation = graph.shared('rotation', () => {
      const identity = new Float32Array(ROTATED_CHANNELS ** 2).map((_, index) =>
        Number(index % (ROTATED_CHANNELS + 1) === 0),
      );
      return graph.constant(hadamard(identity), [ROTATED_CHANNELS, ROTATED_CHANNELS]);
    });
    const runs = graph.reshape(x, [0, 0, layer.inputs / ROTATED_CHANNELS, ROTATED_CHANNELS]);
    const rotated = graph.reshape(graph.op('MatMul', [runs, rotation]), [0, 0, layer.inputs]);
    const peak = graph.op('ReduceMax', [graph.op('Abs', [rotated]), graph.integers([-1])]);
    const step = graph.shared('step', () => graph.constant(Float32Array.of(1 / INT8_MAX), []));
    const quantised = graph.op('QuantizeLinear', [graph.op('Div', [rotated, peak]), step, unsignedZero(graph)]);
    const { weight, scales, zero } = quantise(graph, { ...layer, weight: hadamard(layer.weight) }, storage);
    const product = graph.op('MatMulIntegerToFloat', [quantised, weight, step, scales, unsignedZero(graph), zero]);
    return addBias(graph, graph.op('Mul', [product, peak]), layer);
  };
}

function unsignedZero(graph: Graph): Value {
  return graph.shared('zero', () => graph.constant(Uint8Array.of(UINT8_ZERO), []));
}

/** Applies a Hadamard rotation to each run of 64 values. The rotation is its own inverse. */
function hadamard(values: Float32Array): Float32Array {
  const result = new Float32Array(values.length);
  const scale = ROTATED_CHANNELS ** -0.5;
  for (let index = 0; index < values.length; index++) result[index] = values[index] * scale;
  for (let span = 1; span < ROTATED_CHANNELS; span *= 2) {
    for (let start = 0; start < result.length; start += 2 * span) {
      for (let low = start; low < start + span; low++) {
        const difference = result[low] - result[low + span];
        result[low] += result[low + span];
        result[low + span] = difference;
      }
    }
  }
  return result;
}

/** Quantises symmetrically, with a scale for each output. The weights come out as [inputs, outputs]. */
function quantise(graph: Graph, layer: Linear, storage: Int8Storage): { weight: Value; scales: Value; zero: Value } {
  const { weight, outputs, inputs } = layer;
  const offset = storage === 'signed' ? 0 : UINT8_ZERO;
  const quantised = storage === 'signed' ? new Int8Array(weight.length) : new Uint8Array(weight.length);
  const scales = new Float32Array(outputs);
  for (let output = 0; output < outputs; output++) {
    const row = weight.subarray(output * inputs, (output + 1) * inputs);
    let peak = 0;
    for (let input = 0; input < inputs; input++) peak = Math.max(peak, Math.abs(row[input]));
    const scale = (scales[output] = Math.fround(peak / INT8_MAX) || 1);
    for (let input = 0; input < inputs; input++)
      quantised[input * outputs + output] = Math.round(row[input] / scale) + offset;
  }
  const zero = storage === 'signed' ? '' : unsignedZero(graph);
  return { weight: graph.constant(quantised, [inputs, outputs]), scales: graph.constant(scales), zero };
}
