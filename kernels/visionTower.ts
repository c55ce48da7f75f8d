import type { Graph, Value } from './graph';
import { tensorInt8Linear, type Int8Storage } from './int8Linear';
import { floatLinear, readLinear, type Linear } from './linear';
import type { Weights } from './safetensors';
import { scaleLastOutputs, smooth } from './smoothing';

/** A pre-norm vision transformer with SigLIP's tensor names. */
export interface TowerSpec {
  prefix: string;
  layers: number;
  heads: number;
  epsilon: number;
}

/** For each linear layer's input, named as `3.fc1`, the largest magnitude of each channel. */
export type ActivationPeaks = Record<string, number[]>;

/** `calibrate` is `f32` with one more output for each entry of ActivationPeaks. */
export type TowerMode =
  { kind: 'f32' } | { kind: 'calibrate' } | { kind: 'int8'; storage: Int8Storage; peaks: ActivationPeaks };

/** Takes flattened patches [1, patches, channel·y·x] to features [1, patches, width]. */
export function visionTower(graph: Graph, patches: Value, weights: Weights, spec: TowerSpec, mode: TowerMode): Value {
  const read = (...names: string[]): Linear =>
    readLinear(
      weights,
      names.map((name) => `${spec.prefix}.${name}`),
      { bias: true },
    );

  const norm = (x: Value, name: string, factors?: Float32Array): Value => {
    const [gain, bias] = ['weight', 'bias'].map((part) =>
      graph.constant(weights.floats(`${spec.prefix}.${name}.${part}`).map((value, at) => value * (factors?.[at] ?? 1))),
    );
    return graph.op('LayerNormalization', [x, gain, bias], { epsilon: { float: spec.epsilon } });
  };

  const linear = (x: Value, layer: Linear, site: string): Value => {
    if (mode.kind === 'calibrate') {
      graph.output(graph.op('ReduceMax', [graph.op('Abs', [x]), graph.integers([0, 1])], { keepdims: 0 }, site), [
        layer.inputs,
      ]);
    }
    return (mode.kind === 'int8' ? tensorInt8Linear(mode.storage) : floatLinear)(graph, x, layer);
  };

  const smoothed = (layer: Linear, site: string): Float32Array | undefined =>
    mode.kind === 'int8' ? smooth(layer, mode.peaks[site]) : undefined;

  const attention = (x: Value, index: number): Value => {
    const block = `encoder.layers.${index}`;
    const qkv = read(...['q', 'k', 'v'].map((part) => `${block}.self_attn.${part}_proj`));
    const out = read(`${block}.self_attn.out_proj`);
    const normed = norm(x, `${block}.layer_norm1`, smoothed(qkv, `${index}.qkv`));
    const valueFactors = smoothed(out, `${index}.out`);
    // Attention is linear in each value channel, so the next layer's smoothing folds into V.
    if (valueFactors) scaleLastOutputs(qkv, valueFactors);
    const parts = graph.split(linear(normed, qkv, `${index}.qkv`), [out.inputs, out.inputs, out.inputs]);
    return linear(graph.op('MultiHeadAttention', parts, { num_heads: spec.heads }), out, `${index}.out`);
  };

  const mlp = (x: Value, index: number): Value => {
    const block = `encoder.layers.${index}`;
    const [up, down] = [read(`${block}.mlp.fc1`), read(`${block}.mlp.fc2`)];
    const normed = norm(x, `${block}.layer_norm2`, smoothed(up, `${index}.fc1`));
    const active = graph.op('FastGelu', [linear(normed, up, `${index}.fc1`)]);
    const factors = smoothed(down, `${index}.fc2`);
    return linear(factors ? graph.op('Mul', [active, graph.constant(factors)]) : active, down, `${index}.fc2`);
  };

  const positions = `${spec.prefix}.embeddings.position_embedding.weight`;
  const embedded = floatLinear(graph, patches, read('embeddings.patch_embedding'));
  let x = graph.op('Add', [embedded, graph.constant(weights.floats(positions), weights.shape(positions))]);
  for (let index = 0; index < spec.layers; index++) {
    x = graph.op('Add', [x, attention(x, index)]);
    x = graph.op('Add', [x, mlp(x, index)]);
  }
  return norm(x, 'post_layernorm');
}
