import type { Graph, Value } from './graph';
import { readLinear, type LinearKernel } from './linear';
import type { Weights } from './safetensors';
import { treeAttention } from './treeAttention';

/** A decoder with Llama's layers and tensor names. */
export interface DecoderSpec {
  prefix: string;
  /** The output head's layer, which may be the embedding table. */
  head: string;
  layers: number;
  width: number;
  heads: number;
  kvHeads: number;
  headWidth: number;
  vocabulary: number;
  maxPositions: number;
  ropeTheta: number;
  epsilon: number;
}

/** The graph's cache inputs, each [slots, kvHeads, headWidth]. Its `fresh` output holds the new rows of all, in this order. */
export function cacheNames(spec: DecoderSpec): string[] {
  return Array.from({ length: spec.layers }, (_, layer) => [`keys.${layer}`, `values.${layer}`]).flat();
}

/**
 * One pass over packed rows. Each row has its own position, and an additive mask over the cache's slots and then this pass's rows.
 * Only the `wanted` rows reach the head.
 */
export function decoderGraph(graph: Graph, weights: Weights, spec: DecoderSpec, kernel: LinearKernel): void {
  const { heads, kvHeads, headWidth } = spec;
  let x = graph.input('rows', 'float32', [1, 'rows', spec.width]);
  const positions = graph.input('positions', 'int64', [1, 'rows']);
  const wanted = graph.input('wanted', 'int64', ['wanted']);
  const attend = treeAttention(graph, graph.input('mask', 'float32', ['rows', 'seen']), spec);
  const caches = cacheNames(spec).map((name) => graph.input(name, 'float32', ['slots', kvHeads, headWidth]));
  const fresh: Value[] = [];
  const [cosines, sines] = [Math.cos, Math.sin].map((wave) =>
    graph.constant(rotaryTable(spec, wave), [spec.maxPositions, headWidth / 2]),
  );

  const linear = (input: Value, ...names: string[]): Value => kernel(graph, input, readLinear(weights, names));
  const norm = (input: Value, name: string): Value =>
    graph.op('SimplifiedLayerNormalization', [input, graph.constant(weights.floats(`${name}.weight`))], {
      epsilon: { float: spec.epsilon },
    });
  const rotate = (input: Value): Value => graph.op('RotaryEmbedding', [input, positions, cosines, sines]);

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

  const mlp = (input: Value, name: string): Value => {
    const [hidden] = weights.shape(`${name}.gate_proj.weight`);
    const [gate, up] = graph.split(linear(input, `${name}.gate_proj`, `${name}.up_proj`), [hidden, hidden]);
    return linear(graph.op('Mul', [graph.op('QuickGelu', [gate], { alpha: { float: 1 } }), up]), `${name}.down_proj`);
  };

  for (let layer = 0; layer < spec.layers; layer++) {
    const name = `${spec.prefix}.layers.${layer}`;
    x = graph.op('Add', [x, attention(norm(x, `${name}.input_layernorm`), layer)]);
    x = graph.op('Add', [x, mlp(norm(x, `${name}.post_attention_layernorm`), `${name}.mlp`)]);
  }
  const last = norm(graph.op('Gather', [x, wanted], { axis: 1 }), `${spec.prefix}.norm`);
  graph.output(graph.op('Identity', [linear(last, spec.head)], {}, 'logits'), [1, 'wanted', spec.vocabulary]);
  graph.output(graph.op('Concat', fresh, { axis: -1 }, 'fresh'), [1, 'rows', fresh.length * kvHeads * headWidth]);
}

function rotaryTable(
  { maxPositions, headWidth, ropeTheta }: DecoderSpec,
  wave: (angle: number) => number,
): Float32Array {
  const pairs = headWidth / 2;
  return new Float32Array(maxPositions * pairs).map((_, index) =>
    wave(Math.floor(index / pairs) * ropeTheta ** (-(index % pairs) / pairs)),
  );
}
