import type { DecoderSpec } from '../../../kernels/decoderGraph';
import type { Graph } from '../../../kernels/graph';
import { rowInt8Linear } from '../../../kernels/int8Linear';
import { floatLinear, readLinear } from '../../../kernels/linear';
import type { Weights } from '../../../kernels/safetensors';
import { visionTower, type TowerMode, type TowerSpec } from '../../../kernels/visionTower';
import { CHANNELS } from '../../document/raster';
import { PATCH, TILE } from './tiles';

export const EMBEDDINGS = 'model.text_model.embed_tokens';

export const DECODER: DecoderSpec = {
  prefix: 'model.text_model',
  head: EMBEDDINGS,
  layers: 30,
  width: 576,
  heads: 9,
  kvHeads: 3,
  headWidth: 64,
  vocabulary: 100_352,
  maxPositions: 8192,
  ropeTheta: 100_000,
  epsilon: 1e-5,
  taps: [],
};

const TOWER: TowerSpec = { prefix: 'model.vision_model', layers: 12, heads: 12, epsilon: 1e-6 };
const PATCHES_A_SIDE = TILE / PATCH;
// Each square of 4 by 4 patches becomes one row of the prompt.
const MERGE = 4;
const ROWS_A_SIDE = PATCHES_A_SIDE / MERGE;

export const ROWS_A_TILE = ROWS_A_SIDE ** 2;
export const PATCHES_SHAPE = [1, PATCHES_A_SIDE ** 2, CHANNELS * PATCH ** 2];

/** One tile's `patches` to its `rows` of the prompt. */
export function visionGraph(graph: Graph, weights: Weights, mode: TowerMode): void {
  const features = visionTower(graph, graph.input('patches', 'float32', PATCHES_SHAPE), weights, TOWER, mode);
  const squares = graph.reshape(features, [ROWS_A_SIDE, MERGE, ROWS_A_SIDE, MERGE, -1]);
  const merged = graph.reshape(graph.op('Transpose', [squares], { perm: [0, 2, 1, 3, 4] }), [1, ROWS_A_TILE, -1]);
  const connector = readLinear(weights, ['model.connector.modality_projection.proj']);
  const rows = (mode.kind === 'int8' ? rowInt8Linear(mode.storage) : floatLinear)(graph, merged, connector);
  graph.output(graph.op('Identity', [rows], {}, 'rows'), [1, ROWS_A_TILE, DECODER.width]);
}
