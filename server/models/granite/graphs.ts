import type { DecoderSpec } from '../../../kernels/decoderGraph';
import type { Graph } from '../../../kernels/graph';
import { rowInt8Linear } from '../../../kernels/int8Linear';
import { floatLinear, readLinear } from '../../../kernels/linear';
import type { Weights } from '../../../kernels/safetensors';
import type { TowerSpec } from '../../../kernels/towerStages';
import { visionTower, type TowerMode } from '../../../kernels/visionTower';
import { CHANNELS } from '../../document/raster';
import { GRANITE } from '../store/catalogue';
import { PATCH, TILE } from './tiles';

// Raise this with any change to the graphs, the native kernels' layout or the calibration. It retires built graphs and encoded tiles.
const GRAPH_VERSION = 2;
export const BUILD_KEY = `${GRANITE.revision.slice(0, 8)}-v${GRAPH_VERSION}`;

export const CONNECTOR = 'model.connector.modality_projection.proj';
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

export const TOWER: TowerSpec = { prefix: 'model.vision_model', layers: 12, heads: 12, epsilon: 1e-6 };
const PATCHES_A_SIDE = TILE / PATCH;
// Each square of 4 by 4 patches becomes one row of the prompt.
const MERGE = 4;
const ROWS_A_SIDE = PATCHES_A_SIDE / MERGE;

export const ROWS_A_TILE = ROWS_A_SIDE ** 2;
export const PATCHES_SHAPE = [1, PATCHES_A_SIDE ** 2, CHANNELS * PATCH ** 2];

/** The tower's features [patches, width], in the order in which `visionGraph` merges them. */
export function mergePatches(features: Float32Array, merged: Float32Array): void {
  const size = (MERGE * features.length) / PATCHES_A_SIDE ** 2;
  for (let strip = 0; strip < ROWS_A_TILE * MERGE; strip++) {
    const row = Math.floor(strip / MERGE);
    const from = (Math.floor(row / ROWS_A_SIDE) * MERGE + (strip % MERGE)) * ROWS_A_SIDE + (row % ROWS_A_SIDE);
    merged.set(features.subarray(from * size, (from + 1) * size), strip * size);
  }
}

/** One tile's `patches` to its `rows` of the prompt. */
export function visionGraph(graph: Graph, weights: Weights, mode: TowerMode): void {
  const features = visionTower(graph, graph.input('patches', 'float32', PATCHES_SHAPE), weights, TOWER, mode);
  const squares = graph.reshape(features, [ROWS_A_SIDE, MERGE, ROWS_A_SIDE, MERGE, -1]);
  const merged = graph.reshape(graph.op('Transpose', [squares], { perm: [0, 2, 1, 3, 4] }), [1, ROWS_A_TILE, -1]);
  const connector = readLinear(weights, [CONNECTOR]);
  const rows = (mode.kind === 'int8' ? rowInt8Linear(mode.storage) : floatLinear)(graph, merged, connector);
  graph.output(graph.op('Identity', [rows], {}, 'rows'), [1, ROWS_A_TILE, DECODER.width]);
}
