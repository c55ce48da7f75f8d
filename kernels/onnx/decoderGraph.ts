import type { Graph, Value } from './graph';
import { layerKit, type LayerShape } from './layerKit';
import { floatLinear, readLinear, type LinearKernel } from '../linear';
import type { Weights } from '../safetensors';
import { treeAttention } from './treeAttention';

/** A decoder with Llama's layers and tensor names. */
export interface DecoderSpec extends LayerShape {
  prefix: string;
  /** The output head's layer, which may be the embedding table. */
  head: string;
  layers: number;
  vocabulary: number;
  /** An RMS norm on each head of the queries and of the keys, by their names under `self_attn`. */
  headNorms?: { query: string; key: string; isAfterRope: boolean };
  /** Its rows may have `penalised` tokens, for which a GPU's graph needs one more input. */
  takesPenalty?: boolean;
  /** The layers, from 0, whose outputs a drafter reads. The number `layers` is the final norm's output. */
  hiddenStateLayers: readonly number[];
}

/** Names the cache inputs, each [slots, kvHeads, headWidth]. The `fresh` output has their new rows, then the hidden states. */
export function cacheNames(spec: Pick<DecoderSpec, 'layers'>): string[] {
  return Array.from({ length: spec.layers }, (_, layer) => [`keys.${layer}`, `values.${layer}`]).flat();
}

/** Builds one layer's attention. The query and the keys have had RoPE, and all are [1, rows, channels]. */
export type LayerAttention = (layer: number, query: Value, current: { keys: Value; values: Value }) => Value;

/**
 * One pass over packed rows, each with its own position. Only the `wanted` rows reach the head.
 * `adapter` is a low-rank layer beside each MLP, for the rows where `adapted` is 1.
 */
export function decoderLayers(
  graph: Graph,
  weights: Weights,
  spec: DecoderSpec,
  { kernel, attend, adapter }: { kernel: LinearKernel; attend: LayerAttention; adapter?: Weights },
): { logits: Value; hiddenStates: Value[] } {
  const { heads, kvHeads, headWidth, headNorms } = spec;
  let x = graph.input('rows', 'float32', [1, 'rows', spec.width]);
  const { linear, norm, normHeads, mlp, rotate } = layerKit(graph, weights, spec, kernel);
  const wanted = graph.input('wanted', 'int64', ['wanted']);

  const attention = (input: Value, layer: number): Value => {
    const name = `${spec.prefix}.layers.${layer}.self_attn`;
    const [query, key, values] = graph.split(
      linear(input, `${name}.q_proj`, `${name}.k_proj`, `${name}.v_proj`),
      [heads, kvHeads, kvHeads].map((count) => count * headWidth),
    );
    const positioned = (projected: Value, part: 'query' | 'key', count: number): Value => {
      if (!headNorms) return rotate(projected);
      const normed = (value: Value): Value => normHeads(value, `${name}.${headNorms[part]}`, count);
      return headNorms.isAfterRope ? normed(rotate(projected)) : rotate(normed(projected));
    };
    const attended = attend(layer, positioned(query, 'query', heads), {
      keys: positioned(key, 'key', kvHeads),
      values,
    });
    return linear(attended, `${name}.o_proj`);
  };

  const adapted = graph.input('adapted', 'float32', [1, 'rows', 1]);
  const adapt = (sum: Value, input: Value, layer: number): Value => {
    if (!adapter) return sum;
    const [down, up] = ['down', 'up'].map((name) => readLinear(adapter, [`layers.${layer}.${name}`]));
    return graph.op('Add', [sum, floatLinear(graph, graph.op('Mul', [floatLinear(graph, input, down), adapted]), up)]);
  };

  const outputs: Value[] = [];
  for (let layer = 0; layer < spec.layers; layer++) {
    const name = `${spec.prefix}.layers.${layer}`;
    x = graph.op('Add', [x, attention(norm(x, `${name}.input_layernorm`), layer)]);
    const normed = norm(x, `${name}.post_attention_layernorm`);
    x = adapt(graph.op('Add', [x, mlp(normed, `${name}.mlp`)]), normed, layer);
    outputs.push(x);
  }
  const last = norm(graph.op('Gather', [x, wanted], { axis: 1 }), `${spec.prefix}.norm`);
  const hiddenStates = spec.hiddenStateLayers.map((layer) => outputs.at(layer) ?? norm(x, `${spec.prefix}.norm`));
  return { logits: linear(last, spec.head), hiddenStates };
}

/** Builds the decoder for the CPU. Its additive `mask` covers the cache's slots and then this pass's rows. */
export function decoderGraph(
  graph: Graph,
  weights: Weights,
  spec: DecoderSpec,
  kernel: LinearKernel,
  adapter?: Weights,
): void {
  const { kvHeads, headWidth } = spec;
  const overCache = treeAttention(graph, graph.input('mask', 'float32', ['rows', 'seen']), spec);
  const caches = cacheNames(spec).map((name) => graph.input(name, 'float32', ['slots', kvHeads, headWidth]));
  const fresh: Value[] = [];
  const attend: LayerAttention = (layer, query, current) => {
    fresh.push(current.keys, current.values);
    return overCache(query, current, { keys: caches[2 * layer], values: caches[2 * layer + 1] });
  };
  const { logits, hiddenStates } = decoderLayers(graph, weights, spec, { kernel, attend, adapter });
  graph.output(graph.op('Identity', [logits], {}, 'logits'), [1, 'wanted', spec.vocabulary]);
  const freshWidth = fresh.length * kvHeads * headWidth + hiddenStates.length * spec.width;
  graph.output(graph.op('Concat', [...fresh, ...hiddenStates], { axis: -1 }, 'fresh'), [1, 'rows', freshWidth]);
}
