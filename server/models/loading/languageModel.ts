// Opens a checkpoint's language model, with its drafter and an engine that decodes on it.
import { join } from 'node:path';
import { LRUCache } from 'lru-cache';
import * as z from 'zod/mini';
import type { Backend, Compilable, DecoderSource, Kernels } from '../../../kernels/backend';
import type { TensorShapes } from '../../../kernels/checkpoint';
import type { DFlashSpec } from '../../../kernels/dflashSpec';
import type { Linear } from '../../../kernels/linear';
import type { DecoderSpec } from '../../../kernels/onnx/decoderGraph';
import type { DraftNetwork } from '../../../kernels/onnx/dflashSession';
import type { Weights } from '../../../kernels/safetensors';
import type { Monitor } from '../../api/progress';
import { Engine } from '../../decode/engine';
import type { Target } from '../../decode/kvCache';
import { size } from './checkpoint';
import { openCompiled } from './compiled';
import { keptPassCosts, rowCostOf, type PassCosts } from './passCosts';

const KEPT_EMBEDDINGS = 4096;
export const QWEN3_HEAD_NORMS = { query: 'q_norm', key: 'k_norm', isAfterRope: false };

/** Llama's descendants share these fields. RoPE's are written in too many ways, so each family reads those itself. */
export const LANGUAGE_CONFIG = z.object({
  num_hidden_layers: size,
  hidden_size: size,
  intermediate_size: size,
  num_attention_heads: size,
  num_key_value_heads: size,
  head_dim: size,
  vocab_size: size,
  max_position_embeddings: size,
  rms_norm_eps: z.number().check(z.positive()),
});

export interface LanguageSpec extends DecoderSpec {
  /** The width of the MLP's hidden layer. */
  hiddenWidth: number;
}

/** For a tied head, `head` is `${prefix}.embed_tokens`. */
export function languageSpec(
  config: z.infer<typeof LANGUAGE_CONFIG>,
  particulars: Pick<DecoderSpec, 'prefix' | 'head' | 'ropeTheta'> & Partial<DecoderSpec>,
): LanguageSpec {
  return {
    layers: config.num_hidden_layers,
    width: config.hidden_size,
    hiddenWidth: config.intermediate_size,
    heads: config.num_attention_heads,
    kvHeads: config.num_key_value_heads,
    headWidth: config.head_dim,
    vocabulary: config.vocab_size,
    maxPositions: config.max_position_embeddings,
    epsilon: config.rms_norm_eps,
    hiddenStateLayers: [],
    ...particulars,
  };
}

/** HPD-Parsing and MinerU-Diffusion both have a Qwen3 decoder, under the same names. */
export function qwen3Spec(
  config: z.infer<typeof LANGUAGE_CONFIG> & { rope_theta: number; tie_word_embeddings?: boolean },
): LanguageSpec {
  return languageSpec(config, {
    prefix: 'language_model.model',
    head: config.tie_word_embeddings ? 'language_model.model.embed_tokens' : 'language_model.lm_head',
    ropeTheta: config.rope_theta,
    headNorms: QWEN3_HEAD_NORMS,
  });
}

export function languageShapes(spec: LanguageSpec): TensorShapes {
  const { prefix, width, hiddenWidth, headWidth, headNorms, vocabulary } = spec;
  const [queries, keys] = [spec.heads * headWidth, spec.kvHeads * headWidth];
  const layer = Object.entries({
    input_layernorm: [width],
    'self_attn.q_proj': [queries, width],
    'self_attn.k_proj': [keys, width],
    'self_attn.v_proj': [keys, width],
    'self_attn.o_proj': [width, queries],
    ...(headNorms && { [`self_attn.${headNorms.query}`]: [headWidth], [`self_attn.${headNorms.key}`]: [headWidth] }),
    post_attention_layernorm: [width],
    'mlp.gate_proj': [hiddenWidth, width],
    'mlp.up_proj': [hiddenWidth, width],
    'mlp.down_proj': [width, hiddenWidth],
  });
  const shapes: TensorShapes = { [`${prefix}.embed_tokens.weight`]: [vocabulary, width] };
  for (let index = 0; index < spec.layers; index++)
    for (const [name, shape] of layer) shapes[`${prefix}.layers.${index}.${name}.weight`] = shape;
  return { ...shapes, [`${prefix}.norm.weight`]: [width], [`${spec.head}.weight`]: [vocabulary, width] };
}

export interface DrafterFiles {
  spec: DFlashSpec;
  weights: Weights;
}

export interface LanguageSource extends DecoderSource {
  /** The model's name, under which its compiled networks are kept. */
  name: string;
  /** It changes with the weights, the config and the code. */
  key: string;
  weights: DecoderSource['weights'] & { row(name: string, index: number): Float32Array };
  /** It replaces the checkpoint's table, for a model that has tokens beyond it. */
  readEmbedding?: (token: number) => Float32Array;
  drafter?: DrafterFiles;
}

export interface LanguageModel {
  target: Target;
  engine: Engine;
  dflash?: DraftNetwork;
  costs: PassCosts;
  kernels: Kernels;
}

export async function openLanguageModel(
  backend: Backend,
  source: LanguageSource,
  report: Monitor['report'],
): Promise<LanguageModel> {
  const { name, key, weights, spec } = source;
  const { readEmbedding = (token) => weights.row(`${spec.prefix}.embed_tokens.weight`, token) } = source;
  const decoderKey = [key, 'decoder', ...spec.hiddenStateLayers].join('-');
  const { network: decoder, kernels, folder } = await openCompiled(name, decoderKey, backend.decoder(source), report);
  // Rows are read from the checkpoint as they are needed, so that the whole table takes no memory.
  const embeddings = new LRUCache<number, Float32Array>({
    max: KEPT_EMBEDDINGS,
    memoMethod: (token) => readEmbedding(token),
  });
  const embed = (token: number): Float32Array => embeddings.memo(token);
  const target = { width: spec.width, maxPositions: spec.maxPositions, decoder, embed };
  const costsFile = `costs-${kernels.name.replace(/\W+/g, '-')}-${backend.threads}.json`;
  const costs = await keptPassCosts(join(folder, costsFile), target);
  const drafter = source.drafter && drafterOn(backend, source.drafter, embed, spec.vocabulary);
  const dflash = drafter && (await openCompiled(name, `${key}-drafter`, drafter, report)).network;
  return { target, kernels, costs, dflash, engine: new Engine(target, rowCostOf(costs)) };
}

/** A drafter has no output head, and uses the model's table of embeddings as one. */
function drafterOn(
  backend: Backend,
  { spec, weights }: DrafterFiles,
  embed: Target['embed'],
  vocabulary: number,
): Compilable<DraftNetwork> {
  const head = (): Linear => {
    const tokens = spec.tokens ?? Array.from({ length: vocabulary }, (_, token) => token);
    const weight = new Float32Array(tokens.length * spec.width);
    tokens.forEach((token, row) => weight.set(embed(token), row * spec.width));
    return { weight, outputs: tokens.length, inputs: spec.width };
  };
  return backend.drafter({ weights, spec, embed, head });
}
