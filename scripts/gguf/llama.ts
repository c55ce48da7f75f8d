// A Llama decoder with a byte-level BPE tokenizer, as a GGUF file.
import { readFileSync } from 'node:fs';
import type { Weights } from '../../kernels/safetensors';
import type { DECODER } from '../../server/models/granite/graphs';
import { writeGguf, type Tensor, type Value } from './file';

const TOKEN_TYPES = { normal: 1, control: 3 };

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

/** Its head shares the weights of the embeddings. */
type Decoder = Omit<typeof DECODER, 'vocabulary' | 'hiddenStateLayers'>;

export interface Tokenizer {
  /** The path of `tokenizer.json`. */
  path: string;
  /** llama.cpp's name for the way in which the text is split first. */
  splitter: string;
  endToken: number;
  chatTemplate: string;
}

interface TokenizerFile {
  added_tokens: { id: number }[];
  model: { vocab: Record<string, number>; merges: (string | string[])[] };
}

export function writeLlama(path: string, weights: Weights, decoder: Decoder, tokenizer: Tokenizer): void {
  const metadata = { ...decoderMetadata(weights, decoder), ...tokenizerMetadata(tokenizer) };
  writeGguf(path, metadata, decoderTensors(weights, decoder));
}

function decoderMetadata(weights: Weights, decoder: Decoder): Record<string, Value> {
  return {
    'general.architecture': 'llama',
    'llama.block_count': decoder.layers,
    'llama.context_length': decoder.maxPositions,
    'llama.embedding_length': decoder.width,
    'llama.feed_forward_length': weights.shape(`${decoder.prefix}.layers.0.mlp.up_proj.weight`)[0],
    'llama.attention.head_count': decoder.heads,
    'llama.attention.head_count_kv': decoder.kvHeads,
    'llama.attention.layer_norm_rms_epsilon': { float: decoder.epsilon },
    'llama.rope.freq_base': { float: decoder.ropeTheta },
  };
}

function tokenizerMetadata({ path, splitter, endToken, chatTemplate }: Tokenizer): Record<string, Value> {
  const { added_tokens: added, model } = JSON.parse(readFileSync(path, 'utf8')) as TokenizerFile;
  const tags = new Set(added.map(({ id }) => id));
  const tokens = Object.keys(model.vocab).sort((a, b) => model.vocab[a] - model.vocab[b]);
  return {
    'tokenizer.ggml.model': 'gpt2',
    'tokenizer.ggml.pre': splitter,
    'tokenizer.ggml.tokens': tokens,
    'tokenizer.ggml.token_type': tokens.map((_, id) => (tags.has(id) ? TOKEN_TYPES.control : TOKEN_TYPES.normal)),
    'tokenizer.ggml.merges': model.merges.map((pair) => [pair].flat().join(' ')),
    'tokenizer.ggml.bos_token_id': endToken,
    'tokenizer.ggml.eos_token_id': endToken,
    'tokenizer.ggml.add_bos_token': false,
    'tokenizer.chat_template': chatTemplate,
  };
}

export function renamed(weights: Weights, name: string, source: string, part = 'weight'): Tensor {
  const tensor = `${source}.${part}`;
  return { name: `${name}.${part}`, shape: weights.shape(tensor), values: weights.floats(tensor) };
}

function* decoderTensors(weights: Weights, decoder: Decoder): Generator<Tensor> {
  yield renamed(weights, 'token_embd', decoder.head);
  yield renamed(weights, 'output_norm', `${decoder.prefix}.norm`);
  for (let layer = 0; layer < decoder.layers; layer++) {
    for (const [name, source] of Object.entries(DECODER_NAMES)) {
      const tensor = renamed(weights, `blk.${layer}.${name}`, `${decoder.prefix}.layers.${layer}.${source}`);
      yield name === 'attn_q' || name === 'attn_k' ? interleaved(tensor, decoder.headWidth) : tensor;
    }
  }
}

/** llama.cpp rotates neighbouring channels, where the checkpoint pairs the two halves of a head. */
function interleaved(tensor: Tensor, head: number): Tensor {
  const [rows, inputs] = tensor.shape;
  const values = new Float32Array(tensor.values.length);
  for (let row = 0; row < rows; row++) {
    const from = row - (row % head) + ((row % 2) * head) / 2 + ((row % head) >> 1);
    values.set(tensor.values.subarray(from * inputs, (from + 1) * inputs), row * inputs);
  }
  return { ...tensor, values };
}
