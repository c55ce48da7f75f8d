// Opens the DFlash drafter that is published in the checkpoint's dflash/.
import * as z from 'zod/mini';
import { Checkpoint, type TensorShapes } from '../../../kernels/checkpoint';
import { dflashSpec, type DFlashSpec } from '../../../kernels/dflashSpec';
import { readConfig, size } from '../loading/checkpoint';
import {
  LANGUAGE_CONFIG,
  languageShapes,
  QWEN3_HEAD_NORMS,
  type DrafterFiles,
  type LanguageSpec,
} from '../loading/languageModel';
import type { ModelPaths } from '../store/catalogue';

const CONFIG_FILE = 'dflash/config.json';
const WEIGHTS_FILE = 'dflash/model.safetensors';

const CONFIG = z.extend(z.omit(LANGUAGE_CONFIG, { vocab_size: true, max_position_embeddings: true }), {
  architectures: z.array(z.string()),
  block_size: size,
  num_target_layers: size,
  rope_theta: z.optional(z.number()),
  rope_parameters: z.nullish(z.object({ rope_theta: z.number() })),
  layer_types: z.optional(z.array(z.literal('full_attention'))),
  dflash_config: z.object({ mask_token_id: z.int(), target_layer_ids: z.optional(z.array(z.int())) }),
});
const USUAL_THETA = 10_000;

/** The drafter is checked against the decoder that it drafts for. A checkpoint may have none. */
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
  const names = { headNorms: QWEN3_HEAD_NORMS, prefix: '', head: '.embed_tokens' };
  const decoder = languageShapes({ ...spec, ...names, hiddenWidth, vocabulary: 0 });
  const layers = Object.entries(decoder).filter(([name]) => !name.includes('embed_tokens'));
  return {
    'fc.weight': [spec.width, spec.hiddenStateLayers.length * spec.width],
    'hidden_norm.weight': [spec.width],
    ...Object.fromEntries(layers.map(([name, shape]) => [name.slice(1), shape])),
  };
}
