// The DFlash drafter that is published in the checkpoint's dflash/.
import * as z from 'zod/mini';
import { Checkpoint, type TensorShapes } from '../../../kernels/checkpoint';
import { dflashSpec, type DFlashSpec } from '../../../kernels/dflashSpec';
import { readConfig, size } from '../loading/checkpoint';
import type { DrafterFiles } from '../loading/drafterNetwork';
import { languageShapes, type LanguageSpec } from '../loading/languageModel';
import type { ModelPaths } from '../store/catalogue';

const [CONFIG_FILE, WEIGHTS_FILE] = ['dflash/config.json', 'dflash/model.safetensors'];

const CONFIG = z.object({
  architectures: z.array(z.string()),
  block_size: size,
  num_target_layers: size,
  num_hidden_layers: size,
  hidden_size: size,
  intermediate_size: size,
  num_attention_heads: size,
  num_key_value_heads: size,
  head_dim: size,
  rms_norm_eps: z.number(),
  rope_theta: z.optional(z.number()),
  rope_parameters: z.nullish(z.object({ rope_theta: z.number() })),
  layer_types: z.optional(z.array(z.literal('full_attention'))),
  dflash_config: z.object({ mask_token_id: z.int(), target_layer_ids: z.optional(z.array(z.int())) }),
});
const USUAL_THETA = 10_000;

/** Checked against the decoder that it drafts for. Undefined where the checkpoint has none. */
export function drafterFilesOf(paths: ModelPaths, decoder: LanguageSpec): DrafterFiles | undefined {
  if (!(WEIGHTS_FILE in paths)) return undefined;
  const config = readConfig(paths, CONFIG, CONFIG_FILE);
  const theta = config.rope_parameters?.rope_theta ?? config.rope_theta ?? USUAL_THETA;
  const spec = dflashSpec({ ...config, rope_theta: theta }, decoder);
  const weights = new Checkpoint([paths[WEIGHTS_FILE]]);
  weights.check(drafterShapes(spec, config.intermediate_size));
  return { spec, weights };
}

/** Its layers are a decoder's. Its names have no prefix, and it has no embeddings of its own. */
export function drafterShapes(spec: DFlashSpec, hiddenWidth: number): TensorShapes {
  const headNorms = { query: 'q_norm', key: 'k_norm', isAfterRope: false };
  const decoder = languageShapes({ ...spec, hiddenWidth, headNorms, prefix: '', head: '.embed_tokens', vocabulary: 0 });
  const own = Object.entries(decoder).filter(([name]) => !name.includes('embed_tokens'));
  return {
    'fc.weight': [spec.width, spec.hiddenStateLayers.length * spec.width],
    'hidden_norm.weight': [spec.width],
    ...Object.fromEntries(own.map(([name, shape]) => [name.slice(1), shape])),
  };
}
