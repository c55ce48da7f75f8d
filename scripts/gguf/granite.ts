// The default model as the two GGUF files that llama.cpp takes.
import { readFileSync } from 'node:fs';
import { Safetensors, type Weights } from '../../kernels/safetensors';
import { CONNECTOR, DECODER, EMBEDDINGS, TOWER, TOWER_PREFIX } from '../../server/models/granite/graphs';
import { LONGEST_SIDE, PATCH, TILE } from '../../server/models/granite/tiles';
import type { ModelPaths } from '../../server/models/store/catalogue';
import { writeGguf, type Tensor, type Value } from './file';

const END_TOKEN = 100_257;
const TOKEN_TYPES = { normal: 1, control: 3 };
const CHAT_TEMPLATE =
  "{% for turn in messages %}<|start_of_role|>{{ turn.role }}<|end_of_role|>{{ turn.content + '<|end_of_text|>\\n' }}{% endfor %}" +
  '{% if add_generation_prompt %}<|start_of_role|>assistant<|end_of_role|>{% endif %}';

const DECODER_NAMES = {
  attn_norm: 'input_layernorm',
  attn_q: 'self_attn.q_proj',
  attn_k: 'self_attn.k_proj',
  attn_v: 'self_attn.v_proj',
  attn_output: 'self_attn.o_proj',
  ffn_norm: 'post_attention_layernorm',
  ffn_gate: 'mlp.gate_proj',
  ffn_up: 'mlp.up_proj',
  ffn_down: 'mlp.down_proj',
};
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

interface TokenizerFile {
  added_tokens: { id: number }[];
  model: { vocab: Record<string, number>; merges: string[][] };
}

export function convertGranite(paths: ModelPaths, files: { model: string; projector: string }): void {
  const weights = new Safetensors(paths['model.safetensors']);
  const tokenizer = JSON.parse(readFileSync(paths['tokenizer.json'], 'utf8')) as TokenizerFile;
  writeGguf(files.model, { ...decoderMetadata(weights), ...tokenizerMetadata(tokenizer) }, decoderTensors(weights));
  writeGguf(files.projector, towerMetadata(weights), towerTensors(weights));
  weights.close();
}

function decoderMetadata(weights: Weights): Record<string, Value> {
  return {
    'general.architecture': 'llama',
    'llama.block_count': DECODER.layers,
    'llama.context_length': DECODER.maxPositions,
    'llama.embedding_length': DECODER.width,
    'llama.feed_forward_length': weights.shape(`${DECODER.prefix}.layers.0.mlp.up_proj.weight`)[0],
    'llama.attention.head_count': DECODER.heads,
    'llama.attention.head_count_kv': DECODER.kvHeads,
    'llama.attention.layer_norm_rms_epsilon': { float: DECODER.epsilon },
    'llama.rope.freq_base': { float: DECODER.ropeTheta },
  };
}

function tokenizerMetadata({ added_tokens: added, model }: TokenizerFile): Record<string, Value> {
  const tags = new Set(added.map(({ id }) => id));
  const tokens = Object.keys(model.vocab).sort((a, b) => model.vocab[a] - model.vocab[b]);
  return {
    'tokenizer.ggml.model': 'gpt2',
    'tokenizer.ggml.pre': 'granite-docling',
    'tokenizer.ggml.tokens': tokens,
    'tokenizer.ggml.token_type': tokens.map((_, id) => (tags.has(id) ? TOKEN_TYPES.control : TOKEN_TYPES.normal)),
    'tokenizer.ggml.merges': model.merges.map((pair) => pair.join(' ')),
    'tokenizer.ggml.bos_token_id': END_TOKEN,
    'tokenizer.ggml.eos_token_id': END_TOKEN,
    'tokenizer.ggml.add_bos_token': false,
    'tokenizer.chat_template': CHAT_TEMPLATE,
  };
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

function renamed(weights: Weights, name: string, source: string, part = 'weight'): Tensor {
  const tensor = `${source}.${part}`;
  return { name: `${name}.${part}`, shape: weights.shape(tensor), values: weights.floats(tensor) };
}

function* decoderTensors(weights: Weights): Generator<Tensor> {
  yield renamed(weights, 'token_embd', EMBEDDINGS);
  yield renamed(weights, 'output_norm', `${DECODER.prefix}.norm`);
  for (let layer = 0; layer < DECODER.layers; layer++) {
    for (const [name, source] of Object.entries(DECODER_NAMES)) {
      const tensor = renamed(weights, `blk.${layer}.${name}`, `${DECODER.prefix}.layers.${layer}.${source}`);
      yield name === 'attn_q' || name === 'attn_k' ? interleaved(tensor) : tensor;
    }
  }
}

/** llama.cpp rotates neighbouring channels, where the checkpoint pairs the two halves of a head. */
function interleaved(tensor: Tensor): Tensor {
  const [[rows, inputs], head] = [tensor.shape, DECODER.headWidth];
  const values = new Float32Array(tensor.values.length);
  for (let row = 0; row < rows; row++) {
    const from = row - (row % head) + ((row % 2) * head) / 2 + ((row % head) >> 1);
    values.set(tensor.values.subarray(from * inputs, (from + 1) * inputs), row * inputs);
  }
  return { ...tensor, values };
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
