import { architectureOf, CONFIG } from '../../server/models/mineru/architecture';
import type { FullSize } from './fullSize';

const json = {
  model_type: 'mineru_diffusion',
  // The vision tower's sizes are its class's defaults.
  vision_config: {},
  text_config: {
    num_hidden_layers: 28,
    hidden_size: 2048,
    intermediate_size: 6144,
    num_attention_heads: 16,
    num_key_value_heads: 8,
    head_dim: 128,
    vocab_size: 151_936,
    max_position_embeddings: 32_768,
    rms_norm_eps: 1e-6,
    rope_theta: 1e6,
  },
};

export const MINERU: FullSize = {
  configs: { 'config.json': json },
  weights: () => ({ 'model.safetensors': architectureOf(CONFIG.parse(json)).shapes }),
};
