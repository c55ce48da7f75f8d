import type { DecoderSpec } from '../../../kernels/onnx/decoderGraph';
import type { TileTowerSpec } from '../../../kernels/towerStages';
import { CHANNELS } from '../../image/raster';
import { PATCH, TILE } from './tiles';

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
  hiddenStateLayers: [],
};

export const TOWER: TileTowerSpec = {
  prefix: 'model.vision_model',
  layers: 12,
  heads: 12,
  epsilon: 1e-6,
  patchesASide: TILE / PATCH,
  patchSize: CHANNELS * PATCH ** 2,
  merge: 4,
  connector: CONNECTOR,
  outputs: DECODER.width,
};

export const ROWS_A_TILE = (TOWER.patchesASide / TOWER.merge) ** 2;
