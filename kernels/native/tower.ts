import { readLinear, splitRows } from '../linear';
import type { TileVitSpec } from '../onnx/vit/spec';
import type { Weights } from '../safetensors';
import { readNorm, vitLayer, type ActivationPeaks, type Norm } from '../vitLayers';
import { alignedBytes, alignedScratch, KV_BLOCK_SLOTS, NO_ROPE, type Addon } from './addon';
import type { PackedLayers, FusedLinear } from './packedLayers';

/** This many rows go through the MLP together, so that its hidden layer stays in the processor's cache. */
const MLP_ROWS = 256;

export function* towerLinears(
  weights: Weights,
  spec: TileVitSpec,
  peaks?: ActivationPeaks,
): Generator<[string, FusedLinear]> {
  yield ['patches', fromWhite(readLinear(weights, [spec.patch.layer], { bias: true }))];
  const normed = { prologue: 'layerNorm', epsilon: spec.epsilon } as const;
  for (let index = 0; index < spec.layers; index++) {
    const layer = vitLayer(weights, spec, index, peaks);
    const qkv = layer.qkv();
    // Softmax ignores a bias that all keys share, and in 8 bits that bias would cost range.
    qkv.bias?.fill(0, spec.width, 2 * spec.width);
    yield [`${index}.qkv`, { ...qkv, ...normed }];
    yield [`${index}.out`, layer.out()];
    yield [`${index}.fc1`, { ...layer.fc1(), ...normed }];
    yield [`${index}.fc2`, { ...layer.fc2(), prologue: 'gelu' }];
  }
}

/** Rewrites the layer to take its inputs less 1. White paper is then zero, which quantising leaves exact. */
function fromWhite(layer: FusedLinear): FusedLinear {
  const { weight, inputs } = layer;
  const rowSum = (output: number): number =>
    weight.subarray(output * inputs, (output + 1) * inputs).reduce((a, b) => a + b);
  return {
    ...layer,
    shift: new Float32Array(inputs).fill(-1),
    bias: layer.bias?.map((bias, output) => bias + rowSum(output)),
  };
}

/**
 * Computes what `tileFeatures` does, on the native kernels. The number of patches must be a multiple of KV_BLOCK_SLOTS.
 * The features come as [patches, width], and the next call overwrites them.
 */
export function nativeTower(
  addon: Addon,
  layers: PackedLayers,
  weights: Weights,
  spec: TileVitSpec,
): (patches: Float32Array) => Float32Array {
  const { width, heads } = spec;
  const [rows] = spec.positions.shape;
  const positions = weights.floats(spec.positions.table);
  const lastNorm = readNorm(weights, spec.lastNorm);
  const slots = Int32Array.from({ length: rows }, (_, slot) => slot);
  const masks = new Uint16Array(rows ** 2 / KV_BLOCK_SLOTS).fill(2 ** KV_BLOCK_SLOTS - 1);
  const cache = alignedBytes(addon, (rows / KV_BLOCK_SLOTS) * heads * addon.kvBlockBytes());
  const arrays = { x: alignedScratch(addon), attended: alignedScratch(addon), wide: alignedScratch(addon) };
  return (patches) => {
    const x = arrays.x(rows * width);
    const attended = arrays.attended(rows * width);
    x.set(positions);
    addon.linear(layers.get('patches')!.bytes, patches, x, rows, 1);
    for (let index = 0; index < spec.layers; index++) {
      const [qkv, out, fc1, fc2] = ['qkv', 'out', 'fc1', 'fc2'].map((name) => layers.get(`${index}.${name}`)!);
      const wide = arrays.wide(Math.max(rows * qkv.outputs, MLP_ROWS * fc1.outputs));
      addon.linear(qkv.bytes, x, wide, rows, 0);
      addon.attend(wide, attended, heads, heads, cache, slots, masks, NO_ROPE);
      addon.linear(out.bytes, attended, x, rows, 1);
      for (let first = 0; first < rows; first += MLP_ROWS) {
        const part = x.subarray(first * width);
        const count = Math.min(MLP_ROWS, rows - first);
        addon.linear(fc1.bytes, part, wide, count, 0);
        addon.linear(fc2.bytes, wide, part, count, 1);
      }
    }
    for (const row of splitRows(x, width)) normalise(row, lastNorm, spec.epsilon);
    return x;
  };
}

function normalise(row: Float32Array, { gain, shift }: Norm, epsilon: number): void {
  let total = 0;
  let squares = 0;
  for (let at = 0; at < row.length; at++) {
    total += row[at];
    squares += row[at] * row[at];
  }
  const mean = total / row.length;
  const factor = (squares / row.length - mean ** 2 + epsilon) ** -0.5;
  for (let at = 0; at < row.length; at++) row[at] = (row[at] - mean) * factor * gain[at] + shift[at];
}
