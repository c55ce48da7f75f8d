/** Named measures of a node, a link or a pair of regions. The network reads them in their order, so a change needs new weights. */
export type Features = Record<string, number | boolean>;

/** No feature lies further from 0. */
export const MAX_FEATURE = 5;
// In font sizes: edges that lie further apart than this are hardly aligned.
const ALIGNMENT_REACH = 0.2;

/** Keeps the detail of small lengths, which are in font sizes, and compresses large ones. */
export const squashed = (length: number): number => Math.asinh(3 * length) / 2;
export const counted = (count: number): number => Math.log1p(count) / 2;
export const ratioOf = (a: number, b: number): number => Math.asinh(8 * Math.log(a / b)) / 2;
export const aligned = (offset: number): number => Math.exp(-Math.abs(offset) / ALIGNMENT_REACH);

/** Writes the features from `at` on, and returns the place after them. */
export function writeFeatures(features: Features, values: Float32Array, at: number): number {
  for (const name in features) {
    const value = +features[name] || 0;
    values[at++] = value > MAX_FEATURE ? MAX_FEATURE : value < -MAX_FEATURE ? -MAX_FEATURE : value;
  }
  return at;
}
