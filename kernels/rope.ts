import type { LayerShape } from './onnx/layerKit';
import type { PassRow } from './pass';

export type Rope = Pick<LayerShape, 'headWidth' | 'ropeTheta' | 'ropeSections'>;
export type RopePosition = Pick<PassRow, 'position' | 'axes'>;

/** Returns the RoPE angles in radians, as [rows, pairs of a head's channels]. */
export function ropeAngles({ headWidth, ropeTheta, ropeSections }: Rope, rows: readonly RopePosition[]): Float64Array {
  const pairs = headWidth / 2;
  const axisOf = ropeSections?.flatMap((size, axis) => Array<number>(size).fill(axis));
  const angles = new Float64Array(rows.length * pairs);
  for (let pair = 0; pair < pairs; pair++) {
    const rate = ropeTheta ** (-pair / pairs);
    rows.forEach(({ position, axes }, row) => {
      angles[row * pairs + pair] = (axes && axisOf ? axes[axisOf[pair]] : position) * rate;
    });
  }
  return angles;
}
