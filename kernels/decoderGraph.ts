import type { Graph, Value } from './graph';
import { layerKit, type LayerShape } from './layerKit';
import { floatLinear, readLinear, type LinearKernel } from './linear';
import type { Weights } from './safetensors';
import { treeAttention } from './treeAttention';

/** A decoder with Llama's layers and tensor names. */
export interface DecoderSpec extends LayerShape {
  prefix: string;
  /** The output head's layer, which may be the embedding table. */
  head: string;
  layers: number;
  vocabulary: number;
  /** The layers, from 0, whose outputs a drafter reads. */
  taps: readonly number[];
}

/** The graph's cache inputs, each [slots, kvHeads, headWidth]. Its `fresh` output holds the new rows of all, in this order, and then the taps. */
export function cacheNames(spec: Pick<DecoderSpec, 'layers'>): string[] {
  return Array.from({ length: spec.layers }, (_, layer) => [`keys.${layer}`, `values.${layer}`]).flat();
}

/**
 * One pass over packed rows. Each row has its own position, and an additive mask over the cache's slots and then this pass's rows.
 * Only the `wanted` rows reach the head. `adapter` is a low-rank layer beside each MLP, for the rows where `adapted` is 1.
 */
export function decoderGraph(
  graph: Graph,
  weights: Weights,
  spec: DecoderSpec,
  kernel: LinearKernel,
  adapter?: Weights,
): void {
  const { heads, kvHeads, headWidth } = spec;
  let x = graph.input('rows', 'float32', [1, 'rows', spec.width]);
  const { linear, norm, mlp, rotate } = layerKit(graph, weights, spec, kernel);
  const wanted = graph.input('wanted', 'int64', ['wanted']);
  const attend = treeAttention(graph, graph.input('mask', 'float32', ['rows', 'seen']), spec);
  const caches = cacheNames(spec).map((name) => graph.input(name, 'float32', ['slots', kvHeads, headWidth]));
  const fresh: Value[] = [];

  const attention = (input: Value, layer: number): Value => {
    const name = `${spec.prefix}.layers.${layer}.self_attn`;
    const [query, key, value] = graph.split(
      linear(input, `${name}.q_proj`, `${name}.k_proj`, `${name}.v_proj`),
      [heads, kvHeads, kvHeads].map((count) => count * headWidth),
    );
    const own = { keys: rotate(key), values: value };
    fresh.push(own.keys, own.values);
    const attended = attend(rotate(query), own, { keys: caches[2 * layer], values: caches[2 * layer + 1] });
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
  graph.output(graph.op('Identity', [linear(last, spec.head)], {}, 'logits'), [1, 'wanted', spec.vocabulary]);
  const taps = spec.taps.map((layer) => outputs[layer]);
  const freshWidth = fresh.length * kvHeads * headWidth + taps.length * spec.width;
  graph.output(graph.op('Concat', [...fresh, ...taps], { axis: -1 }, 'fresh'), [1, 'rows', freshWidth]);
}
