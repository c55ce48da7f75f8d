import { decoderGraph } from '../../kernels/onnx/decoderGraph';
import { DecoderSession } from '../../kernels/onnx/decoderSession';
import { blockGraph, contextGraph } from '../../kernels/onnx/dflashGraphs';
import { dflashSession } from '../../kernels/onnx/dflashSession';
import { dflashSpec } from '../../kernels/dflashSpec';
import { inlineGraph } from '../../kernels/onnx/graph';
import { floatLinear, readLinear } from '../../kernels/linear';
import { levelsOf, loadAddon, useLevel } from '../../kernels/native/addon';
import { decoderLinears, nativeDecoder } from '../../kernels/native/decoder';
import { packLayer } from '../../kernels/native/packedLayers';
import { loadRuntime, openSession } from '../../kernels/onnx/runtime';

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
  hiddenStateLayers: [0, 1],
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

/** Random weights, with the shape of each by the last part of its name. */
export function randomWeights(shapes, width, size) {
  return {
    shape: (name) => shapes[name.split('.').at(-2)] ?? [width],
    floats(name) {
      const [outputs, inputs] = this.shape(name);
      if (name.endsWith('.bias')) return noise(name, outputs).map((value) => value / 4);
      return inputs
        ? noise(name, outputs * inputs).map((value) => value * size)
        : noise(name, outputs).map((value) => 1 + value / 4);
    },
  };
}

// Large weights make attention sharp, so a wrong mask or position changes the tokens.
export const weights = randomWeights(SHAPES, TINY.width, 0.3);

/** The native kernels take only heads of 64 or 128. */
export const WIDE = { ...TINY, heads: 3, kvHeads: 1, headWidth: 64, vocabulary: 32 };
const WIDE_SHAPES = {
  ...SHAPES,
  q_proj: [192, 64],
  k_proj: [64, 64],
  v_proj: [64, 64],
  o_proj: [64, 192],
  head: [32, 64],
  q_norm: [64],
  k_norm: [64],
};
export const wideWeights = randomWeights(WIDE_SHAPES, WIDE.width, 0.2);

/** All that the large families add: heads of 128 with norms, rotary sections, an odd vocabulary and the final state as a tap. */
export const GENERAL = {
  ...TINY,
  heads: 2,
  kvHeads: 1,
  headWidth: 128,
  ropeSections: [16, 16, 32],
  headNorms: { query: 'q_norm', key: 'k_norm', isAfterRope: true },
  hiddenStateLayers: [0, 2],
};
const HEADS_OF_128 = { k_proj: [128, 64], v_proj: [128, 64], q_norm: [128], k_norm: [128] };
export const generalWeights = randomWeights(
  { ...SHAPES, ...HEADS_OF_128, q_proj: [256, 64], o_proj: [64, 256] },
  GENERAL.width,
  0.2,
);

export const TINY_TOWER = {
  layers: 2,
  width: 128,
  heads: 2,
  hidden: 192,
  epsilon: 1e-6,
  activation: 'tanhGelu',
  patch: { layer: 'tower.embeddings.patch_embedding' },
  positions: { table: 'tower.embeddings.position_embedding.weight', shape: [288, 128] },
  layer(index) {
    const named = (part) => `tower.encoder.layers.${index}.${part}`;
    return {
      norm1: named('layer_norm1'),
      qkv: ['q', 'k', 'v'].map((part) => named(`self_attn.${part}_proj`)),
      out: named('self_attn.out_proj'),
      norm2: named('layer_norm2'),
      fc1: named('mlp.fc1'),
      fc2: named('mlp.fc2'),
    };
  },
  lastNorm: 'tower.post_layernorm',
};
const SQUARES = Object.fromEntries(['q', 'k', 'v', 'out'].map((name) => [`${name}_proj`, [128, 128]]));
export const towerWeights = randomWeights(
  { ...SQUARES, fc1: [192, 128], fc2: [128, 192], patch_embedding: [128, 64], position_embedding: [288, 128] },
  128,
  0.15,
);

export function targetOn(decoder) {
  return {
    width: TINY.width,
    maxPositions: TINY.maxPositions,
    embed: (token) => noise(`token ${token}`, TINY.width),
    decoder,
  };
}

/** A random decoder on the real graph and session. */
export async function tinyTarget(spec = TINY, own = weights) {
  const runtime = await loadRuntime();
  const model = inlineGraph((graph) => decoderGraph(graph, own, spec, floatLinear, own));
  return targetOn(new DecoderSession(runtime, await openSession(runtime, model, 1), spec));
}

/** The instruction sets of the native kernels that this machine can run. */
export const NATIVE_LEVELS = levelsOf(loadAddon());
/** The slowest and the quickest. `levels.test.ts` shows that the others give the same bits. */
export const OUTER_LEVELS = NATIVE_LEVELS.filter((_, at) => at === 0 || at === NATIVE_LEVELS.length - 1);

export function addonAt(level, threads = 2) {
  return useLevel(loadAddon(), level, threads);
}

export const packAll = (addon, stages) => new Map([...stages].map(([name, stage]) => [name, packLayer(addon, stage)]));

export function nativeTarget(level, spec = WIDE, own = wideWeights) {
  const addon = addonAt(level);
  return targetOn(nativeDecoder(addon, packAll(addon, decoderLinears(own, spec, own)), own, spec));
}

/** The logits after each of these tokens, from one causal pass. */
export async function logitsAfterEach(target, tokens, isAdapted = false) {
  const rows = tokens.map((token, slot) => ({
    embedding: target.embed(token),
    position: slot,
    slot,
    attentionMask: [[0, slot + 1]],
    isAdapted,
    wantsLogits: true,
  }));
  return target.decoder.run(rows);
}

/** From one pass of GENERAL, whose rows have axes of their own and see their whole block of 8. */
export async function generalOutputs(target) {
  const rows = Array.from({ length: 40 }, (_, slot) => ({
    embedding: target.embed(slot),
    position: slot,
    axes: slot % 5 > 0 ? [slot, (7 * slot) % 11, slot % 3] : undefined,
    slot,
    attentionMask: [[0, slot + 8 - (slot % 8)]],
    isAdapted: false,
    wantsLogits: true,
  }));
  const logits = await target.decoder.run(rows);
  return {
    best: logits.map(({ best }) => best),
    logits: logits.flatMap((row) => [...Array(GENERAL.vocabulary).keys()].map((token) => row.of(token))),
    hiddenStates: rows.flatMap(({ slot }) => [...target.decoder.hiddenStates(slot)]),
  };
}

export const relativeError = (actual, exact) =>
  Math.sqrt(
    exact.reduce((sum, value, at) => sum + (value - actual[at]) ** 2, 0) /
      exact.reduce((sum, value) => sum + value ** 2, 0),
  );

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
  dflash_config: { mask_token_id: 1, target_layer_ids: TINY.hiddenStateLayers },
};

export async function tinyDrafter(changes, embed, own = weights) {
  const [runtime, spec] = [await loadRuntime(), dflashSpec({ ...TINY_DFLASH, ...changes }, TINY)];
  const open = (build) => openSession(runtime, inlineGraph(build), 1);
  const context = await open((graph) => contextGraph(graph, own, spec, floatLinear));
  const block = await open((graph) => blockGraph(graph, own, spec, floatLinear, readLinear(own, ['head'])));
  return dflashSession(runtime, { context, block }, spec, embed);
}
