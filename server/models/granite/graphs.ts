import type { DecoderSpec } from '../../../kernels/onnx/decoderGraph';
import type { TileVitSpec } from '../../../kernels/onnx/vit/spec';
import { PATCH, TILE } from './tiles';

export const CONNECTOR = 'model.connector.modality_projection.proj';
export const EMBEDDINGS = 'model.text_model.embed_tokens';
export const TOWER_PREFIX = 'model.vision_model';
const TOWER_WIDTH = 768;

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

export const TOWER: TileVitSpec = {
  layers: 12,
  width: TOWER_WIDTH,
  heads: 12,
  hidden: 3072,
  epsilon: 1e-6,
  activation: 'tanhGelu',
  mean: [0.5, 0.5, 0.5],
  deviation: [0.5, 0.5, 0.5],
  patch: { layer: `${TOWER_PREFIX}.embeddings.patch_embedding`, side: PATCH, hasBias: true },
  positions: {
    table: `${TOWER_PREFIX}.embeddings.position_embedding.weight`,
    shape: [(TILE / PATCH) ** 2, TOWER_WIDTH],
    side: TILE / PATCH,
  },
  layer(index) {
    const named = (part: string): string => `${TOWER_PREFIX}.encoder.layers.${index}.${part}`;
    return {
      norm1: named('layer_norm1'),
      qkv: ['q', 'k', 'v'].map((part) => named(`self_attn.${part}_proj`)),
      out: named('self_attn.out_proj'),
      norm2: named('layer_norm2'),
      fc1: named('mlp.fc1'),
      fc2: named('mlp.fc2'),
    };
  },
  lastNorm: `${TOWER_PREFIX}.post_layernorm`,
  merge: 4,
  connector: CONNECTOR,
};

export const ROWS_A_TILE = (TOWER.positions.side / TOWER.merge) ** 2;
