// The small steps that run in JavaScript between two native kernels.
import { ropeAngles, type RopePosition, type Rope } from '../rope';

/** Writes each row's RoPE cosines and then its sines, as `attend` takes them. */
export function writeRope(rope: Float32Array, rows: readonly RopePosition[], shape: Rope): Float32Array {
  const pairs = shape.headWidth / 2;
  ropeAngles(shape, rows).forEach((angle, index) => {
    const at = 2 * index - (index % pairs);
    rope[at] = Math.cos(angle);
    rope[at + pairs] = Math.sin(angle);
  });
  return rope;
}

/** Applies one row's RoPE to each head of `values`, in place. */
export function applyRope(values: Float32Array, cosSin: Float32Array): void {
  const pairs = cosSin.length / 2;
  for (let start = 0; start < values.length; start += cosSin.length) {
    for (let pair = 0; pair < pairs; pair++) {
      const first = values[start + pair];
      const second = values[start + pairs + pair];
      values[start + pair] = first * cosSin[pair] - second * cosSin[pairs + pair];
      values[start + pairs + pair] = second * cosSin[pair] + first * cosSin[pairs + pair];
    }
  }
}

/** Applies an RMS norm, in place, to each run of `values` that is as long as `gain`. */
export function normRuns(values: Float32Array, gain: Float32Array, epsilon: number): void {
  for (let start = 0; start < values.length; start += gain.length) {
    let squares = 0;
    for (let at = 0; at < gain.length; at++) squares += values[start + at] * values[start + at];
    const factor = 1 / Math.sqrt(squares / gain.length + epsilon);
    for (let at = 0; at < gain.length; at++) values[start + at] *= factor * gain[at];
  }
}
