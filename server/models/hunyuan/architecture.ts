// Reads HunyuanOCR's tower, connector and decoder from its config files.
import * as z from 'zod/mini';
import { biasedShapes, MERGE, vitShapes, type VitSpec } from '../../../kernels/onnx/vit/spec';
import { Failure } from '../../util/failure';
import { readConfig, size } from '../loading/checkpoint';
import { LANGUAGE_CONFIG, languageShapes, languageSpec } from '../loading/languageModel';
import type { Architecture } from '../loading/network';
import type { ModelPaths } from '../store/catalogue';
import type { SizeLimits } from '../vision/pictures';

/** RoPE has these axes: a row's place in the sequence, and a picture's column, row and number. */
const AXES = 4;
const PREPROCESSOR_FILE = 'preprocessor_config.json';
const USUAL_PIXELS = { least: 512 ** 2, most: 4096 ** 2 };
/** It was trained with its positions resized for a grid that is this much larger. transformers leaves that out. */
const GRID_SLACK = 0.1;

const positive = z.number().check(z.positive());
const sections = z.optional(z.array(size).check(z.length(AXES)));
const ROPE = z.nullish(
  z.object({ alpha: positive, rope_theta: z.optional(positive), xdrope_section: sections, mrope_section: sections }),
);

const CONFIG = z.object({
  text_config: z.extend(LANGUAGE_CONFIG, {
    rope_theta: z.optional(positive),
    rope_scaling: ROPE,
    rope_parameters: ROPE,
    attention_bias: z.optional(z.literal(false)),
    tie_word_embeddings: z.optional(z.literal(true)),
  }),
  // transformers leaves out of a nested config what equals its class's default.
  vision_config: z.object({
    num_hidden_layers: z._default(size, 27),
    hidden_size: z._default(size, 1152),
    intermediate_size: z._default(size, 4304),
    num_attention_heads: z._default(size, 16),
    patch_size: z._default(size, 16),
    max_image_size: z._default(size, 2048),
    rms_norm_eps: z._default(positive, 1e-5),
    spatial_merge_size: z.optional(z.literal(MERGE)),
    hidden_act: z.optional(z.literal('gelu')),
    interpolate_mode: z.optional(z.literal('bilinear')),
  }),
});

const PREPROCESSOR = z.object({
  min_pixels: z.nullish(size),
  max_pixels: z.nullish(size),
  size: z.nullish(z.object({ shortest_edge: z.nullish(size), longest_edge: z.nullish(size) })),
});

export interface HunyuanArchitecture extends Omit<Architecture, 'connector'> {
  /** The prefix of the connector's tensors. */
  connector: string;
  limits: SizeLimits;
}

/** `vit` is the prefix of the tower's tensors. */
export function architectureOf(paths: ModelPaths, vit: string): HunyuanArchitecture {
  const { text_config: text, vision_config: vision } = readConfig(paths, CONFIG);
  const rope = text.rope_parameters ?? text.rope_scaling;
  const theta = rope?.rope_theta ?? text.rope_theta;
  const ropeSections = rope?.xdrope_section ?? rope?.mrope_section;
  if (!rope || !theta || ropeSections?.reduce((a, b) => a + b) !== text.head_dim / 2)
    throw new Failure('setup', `${paths['config.json']}: text_config has no XD-RoPE whose sections fill a head`);
  const decoder = languageSpec(text, {
    prefix: 'model',
    head: 'model.embed_tokens',
    ropeTheta: theta * rope.alpha ** (text.head_dim / (text.head_dim - 2)),
    ropeSections,
    headNorms: { query: 'query_layernorm', key: 'key_layernorm', isAfterRope: true },
    takesPenalty: true,
  });

  const tower = towerOf(vision, vit);
  const connector = `${vit}.perceive`;
  const { width } = tower;
  const shapes = {
    ...vitShapes(tower),
    ...languageShapes(decoder),
    ...biasedShapes(`${connector}.proj.0`, 2 * width, width, MERGE, MERGE),
    ...biasedShapes(`${connector}.proj.2`, 4 * width, 2 * width, 1, 1),
    ...biasedShapes(`${connector}.mlp`, decoder.width, 4 * width),
    [`${connector}.before_rms.weight`]: [width],
    [`${connector}.after_rms.weight`]: [decoder.width],
    [`${connector}.image_newline`]: [4 * width],
    [`${connector}.image_begin`]: [decoder.width],
    [`${connector}.image_end`]: [decoder.width],
  };

  const pixels = PREPROCESSOR_FILE in paths ? readConfig(paths, PREPROCESSOR, PREPROCESSOR_FILE) : {};
  const limits = {
    step: MERGE * vision.patch_size,
    least: pixels.min_pixels ?? pixels.size?.shortest_edge ?? USUAL_PIXELS.least,
    most: pixels.max_pixels ?? pixels.size?.longest_edge ?? USUAL_PIXELS.most,
  };
  return { tower, connector, decoder, limits, shapes };
}

function towerOf(vision: z.infer<typeof CONFIG>['vision_config'], vit: string): VitSpec {
  const side = Math.floor(vision.max_image_size / vision.patch_size);
  return {
    layers: vision.num_hidden_layers,
    width: vision.hidden_size,
    heads: vision.num_attention_heads,
    hidden: vision.intermediate_size,
    epsilon: vision.rms_norm_eps,
    activation: 'gelu',
    mean: [0.48145466, 0.4578275, 0.40821073],
    deviation: [0.26862954, 0.26130258, 0.27577711],
    patch: { layer: `${vit}.embeddings.patch_embedding`, side: vision.patch_size, hasBias: true },
    positions: {
      table: `${vit}.embeddings.position_embedding.weight`,
      shape: [1 + side ** 2, vision.hidden_size],
      side,
      slack: GRID_SLACK,
    },
    layer(index) {
      const layer = `${vit}.layers.${index}`;
      return {
        norm1: `${layer}.input_layernorm`,
        qkv: ['q', 'k', 'v'].map((part) => `${layer}.self_attn.${part}_proj`),
        out: `${layer}.self_attn.o_proj`,
        norm2: `${layer}.post_attention_layernorm`,
        fc1: `${layer}.mlp.dense_h_to_4h`,
        fc2: `${layer}.mlp.dense_4h_to_h`,
      };
    },
  };
}
