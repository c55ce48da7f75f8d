// Runs dense layers with the kernel in dense.wat.
import type { Weights } from '../../../kernels/safetensors';
import { sum } from '../../util/collections';
import { loadWasm, reserve, type WasmMemory } from '../../util/wasm';

// The kernel's block of outputs, and the rows that it is given at once, which are a multiple of its block of rows.
const PANEL = 8;
const ROWS_AT_ONCE = 64;
const { BYTES_PER_ELEMENT: FLOAT_BYTES } = Float32Array;

/** Maps rows of inputs to rows of outputs. The inputs are these matrices side by side. */
export type Dense = (...parts: Float32Array[]) => Float32Array;

interface Kernel {
  memory: WasmMemory;
  interleave(from: number, to: number, rows: number, bytes: number, stride: number): void;
  dense(x: number, weights: number, y: number, rows: number, inputs: number, outputs: number, floor: number): void;
}

/** Gives the function that loads a layer by its name. A layer has a multiple of 8 outputs. */
export function denseLayers(weights: Weights): (name: string, activation?: 'relu') => Dense {
  const kernel = loadWasm<Kernel>('#layout/dense.wasm');
  const floats = (at: number, count: number): Float32Array => new Float32Array(kernel.memory.buffer, at, count);
  let used = 0;
  const allocate = (count: number): number => {
    used += count * FLOAT_BYTES;
    reserve(kernel.memory, used);
    return used - count * FLOAT_BYTES;
  };

  return (name, activation) => {
    const [outputs, inputs] = weights.shape(`${name}.weight`);
    const [matrix, bias] = [weights.floats(`${name}.weight`), weights.floats(`${name}.bias`)];
    const w = allocate(outputs * (inputs + 1));
    const [staged, x, y] = [inputs, inputs, outputs].map((width) => allocate(ROWS_AT_ONCE * width));
    const panels = floats(w, outputs * (inputs + 1));
    for (let output = 0; output < outputs; output++) addToPanel(panels, output, inputs, matrix, bias);
    return (...parts) => {
      const count = sum(parts, ({ length }) => length) / inputs;
      const given = floats(staged, ROWS_AT_ONCE * inputs);
      const result = new Float32Array(count * outputs);
      for (let first = 0; first < count; first += ROWS_AT_ONCE) {
        const length = Math.min(ROWS_AT_ONCE, count - first);
        let offset = 0;
        for (const part of parts) {
          const width = part.length / count;
          given.set(part.subarray(first * width, (first + length) * width));
          kernel.interleave(staged, x + offset * FLOAT_BYTES, length, width * FLOAT_BYTES, inputs * FLOAT_BYTES);
          offset += width;
        }
        kernel.dense(x, w, y, length, inputs, outputs, activation ? 0 : -Infinity);
        result.set(floats(y, length * outputs), first * outputs);
      }
      return result;
    };
  };
}

function addToPanel(
  panels: Float32Array,
  output: number,
  inputs: number,
  matrix: Float32Array,
  bias: Float32Array,
): void {
  const start = (output - (output % PANEL)) * (inputs + 1) + (output % PANEL);
  panels[start] = bias[output];
  for (let input = 0; input < inputs; input++) panels[start + (input + 1) * PANEL] = matrix[output * inputs + input];
}
