import type { Graph, Value } from '../graph';
import type { LinearKernel } from '../../linear';

export const COLOURS = 3;
/** Each square of this many patches a side becomes one row of the prompt. */
export const MERGE = 2;

/** Layers with a weight and a bias, without those endings. */
export interface VitLayerNames {
  norm1: string;
  /** One fused layer, or three. */
  qkv: readonly string[];
  out: string;
  norm2: string;
  fc1: string;
  fc2: string;
  /** Whole tensor names: a gain for each channel that attention adds, and that the MLP adds. */
  scales?: readonly [attention: string, mlp: string];
}

/** A pre-norm vision transformer. A final norm is left to its connector. */
export interface VitSpec {
  layers: number;
  width: number;
  heads: number;
  /** The MLP's middle. */
  hidden: number;
  epsilon: number;
  /** `gelu` is the exact form, with erf. */
  activation: 'gelu' | 'tanhGelu' | 'quickGelu';
  /** Of red, green and blue on 0..1. */
  mean: readonly number[];
  deviation: readonly number[];
  /** A convolution. One with `frames` is a video's, and sees the same picture in each. */
  patch: { layer: string; side: number; hasBias: boolean; frames?: number };
  /** A tensor [1, 1, width]. Its row goes first, takes the first position, and is dropped at the end. */
  classToken?: string;
  positions: LearnedPositions | RotaryPositions;
  layer(index: number): VitLayerNames;
}

/** A tower whose tiles have exactly the patches of its table of positions. Its connector is a norm and one linear layer. */
export interface TileVitSpec extends VitSpec {
  /** The native kernels have no other. */
  activation: 'tanhGelu';
  positions: LearnedPositions;
  lastNorm: string;
  /** Each square of this many patches a side becomes one row of the prompt. */
  merge: number;
  connector: string;
}

/** Its last side² rows are a square, which is resized bilinearly to the grid of patches. */
export interface LearnedPositions {
  table: string;
  shape: readonly number[];
  side: number;
  /** It is sampled as for a grid that is this much larger. */
  slack?: number;
}

/** The first half of a head's frequencies turn with the patch's row, and the second half with its column. */
export interface RotaryPositions {
  theta: number;
}

/** Takes [1, squares, 4, width], each top left, top right, bottom left, bottom right, to [1, squares, outputs]. */
export type Connector = (graph: Graph, squares: Value, kernel: LinearKernel) => Value;

/** The name and shape of each tensor that the tower reads. */
export function vitShapes(spec: VitSpec): [name: string, shape: readonly number[]][] {
  const { width, hidden, patch, positions, classToken } = spec;
  const shapes: [string, readonly number[]][] = [];
  const add = (name: string, ...shape: number[]): void =>
    void shapes.push([`${name}.weight`, shape], [`${name}.bias`, [shape[0]]]);
  add(patch.layer, width, COLOURS, ...(patch.frames ? [patch.frames] : []), patch.side, patch.side);
  if (!patch.hasBias) shapes.pop();
  if (classToken) shapes.push([classToken, [1, 1, width]]);
  if ('table' in positions) shapes.push([positions.table, positions.shape]);
  for (let index = 0; index < spec.layers; index++) {
    const { norm1, qkv, out, norm2, fc1, fc2, scales = [] } = spec.layer(index);
    add(norm1, width);
    for (const name of qkv) add(name, (3 * width) / qkv.length, width);
    add(out, width, width);
    add(norm2, width);
    add(fc1, hidden, width);
    add(fc2, width, hidden);
    for (const name of scales) shapes.push([name, [width]]);
  }
  return shapes;
}
