// Reads HPD-Parsing's tower, projector, decoder and draft head from its config.json.
import * as z from 'zod/mini';
import { mtpShapes, type MtpSpec } from '../../../kernels/onnx/mtp';
import { biasedShapes, MERGE, vitShapes, type VitSpec } from '../../../kernels/onnx/vit/spec';
import { size } from '../loading/checkpoint';
import { LANGUAGE_CONFIG, languageShapes, qwen3Spec } from '../loading/languageModel';
import type { Architecture } from '../loading/network';
import { mlpProjector } from '../vision/projector';
import type { TileRule } from './tiles';

const PROJECTOR = { norm: 'mlp1.0', first: 'mlp1.1', second: 'mlp1.3', epsilon: 1e-5 };

export const CONFIG = z.object({
  downsample_ratio: z.literal(1 / MERGE),
  force_image_size: size,
  min_dynamic_patch: z._default(size, 1),
  max_dynamic_patch: z._default(size, 24),
  use_thumbnail: z._default(z.boolean(), true),
  vision_config: z.object({
    num_hidden_layers: size,
    hidden_size: size,
    intermediate_size: size,
    num_attention_heads: size,
    patch_size: size,
    layer_norm_eps: z._default(z.number(), 1e-6),
    hidden_act: z.optional(z.literal('gelu')),
    norm_type: z.optional(z.literal('layer_norm')),
    qk_normalization: z.optional(z.literal(false)),
  }),
  llm_config: z.extend(LANGUAGE_CONFIG, {
    rms_norm_eps: z._default(z.number(), 1e-6),
    rope_theta: z._default(z.number(), 1e6),
    rope_scaling: z.optional(z.null()),
    tie_word_embeddings: z.optional(z.boolean()),
  }),
});

export function architectureOf(config: z.infer<typeof CONFIG>): Architecture & { tiling: TileRule; mtp: MtpSpec } {
  const tower = towerOf(config);
  // The draft head reads the last layer's hidden states.
  const decoder = { ...qwen3Spec(config.llm_config), hiddenStateLayers: [config.llm_config.num_hidden_layers] };
  const mtp = { prefix: 'language_model.mtp', hiddenWidth: decoder.hiddenWidth, decoder };
  const merged = MERGE ** 2 * tower.width;
  return {
    tiling: {
      side: config.force_image_size,
      least: config.min_dynamic_patch,
      // The publisher's runtime must be started in a mode that allows one tile more.
      most: config.max_dynamic_patch + 1,
      hasThumbnail: config.use_thumbnail,
    },
    tower,
    decoder,
    mtp,
    connector: (weights) => mlpProjector(weights, PROJECTOR, tower.width),
    shapes: {
      ...vitShapes(tower),
      ...biasedShapes(PROJECTOR.norm, merged),
      ...biasedShapes(PROJECTOR.first, decoder.width, merged),
      ...biasedShapes(PROJECTOR.second, decoder.width, decoder.width),
      ...languageShapes(decoder),
      ...mtpShapes(mtp),
    },
  };
}

/** The tower is an InternViT. */
function towerOf({ vision_config: vision, force_image_size: tile }: z.infer<typeof CONFIG>): VitSpec {
  const embeddings = 'vision_model.embeddings';
  const side = tile / vision.patch_size;
  return {
    layers: vision.num_hidden_layers,
    width: vision.hidden_size,
    heads: vision.num_attention_heads,
    hidden: vision.intermediate_size,
    epsilon: vision.layer_norm_eps,
    activation: 'gelu',
    mean: [0.485, 0.456, 0.406],
    deviation: [0.229, 0.224, 0.225],
    patch: { layer: `${embeddings}.patch_embedding`, side: vision.patch_size, hasBias: true },
    classToken: `${embeddings}.class_embedding`,
    positions: { table: `${embeddings}.position_embedding`, shape: [1, 1 + side ** 2, vision.hidden_size], side },
    layer(index) {
      const name = `vision_model.encoder.layers.${index}`;
      return {
        norm1: `${name}.norm1`,
        qkv: [`${name}.attn.qkv`],
        out: `${name}.attn.proj`,
        norm2: `${name}.norm2`,
        fc1: `${name}.mlp.fc1`,
        fc2: `${name}.mlp.fc2`,
        scales: [`${name}.ls1`, `${name}.ls2`],
      };
    },
  };
}
