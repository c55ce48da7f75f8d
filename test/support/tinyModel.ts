import { decoderGraph } from '../../kernels/decoderGraph';
import { DecoderSession, TAPS } from '../../kernels/decoderSession';
import { blockGraph, contextGraph } from '../../kernels/dflashGraphs';
import { DFlashSession } from '../../kernels/dflashSession';
import { dflashSpec } from '../../kernels/dflashSpec';
import { inlineGraph } from '../../kernels/graph';
import { floatLinear, readLinear } from '../../kernels/linear';
import { loadRuntime, openSession } from '../../kernels/runtime';

export const TINY = {
  prefix: 'tiny',
  head: 'head',
  layers: 2,
  width: 64,
  heads: 4,
  kvHeads: 2,
  headWidth: 16,
  vocabulary: 24,
  maxPositions: 600,
  ropeTheta: 100,
  epsilon: 1e-5,
  taps: [0, 1],
};
const HIDDEN = 128;
const SHAPES = {
  q_proj: [64, 64],
  k_proj: [32, 64],
  v_proj: [32, 64],
  o_proj: [64, 64],
  gate_proj: [HIDDEN, 64],
  up_proj: [HIDDEN, 64],
  down_proj: [64, HIDDEN],
  head: [TINY.vocabulary, 64],
  down: [4, 64],
  up: [64, 4],
  fc: [64, 128],
  q_norm: [16],
  k_norm: [16],
};

/** The same numbers, on -1..1, for the same name. */
export function noise(name, length) {
  let state = [...name].reduce((hash, letter) => Math.imul(hash ^ letter.charCodeAt(0), 16777619), 2166136261);
  return Float32Array.from({ length }, () => {
    state = Math.imul(state, 1664525) + 1013904223;
    return (Math.imul(state ^ (state >>> 15), 2246822507) | 0) / 2 ** 31;
  });
}

export const weights = {
  shape: (name) => SHAPES[name.split('.').at(-2)] ?? [TINY.width],
  floats(name) {
    const [outputs, inputs] = this.shape(name);
    // Large weights make attention sharp, so a wrong mask or position changes the tokens.
    return inputs
      ? noise(name, outputs * inputs).map((value) => value * 0.3)
      : noise(name, outputs).map((value) => 1 + value / 4);
  },
};

/** A random decoder on the real graph and session. */
export async function tinyTarget(kernel = floatLinear) {
  const runtime = await loadRuntime();
  const model = inlineGraph((graph) => decoderGraph(graph, weights, TINY, kernel, weights));
  const decoder = new DecoderSession(runtime, await openSession(runtime, model, 1), TINY);
  return {
    width: TINY.width,
    maxPositions: TINY.maxPositions,
    embed: (token) => noise(`token ${token}`, TINY.width),
    run: (pass) => decoder.run(pass),
    moveSlots: (from, to, count) => decoder.caches.move(from, to, count),
    taps: (from, to) => decoder.caches.read(TAPS, from, to),
  };
}

/** A config.json for a random drafter of two layers. */
export const TINY_DFLASH = {
  architectures: ['DFlashDraftModel'],
  block_size: 4,
  num_target_layers: TINY.layers,
  num_hidden_layers: 2,
  hidden_size: TINY.width,
  num_attention_heads: TINY.heads,
  num_key_value_heads: TINY.kvHeads,
  head_dim: TINY.headWidth,
  rms_norm_eps: 1e-5,
  rope_theta: 50,
  dflash_config: { mask_token_id: 1, target_layer_ids: TINY.taps },
};

export async function tinyDrafter(changes, embed) {
  const [runtime, spec] = [await loadRuntime(), dflashSpec({ ...TINY_DFLASH, ...changes }, TINY)];
  const open = (build) => openSession(runtime, inlineGraph(build), 1);
  const context = await open((graph) => contextGraph(graph, weights, spec, floatLinear));
  const block = await open((graph) => blockGraph(graph, weights, spec, floatLinear, readLinear(weights, ['head'])));
  return new DFlashSession(runtime, { context, block }, spec, embed);
}
