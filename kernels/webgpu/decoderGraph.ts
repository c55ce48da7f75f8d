import { cacheNames, decoderLayers, type DecoderSpec, type LayerAttention } from '../onnx/decoderGraph';
import type { Graph, Shape, Value } from '../onnx/graph';
import type { Weights } from '../safetensors';
import { gpuLinear, type GpuFloat } from './halfLinear';

/** How many of a row's likeliest tokens leave the device. */
export const TOP_TOKENS = 8;

export const presentName = (cache: string): string => `${cache}.present`;

/** Keys have their columns last, and values before the channels, so that neither is transposed for its product. */
export function cacheShapes(
  { kvHeads, headWidth }: DecoderSpec,
  columns: number | string,
): [keys: Shape, values: Shape] {
  return [
    [kvHeads, headWidth, columns],
    [kvHeads, columns, headWidth],
  ];
}

/**
 * Each cache comes out again with this pass's rows added as columns, and `mask` is over those.
 * A wanted row's `scores` are its top logits, their tokens, the `watched` tokens' logits, and the logarithm of softmax's sum.
 * It has no GroupQueryAttention, which on WebGPU ignores the rows' positions without an error.
 */
export function gpuDecoderGraph(
  graph: Graph,
  weights: Weights,
  spec: DecoderSpec,
  float: GpuFloat,
  adapter?: Weights,
): void {
  const { heads, kvHeads, headWidth } = spec;
  const mask = graph.op('Tile', [
    graph.input('mask', 'float32', ['rows', 'seen']),
    graph.integers([heads / kvHeads, 1]),
  ]);
  const scale = graph.constant(Float32Array.of(headWidth ** -0.5), []);
  const narrow = (value: Value): Value => (float === 'float32' ? value : graph.cast(value, float));
  const widen = (value: Value): Value => (float === 'float32' ? value : graph.cast(value, 'float32'));
  const byHead = (rows: Value, count: number, perm: number[]): Value =>
    graph.op('Transpose', [graph.reshape(rows, ['rows', count, headWidth])], { perm });

  const attend: LayerAttention = (layer, query, current) => {
    const [keys, values] = [byHead(current.keys, kvHeads, [1, 2, 0]), byHead(current.values, kvHeads, [1, 0, 2])].map(
      (fresh, part) => {
        const name = cacheNames(spec)[2 * layer + part];
        const past = graph.input(name, float, cacheShapes(spec, 'columns')[part]);
        graph.output(presentName(name), cacheShapes(spec, 'seen')[part], float);
        return graph.op('Concat', [past, narrow(fresh)], { axis: 2 - part }, presentName(name));
      },
    );
    // The query heads that share a KV head are stacked as rows.
    const queries = graph.reshape(byHead(graph.op('Mul', [query, scale]), heads, [1, 0, 2]), [
      kvHeads,
      'stacked',
      headWidth,
    ]);
    const scores = graph.op('Add', [widen(graph.op('MatMul', [narrow(queries), keys])), mask]);
    const mixed = widen(graph.op('MatMul', [narrow(graph.op('Softmax', [scores], { axis: -1 })), values]));
    const rows = graph.op('Transpose', [graph.reshape(mixed, [heads, 'rows', headWidth])], { perm: [1, 0, 2] });
    return graph.reshape(rows, [1, 'rows', heads * headWidth]);
  };

  const { logits, hiddenStates } = decoderLayers(graph, weights, spec, { kernel: gpuLinear(float), attend, adapter });
  // A penalty could push all the top tokens under one that never left the device.
  const ranked = spec.takesPenalty
    ? graph.op('Add', [logits, graph.input('unranked', 'float32', [spec.vocabulary])])
    : logits;
  graph.node('TopK', [ranked, graph.integers([TOP_TOKENS])], ['top', 'topTokens']);
  const watched = graph.op('Gather', [logits, graph.input('watched', 'int64', ['watched'])], { axis: -1 });
  const last = graph.integers([-1]);
  const peak = graph.op('ReduceMax', [logits, last]);
  const total = graph.op('ReduceSum', [graph.op('Exp', [graph.op('Sub', [logits, peak])]), last]);
  const logTotal = graph.op('Add', [graph.op('Log', [total]), peak]);
  const parts = ['top', graph.cast('topTokens', 'float32'), watched, logTotal];
  graph.output(graph.op('Concat', parts, { axis: -1 }, 'scores'), [1, 'wanted', 'scores']);
  if (hiddenStates.length > 0)
    graph.output(graph.op('Concat', hiddenStates, { axis: -1 }, 'hiddenStates'), [
      1,
      'rows',
      hiddenStates.length * spec.width,
    ]);
}

/** Keeps the columns `kept` of one layer's keys and values. */
export function compactingGraph(graph: Graph, spec: DecoderSpec, float: GpuFloat): void {
  const kept = graph.input('kept', 'int64', ['kept']);
  ['keys', 'values'].forEach((name, part) => {
    const past = graph.input(name, float, cacheShapes(spec, 'columns')[part]);
    graph.output(
      graph.op('Gather', [past, kept], { axis: 2 - part }, presentName(name)),
      cacheShapes(spec, 'kept')[part],
      float,
    );
  });
}
