// The default model as the two GGUF files that llama.cpp takes.
import { Safetensors, type Weights } from '../../kernels/safetensors';
import { CONNECTOR, DECODER, TOWER, TOWER_PREFIX } from '../../server/models/granite/graphs';
import { LONGEST_SIDE, PATCH, TILE } from '../../server/models/granite/tiles';
import type { ModelPaths } from '../../server/models/store/catalogue';
import { writeGguf, type Tensor, type Value } from './file';
import { renamed, writeLlama } from './llama';

const END_TOKEN = 100_257;
const CHAT_TEMPLATE =
  "{% for turn in messages %}<|start_of_role|>{{ turn.role }}<|end_of_role|>{{ turn.content + '<|end_of_text|>\\n' }}{% endfor %}" +
  '{% if add_generation_prompt %}<|start_of_role|>assistant<|end_of_role|>{% endif %}';

const TOWER_NAMES = {
  ln1: 'layer_norm1',
  attn_q: 'self_attn.q_proj',
  attn_k: 'self_attn.k_proj',
  attn_v: 'self_attn.v_proj',
  attn_out: 'self_attn.out_proj',
  ln2: 'layer_norm2',
  ffn_up: 'mlp.fc1',
  ffn_down: 'mlp.fc2',
};

export function convertGranite(paths: ModelPaths, files: { model: string; projector: string }): void {
  const weights = new Safetensors(paths['model.safetensors']);
  writeLlama(files.model, weights, DECODER, {
    path: paths['tokenizer.json'],
    splitter: 'granite-docling',
    endToken: END_TOKEN,
    chatTemplate: CHAT_TEMPLATE,
  });
  writeGguf(files.projector, towerMetadata(weights), towerTensors(weights));
  weights.close();
}

function towerMetadata(weights: Weights): Record<string, Value> {
  const [wide, width] = weights.shape(`${TOWER_PREFIX}.encoder.layers.0.mlp.fc1.weight`);
  const halves = Array<Value>(3).fill({ float: 0.5 });
  return {
    'general.architecture': 'clip',
    'clip.has_vision_encoder': true,
    'clip.projector_type': 'idefics3',
    'clip.use_gelu': true,
    'clip.vision.block_count': TOWER.layers,
    'clip.vision.embedding_length': width,
    'clip.vision.feed_forward_length': wide,
    'clip.vision.attention.head_count': TOWER.heads,
    'clip.vision.attention.layer_norm_epsilon': { float: TOWER.epsilon },
    'clip.vision.image_size': TILE,
    'clip.vision.patch_size': PATCH,
    'clip.vision.preproc_image_size': LONGEST_SIDE,
    'clip.vision.image_mean': halves,
    'clip.vision.image_std': halves,
    'clip.vision.projection_dim': DECODER.width,
    'clip.vision.projector.scale_factor': Math.sqrt(weights.shape(`${CONNECTOR}.weight`)[1] / width),
  };
}

function* towerTensors(weights: Weights): Generator<Tensor> {
  yield renamed(weights, 'mm.model.fc', CONNECTOR);
  yield renamed(weights, 'v.position_embd', `${TOWER_PREFIX}.embeddings.position_embedding`);
  for (const part of ['weight', 'bias']) {
    yield renamed(weights, 'v.patch_embd', `${TOWER_PREFIX}.embeddings.patch_embedding`, part);
    yield renamed(weights, 'v.post_ln', `${TOWER_PREFIX}.post_layernorm`, part);
    for (let layer = 0; layer < TOWER.layers; layer++)
      for (const [name, source] of Object.entries(TOWER_NAMES))
        yield renamed(weights, `v.blk.${layer}.${name}`, `${TOWER_PREFIX}.encoder.layers.${layer}.${source}`, part);
  }
}
