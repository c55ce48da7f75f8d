import type { LayerShape } from './onnx/layerKit';

/** The positions that the rows of a block attend to in one layer. */
export interface AttentionWindow {
  /** A row attends to the positions that are less than this far from its own. */
  window: number;
  isCausal: boolean;
}

export interface DFlashSpec extends LayerShape {
  layers: number;
  /** There is one for each layer. */
  attentionWindows: readonly AttentionWindow[];
  /** The number of rows in a block: the anchor token, and the mask tokens after it. */
  block: number;
  maskToken: number;
  /** The target's layers whose outputs the drafter reads. */
  hiddenStateLayers: readonly number[];
  /** The drafter's reduced vocabulary. If it is absent, any token may be drafted. */
  tokens?: readonly number[];
}

/** A published drafter's config.json. `draft_token_ids` is Pagefork's own. */
export interface DFlashConfig {
  architectures: string[];
  block_size: number;
  num_target_layers: number;
  num_hidden_layers: number;
  layer_types?: string[];
  sliding_window?: number | null;
  is_causal?: boolean;
  hidden_size: number;
  num_attention_heads: number;
  num_key_value_heads: number;
  head_dim: number;
  rms_norm_eps: number;
  rope_theta: number;
  dflash_config: { mask_token_id: number; target_layer_ids?: number[]; draft_token_ids?: number[] };
}

export function dflashSpec(
  config: DFlashConfig,
  target: { layers: number; width: number; maxPositions: number },
): DFlashSpec {
  const { architectures, num_hidden_layers: layers, dflash_config: dflash } = config;
  if (!architectures.includes('DFlashDraftModel'))
    throw new Error(`the drafter is a ${architectures.join()}, and only a DFlashDraftModel can be used`);
  if (config.num_target_layers !== target.layers || config.hidden_size !== target.width)
    throw new Error('the drafter was trained for another model');
  return {
    layers,
    attentionWindows: Array.from({ length: layers }, (_, layer) => {
      const slides = config.layer_types?.[layer] === 'sliding_attention';
      return { window: slides ? (config.sliding_window ?? Infinity) : Infinity, isCausal: config.is_causal ?? slides };
    }),
    block: config.block_size,
    maskToken: dflash.mask_token_id,
    hiddenStateLayers: dflash.target_layer_ids ?? evenlySpacedLayers(target.layers, layers),
    tokens: dflash.draft_token_ids,
    width: config.hidden_size,
    heads: config.num_attention_heads,
    kvHeads: config.num_key_value_heads,
    headWidth: config.head_dim,
    // A block may reach past the target's last position.
    maxPositions: target.maxPositions + config.block_size,
    ropeTheta: config.rope_theta,
    epsilon: config.rms_norm_eps,
  };
}

function evenlySpacedLayers(targetLayers: number, count: number): number[] {
  if (count === 1) return [Math.floor(targetLayers / 2)];
  return Array.from({ length: count }, (_, index) => roundHalfToEven(1 + (index * (targetLayers - 4)) / (count - 1)));
}

/** The publisher chooses the layers with Python's `round`. */
function roundHalfToEven(value: number): number {
  return value % 1 === 0.5 ? 2 * Math.round(value / 2) : Math.round(value);
}
