// A DFlash drafter, with the published tensor names. One graph fills its cache from the target, and the other drafts.
import { cacheNames } from './decoderGraph';
import type { DFlashSpec } from '../dflashSpec';
import type { Graph, Value } from './graph';
import { layerKit, type LayerKit } from './layerKit';
import { floatLinear, readLinear, type Linear, type LinearKernel } from '../linear';
import type { Weights } from '../safetensors';
import { ELEMENT_TYPES } from './schema';
import { treeAttention } from './treeAttention';

/** A masked row gives this many of its likeliest tokens. */
export const CANDIDATES = 12;

/** Takes each row's `hiddenStates` to its keys and values in all layers, in the order of `cacheNames`. */
export function contextGraph(graph: Graph, weights: Weights, spec: DFlashSpec, kernel: LinearKernel): void {
  const kit = layerKit(graph, weights, spec, kernel);
  const hiddenStates = graph.input('hiddenStates', 'float32', [1, 'rows', spec.hiddenStateLayers.length * spec.width]);
  // The hidden states are not normalised, and 8 bits would keep only their few large channels.
  const context = kit.norm(floatLinear(graph, hiddenStates, readLinear(weights, ['fc'])), 'hidden_norm');
  const fresh = spec.attentionWindows.flatMap((_, layer) => keysAndValues(graph, kit, spec, context, layer));
  const freshWidth = fresh.length * spec.kvHeads * spec.headWidth;
  graph.output(graph.op('Concat', fresh, { axis: -1 }, 'fresh'), [1, 'rows', freshWidth]);
}

/** Takes blocks of rows to each wanted row's `candidates`, as indexes into `head`, and the `probability` of each. */
export function blockGraph(graph: Graph, weights: Weights, spec: DFlashSpec, kernel: LinearKernel, head: Linear): void {
  const kit = layerKit(graph, weights, spec, kernel);
  const { linear, norm, normHeads, mlp, rotate } = kit;
  let x = graph.input('rows', 'float32', [1, 'rows', spec.width]);
  const caches = cacheNames(spec).map((name) => graph.input(name, 'float32', ['slots', spec.kvHeads, spec.headWidth]));
  for (let layer = 0; layer < spec.layers; layer++) {
    const name = `layers.${layer}`;
    const attend = treeAttention(graph, graph.input(`mask.${layer}`, 'float32', ['rows', 'seen']), spec);
    const input = norm(x, `${name}.input_layernorm`);
    const query = rotate(normHeads(linear(input, `${name}.self_attn.q_proj`), `${name}.self_attn.q_norm`, spec.heads));
    const [keys, values] = keysAndValues(graph, kit, spec, input, layer);
    const attended = attend(query, { keys, values }, { keys: caches[2 * layer], values: caches[2 * layer + 1] });
    x = graph.op('Add', [x, linear(attended, `${name}.self_attn.o_proj`)]);
    if (layer === spec.layers - 1) x = graph.op('Gather', [x, graph.input('wanted', 'int64', ['wanted'])], { axis: 1 });
    x = graph.op('Add', [x, mlp(norm(x, `${name}.post_attention_layernorm`), `${name}.mlp`)]);
  }
  const probability = graph.op('Softmax', [kernel(graph, norm(x, 'norm'), head)], { axis: -1 });
  graph.node('TopK', [probability, graph.integers([CANDIDATES])], ['probability', 'indexes']);
  graph.output('probability', [1, 'wanted', CANDIDATES]);
  graph.output(graph.op('Cast', ['indexes'], { to: ELEMENT_TYPES.float32 }, 'candidates'), [1, 'wanted', CANDIDATES]);
}

function keysAndValues(graph: Graph, kit: LayerKit, spec: DFlashSpec, input: Value, layer: number): Value[] {
  const name = `layers.${layer}.self_attn`;
  const size = spec.kvHeads * spec.headWidth;
  const [keys, values] = graph.split(kit.linear(input, `${name}.k_proj`, `${name}.v_proj`), [size, size]);
  return [kit.rotate(kit.normHeads(keys, `${name}.k_norm`, spec.kvHeads)), values];
}
