// Operations on row-major matrices. `count` is a matrix's number of rows.
// Each inner loop is a function of its own, since V8 compiles a short function sooner than a long one, and only once.
import { NONE } from '../graph/neighbours';

const NORM_EPSILON = 1e-5;

// The truncation tells V8 that the width is an integer, without which every index is computed as a float.
const widthOf = (matrix: Float32Array, count: number): number => (matrix.length / count) | 0;

/** Scales each row to a mean square of 1. */
export function normalised(matrix: Float32Array, count: number): Float32Array {
  const width = widthOf(matrix, count);
  const result = new Float32Array(matrix.length);
  for (let start = 0; start < matrix.length; start += width) normaliseRow(matrix, result, start, width);
  return result;
}

function normaliseRow(matrix: Float32Array, result: Float32Array, start: number, width: number): void {
  let squares = 0;
  for (let at = start; at < start + width; at++) squares += matrix[at] * matrix[at];
  const scale = 1 / Math.sqrt(squares / width + NORM_EPSILON);
  for (let at = start; at < start + width; at++) result[at] = matrix[at] * scale;
}

/** The rows at these indexes, and zeros for NONE. With `gates`, each value is multiplied by the one at its new place. */
export function gathered(matrix: Float32Array, count: number, indexes: Int32Array, gates?: Float32Array): Float32Array {
  const width = widthOf(matrix, count);
  const result = new Float32Array(indexes.length * width);
  for (let row = 0; row < indexes.length; row++) {
    if (indexes[row] === NONE) continue;
    const from = indexes[row] * width;
    if (gates) gateRow(matrix, from, gates, result, row * width, width);
    else result.set(matrix.subarray(from, from + width), row * width);
  }
  return result;
}

function gateRow(
  matrix: Float32Array,
  from: number,
  gates: Float32Array,
  result: Float32Array,
  to: number,
  width: number,
): void {
  for (let at = 0; at < width; at++) result[to + at] = matrix[from + at] * gates[to + at];
}

/** The mean of each group of rows. */
export function meansOf(matrix: Float32Array, count: number, groups: readonly number[][]): Float32Array {
  const width = widthOf(matrix, count);
  const means = new Float32Array(groups.length * width);
  groups.forEach((members, group) => {
    for (const member of members) addRow(matrix, member * width, 1 / members.length, means, group * width, width);
  });
  return means;
}

function addRow(
  matrix: Float32Array,
  from: number,
  share: number,
  sums: Float32Array,
  to: number,
  width: number,
): void {
  for (let at = 0; at < width; at++) sums[to + at] += matrix[from + at] * share;
}

/** Adds `change` to `matrix`, in place. */
export function addTo(matrix: Float32Array, change: Float32Array): void {
  for (let at = 0; at < matrix.length; at++) matrix[at] += change[at];
}

/** Applies the hard sigmoid, in place. */
export function hardSigmoid(matrix: Float32Array): Float32Array {
  for (let at = 0; at < matrix.length; at++) matrix[at] = Math.min(1, Math.max(0, matrix[at] / 6 + 0.5));
  return matrix;
}
