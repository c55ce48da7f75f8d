import { dflashSpec } from '../../kernels/dflashSpec';
import { architectureOf } from '../../server/models/hunyuan/architecture';
import { drafterShapes } from '../../server/models/hunyuan/drafter';
import type { FullSize } from './fullSize';

const layer = {
  hidden_size: 1024,
  intermediate_size: 3584,
  num_attention_heads: 16,
  num_key_value_heads: 8,
  head_dim: 128,
  rms_norm_eps: 1e-5,
  rope_theta: 10_000,
};

const model = {
  model_type: 'hunyuan_vl',
  // The vision tower's sizes are its class's defaults.
  vision_config: {},
  text_config: {
    ...layer,
    num_hidden_layers: 24,
    vocab_size: 120_818,
    max_position_embeddings: 131_072,
    rope_scaling: { alpha: 1000, xdrope_section: [16, 16, 16, 16] },
  },
};

const drafter = {
  ...layer,
  architectures: ['DFlashDraftModel'],
  block_size: 16,
  num_target_layers: 24,
  num_hidden_layers: 5,
  dflash_config: { mask_token_id: 120_817, target_layer_ids: [1, 8, 15, 22] },
};

export const HUNYUAN: FullSize = {
  configs: { 'config.json': model, 'dflash/config.json': drafter },
  weights(configs) {
    const { shapes, decoder } = architectureOf(configs, 'vit');
    return {
      'model.safetensors': shapes,
      'dflash/model.safetensors': drafterShapes(dflashSpec(drafter, decoder), layer.intermediate_size),
    };
  },
};
