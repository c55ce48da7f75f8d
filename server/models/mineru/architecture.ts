// MinerU-Diffusion's parts, from its config.json: Qwen2-VL's tower, a projector, and a decoder of Qwen3's shape.
import * as z from 'zod/mini';
import { readLinear } from '../../../kernels/linear';
import { MERGE, vitShapes, type Connector, type VitSpec } from '../../../kernels/onnx/vit/spec';
import type { Weights } from '../../../kernels/safetensors';
import { LANGUAGE_CONFIG, languageShapes, qwen3Spec } from '../loading/languageModel';
import type { Architecture } from '../loading/network';

export const PATCH = 14;

const TOWER = 'vision_model';
const PROJECTOR = 'vision_abstractor.projection';
const NORM_EPSILON = 1e-6;
const size = (usual: number): z.ZodMiniDefault<z.ZodMiniInt> => z._default(z.int().check(z.positive()), usual);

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
    depth: size(32),
    embed_dim: size(1280),
    num_heads: size(16),
    mlp_ratio: size(4),
    temporal_patch_size: size(2),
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
  const shapes = { ...Object.fromEntries(vitShapes(tower)), ...languageShapes(decoder) };
  const projectorShapes = { ln_q: [tower.width], 'mlp.0': [merged, merged], 'mlp.2': [decoder.width, merged] };
  for (const [name, shape] of Object.entries(projectorShapes)) {
    shapes[`${PROJECTOR}.${name}.weight`] = shape;
    shapes[`${PROJECTOR}.${name}.bias`] = [shape[0]];
  }
  return { tower, decoder, shapes, connector: (weights) => projector(weights, tower) };
}

function projector(weights: Weights, { width }: VitSpec): Connector {
  return (graph, squares, kernel) => {
    const gains = ['weight', 'bias'].map((part) => graph.constant(weights.floats(`${PROJECTOR}.ln_q.${part}`)));
    const normed = graph.op('LayerNormalization', [squares, ...gains], { epsilon: { float: NORM_EPSILON } });
    const [first, second] = ['mlp.0', 'mlp.2'].map((name) =>
      readLinear(weights, [`${PROJECTOR}.${name}`], { bias: true }),
    );
    const hidden = kernel(graph, graph.reshape(normed, [1, -1, MERGE ** 2 * width]), first);
    return kernel(graph, graph.op('Gelu', [hidden]), second);
  };
}
