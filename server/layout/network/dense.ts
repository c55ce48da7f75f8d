// Runs dense layers with the kernel in dense.wat.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Weights } from '../../../kernels/safetensors';
import { sum } from '../../util/collections';

// The kernel's block of outputs, and the rows that it is given at once, which are a multiple of its block of rows.
const PANEL = 8;
const ROWS_AT_ONCE = 64;
const PAGE_BYTES = 2 ** 16;
const { BYTES_PER_ELEMENT: FLOAT_BYTES } = Float32Array;

/** Maps rows of inputs to rows of outputs. The inputs are these matrices side by side. */
export type Dense = (...parts: Float32Array[]) => Float32Array;

interface Kernel {
  memory: { buffer: ArrayBuffer; grow(pages: number): number };
  dense(x: number, weights: number, y: number, rows: number, inputs: number, outputs: number, floor: number): void;
}

// Node.js has it, and its type comes only with the DOM's.
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object) => { exports: Kernel };
};

/** Gives the function that loads a layer by its name. A layer has a multiple of 8 outputs. */
export function denseLayers(weights: Weights): (name: string, activation?: 'relu') => Dense {
  const bytes = readFileSync(createRequire(__filename).resolve('#layout/dense.wasm'));
  const kernel = new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;
  const floats = (at: number, count: number): Float32Array => new Float32Array(kernel.memory.buffer, at, count);
  let used = 0;
  const allocate = (count: number): number => {
    used += count * FLOAT_BYTES;
    kernel.memory.grow(Math.max(0, Math.ceil((used - kernel.memory.buffer.byteLength) / PAGE_BYTES)));
    return used - count * FLOAT_BYTES;
  };

  return (name, activation) => {
    const [outputs, inputs] = weights.shape(`${name}.weight`);
    const [matrix, bias] = [weights.floats(`${name}.weight`), weights.floats(`${name}.bias`)];
    const [w, x, y] = [outputs * (inputs + 1), ROWS_AT_ONCE * inputs, ROWS_AT_ONCE * outputs].map(allocate);
    const panels = floats(w, outputs * (inputs + 1));
    for (let output = 0; output < outputs; output++) {
      const start = (output - (output % PANEL)) * (inputs + 1) + (output % PANEL);
      panels[start] = bias[output];
      for (let input = 0; input < inputs; input++)
        panels[start + (input + 1) * PANEL] = matrix[output * inputs + input];
    }
    return (...parts) => {
      const count = sum(parts, ({ length }) => length) / inputs;
      const given = floats(x, ROWS_AT_ONCE * inputs);
      const result = new Float32Array(count * outputs);
      for (let first = 0; first < count; first += ROWS_AT_ONCE) {
        const length = Math.min(ROWS_AT_ONCE, count - first);
        let offset = 0;
        for (const part of parts) {
          const width = part.length / count;
          // The rows of a lone matrix are copied in one piece.
          const step = parts.length === 1 ? length : 1;
          for (let row = 0; row < length; row += step)
            given.set(part.subarray((first + row) * width, (first + row + step) * width), row * inputs + offset);
          offset += width;
        }
        kernel.dense(x, w, y, length, inputs, outputs, activation ? 0 : -Infinity);
        result.set(floats(y, length * outputs), first * outputs);
      }
      return result;
    };
  };
}
