// MinerU-Diffusion's parts, from its config.json: Qwen2-VL's tower, a projector, and a decoder of Qwen3's shape.
import * as z from 'zod/mini';
import { biasedShapes, MERGE, vitShapes, type VitSpec } from '../../../kernels/onnx/vit/spec';
import { size } from '../loading/checkpoint';
import { LANGUAGE_CONFIG, languageShapes, qwen3Spec } from '../loading/languageModel';
import type { Architecture } from '../loading/network';
import { mlpProjector } from '../vision/projector';

export const PATCH = 14;

const TOWER = 'vision_model';
const NORM_EPSILON = 1e-6;
const [norm, first, second] = ['ln_q', 'mlp.0', 'mlp.2'].map((name) => `vision_abstractor.projection.${name}`);
const PROJECTOR = { norm, first, second, epsilon: NORM_EPSILON };

export const CONFIG = z.object({
  vision_projector_type: z.optional(z.enum(['patch_merger2x', 'pm2x'])),
  text_config: z.extend(LANGUAGE_CONFIG, {
    rope_theta: z.number().check(z.positive()),
    rope_scaling: z.optional(z.null()),
    attention_bias: z.optional(z.literal(false)),
    tie_word_embeddings: z.optional(z.boolean()),
  }),
  // transformers leaves out of a nested config what equals its class's default.
  vision_config: z.object({
    depth: z._default(size, 32),
    embed_dim: z._default(size, 1280),
    num_heads: z._default(size, 16),
    mlp_ratio: z._default(size, 4),
    temporal_patch_size: z._default(size, 2),
    patch_size: z.optional(z.literal(PATCH)),
    spatial_merge_size: z.optional(z.literal(MERGE)),
    hidden_act: z.optional(z.literal('quick_gelu')),
  }),
});

export function architectureOf({ text_config: text, vision_config: vision }: z.infer<typeof CONFIG>): Architecture {
  const tower: VitSpec = {
    layers: vision.depth,
    width: vision.embed_dim,
    heads: vision.num_heads,
    hidden: vision.embed_dim * vision.mlp_ratio,
    epsilon: NORM_EPSILON,
    activation: 'quickGelu',
    mean: [0.48145466, 0.4578275, 0.40821073],
    deviation: [0.26862954, 0.26130258, 0.27577711],
    patch: { layer: `${TOWER}.patch_embed.proj`, side: PATCH, hasBias: false, frames: vision.temporal_patch_size },
    positions: { theta: 10_000 },
    layer(index) {
      const named = (part: string): string => `${TOWER}.blocks.${index}.${part}`;
      const [norm1, qkv, out, norm2, fc1, fc2] = 'norm1 attn.qkv attn.proj norm2 mlp.fc1 mlp.fc2'.split(' ').map(named);
      return { norm1, qkv: [qkv], out, norm2, fc1, fc2 };
    },
  };
  const decoder = qwen3Spec(text);
  const merged = MERGE ** 2 * tower.width;
  const shapes = {
    ...vitShapes(tower),
    ...languageShapes(decoder),
    ...biasedShapes(PROJECTOR.norm, tower.width),
    ...biasedShapes(PROJECTOR.first, merged, merged),
    ...biasedShapes(PROJECTOR.second, decoder.width, merged),
  };
  return { tower, decoder, shapes, connector: (weights) => mlpProjector(weights, PROJECTOR, tower.width) };
}
