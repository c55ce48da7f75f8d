import type { Graph, Value } from './graph';

interface KeysAndValues {
  keys: Value;
  values: Value;
}

/** `query` and `own` are this pass's rows, [1, rows, heads·headWidth]. `cached` is [slots, kvHeads, headWidth]. */
type Attend = (query: Value, own: KeysAndValues, cached: KeysAndValues) => Value;

/**
 * Grouped-query attention over the cache and the pass's own rows, under `mask` [rows, slots + rows] alone.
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
  const stackedMask = graph.op('Tile', [mask, graph.integers([heads / kvHeads, 1])]);
  const swap = { perm: [1, 0, 2] };
  const byHead = (rows: Value): Value => graph.reshape(rows, [-1, kvHeads, headWidth]);
  const score = (queries: Value, keys: Value): Value =>
    graph.op('FusedMatMul', [queries, keys], { transB: 1, transBatchB: 1, alpha: { float: headWidth ** -0.5 } });
  const mix = (shares: Value, values: Value): Value => graph.op('FusedMatMul', [shares, values], { transBatchB: 1 });

  return (query, own, cached) => {
    const queries = graph.reshape(graph.op('Transpose', [graph.reshape(query, [-1, heads, headWidth])], swap), [
      kvHeads,
      -1,
      headWidth,
    ]);
    const scores = graph.op('Concat', [score(queries, cached.keys), score(queries, byHead(own.keys))], { axis: -1 });
    const shares = graph.op('Softmax', [graph.op('Add', [scores, stackedMask])], { axis: -1 });
    const [cachedShares, ownShares] = graph.split(shares, [slotCount, rowCount]);
    const mixed = graph.op('Add', [mix(cachedShares, cached.values), mix(ownShares, byHead(own.values))]);
    return graph.reshape(graph.op('Transpose', [graph.reshape(mixed, [heads, -1, headWidth])], swap), [
      1,
      -1,
      heads * headWidth,
    ]);
  };
}
