import type { TensorShapes } from '../../checkpoint';
import type { Graph, Value } from '../graph';
import type { LinearKernel } from '../../linear';

export const COLOURS = 3;
/** Each square of this many patches a side becomes one row of the prompt. */
export const MERGE = 2;

/** The names of one layer's parts, without the endings `.weight` and `.bias`. */
export interface VitLayerNames {
  norm1: string;
  /** This names one fused layer, or three separate ones. */
  qkv: readonly string[];
  out: string;
  norm2: string;
  fc1: string;
  fc2: string;
  /** These are whole tensor names. They hold a gain for each channel of the attention's output and of the MLP's. */
  scales?: readonly [attention: string, mlp: string];
}

/** A pre-norm vision transformer. A final norm is left to its connector. */
export interface VitSpec {
  layers: number;
  width: number;
  heads: number;
  /** The width of the MLP's hidden layer. */
  hidden: number;
  epsilon: number;
  /** `gelu` is the exact form, with erf. */
  activation: 'gelu' | 'tanhGelu' | 'quickGelu';
  /** The mean and the deviation normalise red, green and blue, which are on 0..1. */
  mean: readonly number[];
  deviation: readonly number[];
  /** The patch embedding is a convolution. One with `frames` is made for video, and gets the same picture in each. */
  patch: { layer: string; side: number; hasBias: boolean; frames?: number };
  /** This names a tensor [1, 1, width]. Its row goes first, takes the first position, and is dropped at the end. */
  classToken?: string;
  positions: LearnedPositions | RotaryPositions;
  layer(index: number): VitLayerNames;
}

/** A tower whose tiles have exactly the patches of its table of positions. Its connector is a norm and one linear layer. */
export interface TileVitSpec extends VitSpec {
  /** The native kernels have no other activation. */
  activation: 'tanhGelu';
  positions: LearnedPositions;
  lastNorm: string;
  /** Each square of this many patches a side becomes one row of the prompt. */
  merge: number;
  connector: string;
}

/** A table of position embeddings. Its last side² rows are a square, which is resized bilinearly to the grid of patches. */
export interface LearnedPositions {
  table: string;
  shape: readonly number[];
  side: number;
  /** The table is sampled as if the grid were this many patches larger. */
  slack?: number;
}

/** Two-dimensional RoPE: the first half of a head's frequencies follow the patch's row, and the second half its column. */
export interface RotaryPositions {
  theta: number;
}

/** Takes [1, squares, 4, width], with each square's four patches in reading order, to [1, squares, outputs]. */
export type Connector = (graph: Graph, squares: Value, kernel: LinearKernel) => Value;

/** Gives the shapes of a layer's weight and of its bias. */
export function biasedShapes(name: string, ...shape: number[]): TensorShapes {
  return { [`${name}.weight`]: shape, [`${name}.bias`]: [shape[0]] };
}

/** Lists each tensor that the tower's layers and embeddings read. */
export function vitShapes(spec: VitSpec): TensorShapes {
  const { width, hidden, patch, positions, classToken } = spec;
  const frames = patch.frames ? [patch.frames] : [];
  const shapes = biasedShapes(patch.layer, width, COLOURS, ...frames, patch.side, patch.side);
  if (!patch.hasBias) delete shapes[`${patch.layer}.bias`];
  if (classToken) shapes[classToken] = [1, 1, width];
  if ('table' in positions) shapes[positions.table] = positions.shape;
  const add = (name: string, ...shape: number[]): void => void Object.assign(shapes, biasedShapes(name, ...shape));
  for (let index = 0; index < spec.layers; index++) {
    const { norm1, qkv, out, norm2, fc1, fc2, scales = [] } = spec.layer(index);
    add(norm1, width);
    for (const name of qkv) add(name, (3 * width) / qkv.length, width);
    add(out, width, width);
    add(norm2, width);
    add(fc1, hidden, width);
    add(fc2, width, hidden);
    for (const name of scales) shapes[name] = [width];
  }
  return shapes;
}
