// Small steps between the kernels.
import { HEAD_WIDTH } from './addon';

/** RoPE's cosines and then its sines for each position, as `attend` takes them. */
export function writeTurns(turns: Float32Array, positions: readonly number[], theta: number): Float32Array {
  const pairs = HEAD_WIDTH / 2;
  for (let pair = 0; pair < pairs; pair++) {
    const rate = theta ** (-pair / pairs);
    positions.forEach((position, row) => {
      turns[row * HEAD_WIDTH + pair] = Math.cos(position * rate);
      turns[row * HEAD_WIDTH + pairs + pair] = Math.sin(position * rate);
    });
  }
  return turns;
}

/** An RMS norm on each run of `values` that is as long as `gain`. */
export function normRuns(values: Float32Array, gain: Float32Array, epsilon: number): void {
  for (let start = 0; start < values.length; start += gain.length) {
    let squares = 0;
    for (let at = 0; at < gain.length; at++) squares += values[start + at] * values[start + at];
    const factor = 1 / Math.sqrt(squares / gain.length + epsilon);
    for (let at = 0; at < gain.length; at++) values[start + at] *= factor * gain[at];
  }
}
