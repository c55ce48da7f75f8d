// A vision tower's layers, as both the graph and the native kernels take them.
import { readLinear, type Linear } from './linear';
import type { Weights } from './safetensors';
import { scaleLastOutputs, smooth } from './smoothing';

/** A pre-norm vision transformer with SigLIP's tensor names. */
export interface TowerSpec {
  prefix: string;
  layers: number;
  heads: number;
  epsilon: number;
}

/** A tower for square tiles of one size, with the linear layer that takes its features to the decoder. */
export interface TileTowerSpec extends TowerSpec {
  patchesASide: number;
  /** The floats of one flattened patch. */
  patchSize: number;
  /** Each square of this many patches a side becomes one row of the prompt. */
  merge: number;
  connector: string;
  /** The decoder's width. */
  outputs: number;
}

/** For each linear layer's input, named as `3.fc1`, the largest magnitude of each channel. */
export type ActivationPeaks = Record<string, number[]>;

export interface Norm {
  gain: Float32Array;
  shift: Float32Array;
}

export interface TowerBlock {
  qkv: Linear & Norm;
  out: Linear;
  fc1: Linear & Norm;
  /** Its gain follows the GELU. */
  fc2: Linear & Partial<Norm>;
}

export function towerLinear(weights: Weights, { prefix }: TowerSpec, ...names: string[]): Linear {
  return readLinear(
    weights,
    names.map((name) => `${prefix}.${name}`),
    { bias: true },
  );
}

export function towerNorm(weights: Weights, { prefix }: TowerSpec, name: string, factors?: Float32Array): Norm {
  const [gain, shift] = ['weight', 'bias'].map((part) =>
    weights.floats(`${prefix}.${name}.${part}`).map((value, at) => value * (factors?.[at] ?? 1)),
  );
  return { gain, shift };
}

/** With `peaks`, it is smoothed for 8 bits. */
export function towerBlock(weights: Weights, spec: TowerSpec, index: number, peaks?: ActivationPeaks): TowerBlock {
  const block = `encoder.layers.${index}`;
  const read = (...names: string[]): Linear => towerLinear(weights, spec, ...names.map((name) => `${block}.${name}`));
  const smoothed = (layer: Linear, site: string): Float32Array | undefined =>
    peaks && smooth(layer, peaks[`${index}.${site}`]);
  const normed = (layer: Linear, site: string, name: string): Linear & Norm => ({
    ...layer,
    ...towerNorm(weights, spec, `${block}.${name}`, smoothed(layer, site)),
  });

  const qkv = normed(read(...['q', 'k', 'v'].map((part) => `self_attn.${part}_proj`)), 'qkv', 'layer_norm1');
  const [out, fc2] = [read('self_attn.out_proj'), read('mlp.fc2')];
  const valueFactors = smoothed(out, 'out');
  // Attention is linear in each value channel, so the next layer's smoothing folds into V.
  if (valueFactors) scaleLastOutputs(qkv, valueFactors);
  return { qkv, out, fc1: normed(read('mlp.fc1'), 'fc1', 'layer_norm2'), fc2: { ...fc2, gain: smoothed(fc2, 'fc2') } };
}
