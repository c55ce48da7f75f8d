// A tower is cut at each attention. Between two cuts no row needs another, so any run of rows can go through alone.
import type { Graph, Value } from '../graph';
import { floatLinear, padded, readLinear, type Linear, type LinearKernel } from '../../linear';
import type { Weights } from '../../safetensors';
import { COLOURS, MERGE, type Connector, type VitSpec } from './spec';

const QUICK_GELU_SLOPE = 1.702;
/** The int8 kernel rotates its inputs in runs of this many. */
const CHANNEL_RUN = 64;

/**
 * Stage `index` ends the layer before it and starts its own, so there is one more stage than there are layers.
 * The first takes `patches` and what is `added` to them, and the others `before` and `attended`.
 * All give `after`, and all but the last `query`, `keys` and `values`.
 */
export function stageGraph(graph: Graph, weights: Weights, spec: VitSpec, kernel: LinearKernel, index: number): void {
  const { width } = spec;
  const shape = [1, 'rows', width];
  const input = (name: string, size = width): Value => graph.input(name, 'float32', [1, 'rows', size]);
  const output = (name: string, value: Value): void => graph.output(graph.op('Identity', [value], {}, name), shape);
  const read = (...names: string[]): Linear => readLinear(weights, names, { bias: true });
  const norm = (x: Value, name: string): Value =>
    graph.op(
      'LayerNormalization',
      [x, ...['weight', 'bias'].map((part) => graph.constant(weights.floats(`${name}.${part}`)))],
      { epsilon: { float: spec.epsilon } },
    );

  let x: Value;
  if (index === 0) {
    const layer = patchLinear(weights, spec);
    x = graph.op('Add', [floatLinear(graph, input('patches', layer.inputs), layer), input('added')]);
  } else {
    const { out, norm2, fc1, fc2, scales } = spec.layer(index - 1);
    const add = (sum: Value, part: Value, scale?: string): Value =>
      graph.op('Add', [sum, scale ? graph.op('Mul', [part, graph.constant(weights.floats(scale))]) : part]);
    x = add(input('before'), kernel(graph, input('attended'), read(out)), scales?.[0]);
    const hidden = Math.ceil(spec.hidden / CHANNEL_RUN) * CHANNEL_RUN;
    const wide = kernel(graph, norm(x, norm2), padded(read(fc1), hidden, width));
    const active =
      spec.activation === 'gelu'
        ? graph.op('Gelu', [wide])
        : graph.op('QuickGelu', [wide], { alpha: { float: QUICK_GELU_SLOPE } });
    x = add(x, kernel(graph, active, padded(read(fc2), width, hidden)), scales?.[1]);
  }
  output('after', x);
  if (index === spec.layers) return;

  const { norm1, qkv } = spec.layer(index);
  const [query, keys, values] = graph.split(kernel(graph, norm(x, norm1), read(...qkv)), [width, width, width]);
  const rope =
    'theta' in spec.positions &&
    ['cosines', 'sines'].map((name) => graph.input(name, 'float32', ['rows', width / spec.heads / 2]));
  const rotate = (value: Value): Value =>
    rope ? graph.op('RotaryEmbedding', [value, graph.integers([0]), ...rope]) : value;
  output('query', rotate(query));
  output('keys', rotate(keys));
  output('values', values);
}

/** A run of rows' `query`, over all `keys` and `values`, to `attended`. For the CPU. */
export function attentionGraph(graph: Graph, { width, heads }: VitSpec): void {
  const inputs = ['query', 'keys', 'values'].map((name) =>
    graph.input(name, 'float32', [1, name === 'query' ? 'rows' : 'all', width]),
  );
  graph.output(graph.op('MultiHeadAttention', inputs, { num_heads: heads }, 'attended'), [1, 'rows', width]);
}

/** Lays `keys` and `values` out by head, once for a layer, so that they can stay on the device. */
export function gpuHoldingGraph(graph: Graph, spec: VitSpec): void {
  for (const [name, perm, shape] of heldLayouts(spec)) {
    const rows = graph.reshape(graph.input(name, 'float32', [1, 'all', spec.width]), [
      -1,
      spec.heads,
      spec.width / spec.heads,
    ]);
    graph.output(graph.op('Transpose', [rows], { perm }, heldName(name)), shape);
  }
}

export const heldName = (name: string): string => `${name}.held`;

/** `attentionGraph` on held keys and values. Its scores stay float32, since late layers drift in 16 bits. */
export function gpuAttentionGraph(graph: Graph, spec: VitSpec): void {
  const { width, heads } = spec;
  const [keys, values] = heldLayouts(spec).map(([name, , shape]) => graph.input(heldName(name), 'float32', shape));
  const swap = (value: Value): Value => graph.op('Transpose', [value], { perm: [1, 0, 2] });
  const scale = graph.constant(Float32Array.of((width / heads) ** -0.5), []);
  const query = graph.op('Mul', [graph.input('query', 'float32', [1, 'rows', width]), scale]);
  const scores = graph.op('MatMul', [swap(graph.reshape(query, [-1, heads, width / heads])), keys]);
  const mixed = graph.op('MatMul', [graph.op('Softmax', [scores], { axis: -1 }), values]);
  graph.output(graph.op('Identity', [graph.reshape(swap(mixed), [1, -1, width])], {}, 'attended'), [1, 'rows', width]);
}

/** `squares` to `merged`. */
export function connectorGraph(graph: Graph, { width }: VitSpec, connector: Connector, kernel: LinearKernel): void {
  const squares = graph.input('squares', 'float32', [1, 'count', MERGE ** 2, width]);
  graph.output(graph.op('Identity', [connector(graph, squares, kernel)], {}, 'merged'), [1, 'count', 'outputs']);
}

function heldLayouts({ heads, width }: VitSpec): [name: string, perm: number[], shape: (number | string)[]][] {
  return [
    ['keys', [1, 2, 0], [heads, width / heads, 'all']],
    ['values', [1, 0, 2], [heads, 'all', width / heads]],
  ];
}

/** Without its bias, which a class token's row must not get. */
function patchLinear(weights: Weights, { width, patch: { layer, side, frames = 1 } }: VitSpec): Linear {
  const [stored, area] = [weights.floats(`${layer}.weight`), side ** 2];
  const weight = new Float32Array(stored.length / frames);
  for (let at = 0; at < stored.length; at++)
    weight[Math.floor(at / (frames * area)) * area + (at % area)] += stored[at];
  return { weight, outputs: width, inputs: COLOURS * area };
}
