import type { Graph, Value } from './graph';

interface KeysAndValues {
  keys: Value;
  values: Value;
}

/** `query` and `fresh` are this pass's rows, [1, rows, heads·headWidth]. `cached` is [slots, kvHeads, headWidth]. */
type Attend = (query: Value, fresh: KeysAndValues, cached: KeysAndValues) => Value;

/**
 * Grouped-query attention over the cache and the pass's new rows, under `mask` [rows, slots + rows] alone.
 * GroupQueryAttention would make the cache an output, and onnxruntime-node copies every output, even one that it was handed.
 */
export function treeAttention(
  graph: Graph,
  mask: Value,
  shape: { heads: number; kvHeads: number; headWidth: number },
): Attend {
  const { heads, kvHeads, headWidth } = shape;
  const rowCount = graph.op('Shape', [mask], { end: 1 });
  const slotCount = graph.op('Sub', [graph.op('Shape', [mask], { start: 1 }), rowCount]);
  // The query heads that share a KV head are stacked as rows, so that one product reads that head's cache once.
  const stackedMask = graph.sized(graph.op('Tile', [mask, graph.integers([heads / kvHeads, 1])]), ['stacked', 'seen']);
  const swap = { perm: [1, 0, 2] };
  const byHead = (rows: Value): Value => graph.reshape(rows, ['rows', kvHeads, headWidth]);
  const score = (queries: Value, keys: Value): Value =>
    graph.op('FusedMatMul', [queries, keys], { transB: 1, transBatchB: 1, alpha: { float: headWidth ** -0.5 } });
  const mix = (attentionWeights: Value, values: Value): Value =>
    graph.op('FusedMatMul', [attentionWeights, values], { transBatchB: 1 });

  const over = (keys: string, value: Value): Value => graph.sized(value, [kvHeads, 'stacked', keys]);

  return (query, fresh, cached) => {
    const queryHeads = graph.op('Transpose', [graph.reshape(query, ['rows', heads, headWidth])], swap);
    const queries = graph.reshape(queryHeads, [kvHeads, 'stacked', headWidth]);
    const scores = graph.op('Concat', [score(queries, cached.keys), score(queries, byHead(fresh.keys))], { axis: -1 });
    const attentionWeights = graph.op('Softmax', [graph.op('Add', [over('seen', scores), stackedMask])], { axis: -1 });
    const [cachedWeights, freshWeights] = graph.split(attentionWeights, [slotCount, rowCount]);
    const parts = [
      mix(over('slots', cachedWeights), cached.values),
      mix(over('rows', freshWeights), byHead(fresh.values)),
    ];
    const mixedHeads = graph.reshape(graph.op('Add', parts), [heads, 'rows', headWidth]);
    return graph.reshape(graph.op('Transpose', [mixedHeads], swap), [1, 'rows', heads * headWidth]);
  };
}
