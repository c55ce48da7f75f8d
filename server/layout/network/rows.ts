// Operations on row-major matrices. `count` is a matrix's number of rows.
import { NONE } from '../graph/neighbours';

const NORM_EPSILON = 1e-5;

// The truncation tells V8 that the width is an integer, without which every index is computed as a float.
const widthOf = (matrix: Float32Array, count: number): number => (matrix.length / count) | 0;

/** Scales each row to a mean square of 1. */
export function normalised(matrix: Float32Array, count: number): Float32Array {
  const width = widthOf(matrix, count);
  const result = new Float32Array(matrix.length);
  for (let start = 0; start < matrix.length; start += width) {
    let squares = 0;
    for (let at = start; at < start + width; at++) squares += matrix[at] * matrix[at];
    const scale = 1 / Math.sqrt(squares / width + NORM_EPSILON);
    for (let at = start; at < start + width; at++) result[at] = matrix[at] * scale;
  }
  return result;
}

/** The rows at these indexes, and zeros for NONE. With `gates`, each value is multiplied by the one at its new place. */
export function gathered(matrix: Float32Array, count: number, indexes: Int32Array, gates?: Float32Array): Float32Array {
  const width = widthOf(matrix, count);
  const result = new Float32Array(indexes.length * width);
  for (let row = 0; row < indexes.length; row++) {
    if (indexes[row] === NONE) continue;
    const [from, to] = [indexes[row] * width, row * width];
    if (gates) for (let at = 0; at < width; at++) result[to + at] = matrix[from + at] * gates[to + at];
    else result.set(matrix.subarray(from, from + width), to);
  }
  return result;
}

/** The mean of each group of rows. */
export function meansOf(matrix: Float32Array, count: number, groups: readonly number[][]): Float32Array {
  const width = widthOf(matrix, count);
  const means = new Float32Array(groups.length * width);
  groups.forEach((members, group) => {
    const [to, share] = [group * width, 1 / members.length];
    for (const member of members)
      for (let at = 0; at < width; at++) means[to + at] += matrix[member * width + at] * share;
  });
  return means;
}
