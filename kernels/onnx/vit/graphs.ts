// A vision transformer as ONNX graphs. A tile of a fixed size goes through one graph. A picture of any size goes through
// stages that are cut at each attention: between two cuts no row needs another, so any run of rows can go through alone.
import { floatLinear, padded, readLinear, type Linear, type LinearKernel } from '../../linear';
import type { Weights } from '../../safetensors';
import { readNorm, vitLayer, type ActivationPeaks, type Norm, type VitLinear } from '../../vitLayers';
import type { Graph, Value } from '../graph';
import { ROTATED_CHANNELS } from '../int8Linear';
import { COLOURS, MERGE, type Connector, type TileVitSpec, type VitSpec } from './spec';

const QUICK_GELU_SLOPE = 1.702;

const ACTIVATIONS: Record<VitSpec['activation'], (graph: Graph, x: Value) => Value> = {
  gelu: (graph, x) => graph.op('Gelu', [x]),
  tanhGelu: (graph, x) => graph.op('FastGelu', [x]),
  quickGelu: (graph, x) => graph.op('QuickGelu', [x], { alpha: { float: QUICK_GELU_SLOPE } }),
};

/** How a tower's layers are computed. */
export interface VitKernels {
  linear: (graph: Graph, x: Value, layer: VitLinear) => Value;
  /** With these, the layers are smoothed for 8 bits. */
  peaks?: ActivationPeaks;
  isGpu?: boolean;
}

/** The one builder of a layer, in two halves with attention between them. All values are [1, rows, channels]. */
interface LayerHalves {
  beforeAttention: (x: Value, index: number) => Value[];
  afterAttention: (x: Value, attended: Value, index: number) => Value;
}

function layerHalves(graph: Graph, weights: Weights, spec: VitSpec, { linear, peaks }: VitKernels): LayerHalves {
  const { width } = spec;
  const hidden = Math.ceil(spec.hidden / ROTATED_CHANNELS) * ROTATED_CHANNELS;
  const scaled = (x: Value, gain?: Float32Array): Value => (gain ? graph.op('Mul', [x, graph.constant(gain)]) : x);
  return {
    beforeAttention(x, index) {
      const qkv = vitLayer(weights, spec, index, peaks).qkv();
      return graph.split(linear(graph, layerNorm(graph, spec, x, qkv), qkv), [width, width, width]);
    },
    afterAttention(x, attended, index) {
      const layer = vitLayer(weights, spec, index, peaks);
      const [attentionScale, mlpScale] = spec.layer(index).scales?.map((name) => weights.floats(name)) ?? [];
      const middle = graph.op('Add', [x, scaled(linear(graph, attended, layer.out()), attentionScale)]);
      const fc1 = padded(layer.fc1(), hidden, width);
      const active = ACTIVATIONS[spec.activation](graph, linear(graph, layerNorm(graph, spec, middle, fc1), fc1));
      const fc2 = padded(layer.fc2(), width, hidden);
      return graph.op('Add', [middle, scaled(linear(graph, scaled(active, fc2.gain), fc2), mlpScale)]);
    },
  };
}

function layerNorm(graph: Graph, { epsilon }: VitSpec, x: Value, { gain, shift }: Norm): Value {
  const inputs = [x, graph.constant(gain), graph.constant(shift)];
  return graph.op('LayerNormalization', inputs, { epsilon: { float: epsilon } });
}

/** Takes one tile's `patches` to its `rows` of the prompt. */
export function tileGraph(
  graph: Graph,
  weights: Weights,
  spec: TileVitSpec,
  kernels: VitKernels,
  connectorKernel: LinearKernel = floatLinear,
): void {
  const { merge, positions, patch } = spec;
  const rowsASide = positions.side / merge;
  const patches = graph.input('patches', 'float32', [1, positions.side ** 2, COLOURS * patch.side ** 2]);
  const features = tileFeatures(graph, patches, weights, spec, kernels);
  const squares = graph.reshape(features, [rowsASide, merge, rowsASide, merge, -1]);
  const merged = graph.reshape(graph.op('Transpose', [squares], { perm: [0, 2, 1, 3, 4] }), [1, rowsASide ** 2, -1]);
  const connector = readLinear(weights, [spec.connector]);
  const rows = graph.op('Identity', [connectorKernel(graph, merged, connector)], {}, 'rows');
  graph.output(rows, [1, rowsASide ** 2, connector.outputs]);
}

/** Takes flattened patches, [1, patches, colour · y · x], through all layers to [1, patches, width]. */
export function tileFeatures(
  graph: Graph,
  patches: Value,
  weights: Weights,
  spec: TileVitSpec,
  kernels: VitKernels,
): Value {
  const { beforeAttention, afterAttention } = layerHalves(graph, weights, spec, kernels);
  const embedded = floatLinear(graph, patches, readLinear(weights, [spec.patch.layer], { bias: true }));
  let x = graph.op('Add', [embedded, graph.constant(weights.floats(spec.positions.table), spec.positions.shape)]);
  for (let index = 0; index < spec.layers; index++) {
    const [query, keys, values] = beforeAttention(x, index);
    const attended = kernels.isGpu
      ? plainAttention(graph, spec, query, byHead(graph, spec, keys, 'keys'), byHead(graph, spec, values, 'values'))
      : graph.op('MultiHeadAttention', [query, keys, values], { num_heads: spec.heads });
    x = afterAttention(x, attended, index);
  }
  return layerNorm(graph, spec, x, readNorm(weights, spec.lastNorm));
}

/**
 * Stage `index` ends the layer before it and starts its own, so there is one more stage than there are layers.
 * The first takes `patches` and what is `added` to them, and the others take `before` and `attended`.
 * All give `after`, and all but the last give `query`, `keys` and `values`.
 */
export function stageGraph(graph: Graph, weights: Weights, spec: VitSpec, linear: LinearKernel, index: number): void {
  const { width } = spec;
  const { beforeAttention, afterAttention } = layerHalves(graph, weights, spec, { linear });
  const input = (name: string, size = width): Value => graph.input(name, 'float32', [1, 'rows', size]);
  const output = (name: string, value: Value): void =>
    graph.output(graph.op('Identity', [value], {}, name), [1, 'rows', width]);

  const patch = index === 0 && patchLinear(weights, spec);
  const x = patch
    ? graph.op('Add', [floatLinear(graph, input('patches', patch.inputs), patch), input('added')])
    : afterAttention(input('before'), input('attended'), index - 1);
  output('after', x);
  if (index === spec.layers) return;

  const [query, keys, values] = beforeAttention(x, index);
  const rope =
    'theta' in spec.positions &&
    ['cosines', 'sines'].map((name) => graph.input(name, 'float32', ['rows', width / spec.heads / 2]));
  const rotate = (value: Value): Value =>
    rope ? graph.op('RotaryEmbedding', [value, graph.integers([0]), ...rope]) : value;
  output('query', rotate(query));
  output('keys', rotate(keys));
  output('values', values);
}

/** On the CPU, this takes the `query` of a run of rows, and all `keys` and `values`, to `attended`. */
export function attentionGraph(graph: Graph, { width, heads }: VitSpec): void {
  const inputs = ['query', 'keys', 'values'].map((name) =>
    graph.input(name, 'float32', [1, name === 'query' ? 'rows' : 'all', width]),
  );
  graph.output(graph.op('MultiHeadAttention', inputs, { num_heads: heads }, 'attended'), [1, 'rows', width]);
}

/** Lays `keys` and `values` out by head, once for a layer, so that they can stay on the device. */
export function gpuHoldingGraph(graph: Graph, spec: VitSpec): void {
  for (const [name, shape] of heldShapes(spec)) {
    const rows = graph.input(name, 'float32', [1, 'all', spec.width]);
    graph.output(byHead(graph, spec, rows, name, heldName(name)), shape);
  }
}

export const heldName = (name: string): string => `${name}.held`;

/** This is `attentionGraph` for a GPU, on the keys and values that `gpuHoldingGraph` left there. */
export function gpuAttentionGraph(graph: Graph, spec: VitSpec): void {
  const shape = [1, 'rows', spec.width];
  const [keys, values] = heldShapes(spec).map(([name, held]) => graph.input(heldName(name), 'float32', held));
  const attended = plainAttention(graph, spec, graph.input('query', 'float32', shape), keys, values);
  graph.output(graph.op('Identity', [attended], {}, 'attended'), shape);
}

/** Takes `squares` of patches to their `merged` rows of the prompt. */
export function connectorGraph(graph: Graph, { width }: VitSpec, connector: Connector, kernel: LinearKernel): void {
  const squares = graph.input('squares', 'float32', [1, 'count', MERGE ** 2, width]);
  graph.output(graph.op('Identity', [connector(graph, squares, kernel)], {}, 'merged'), [1, 'count', 'outputs']);
}

/**
 * Attention from plain products, on keys and values that are laid out by head. WebGPU's MultiHeadAttention is up to 3%
 * off the CPU's on lavapipe, even at f32. The scores stay float32, since late layers drift in 16 bits.
 */
function plainAttention(graph: Graph, spec: VitSpec, query: Value, keys: Value, values: Value): Value {
  const scaled = graph.op('Mul', [query, graph.constant(Float32Array.of((spec.width / spec.heads) ** -0.5), [])]);
  const scores = graph.op('MatMul', [byHead(graph, spec, scaled, 'query'), keys]);
  const mixed = graph.op('MatMul', [graph.op('Softmax', [scores], { axis: -1 }), values]);
  return graph.reshape(graph.op('Transpose', [mixed], { perm: [1, 0, 2] }), [1, -1, spec.width]);
}

/** Puts the heads first. Keys also get their rows last, ready for the product with the queries. */
function byHead(graph: Graph, { width, heads }: VitSpec, rows: Value, part: string, output?: Value): Value {
  const perm = part === 'keys' ? [1, 2, 0] : [1, 0, 2];
  return graph.op('Transpose', [graph.reshape(rows, [-1, heads, width / heads])], { perm }, output);
}

function heldShapes({ heads, width }: VitSpec): [name: string, shape: (number | string)[]][] {
  return [
    ['keys', [heads, width / heads, 'all']],
    ['values', [heads, 'all', width / heads]],
  ];
}

/** Reads the patch embedding, with a video's frames summed. It has no bias, which a class token's row must not get. */
function patchLinear(weights: Weights, { width, patch: { layer, side, frames = 1 } }: VitSpec): Linear {
  const stored = weights.floats(`${layer}.weight`);
  const area = side ** 2;
  const weight = new Float32Array(stored.length / frames);
  for (let at = 0; at < stored.length; at++)
    weight[Math.floor(at / (frames * area)) * area + (at % area)] += stored[at];
  return { weight, outputs: width, inputs: COLOURS * area };
}
