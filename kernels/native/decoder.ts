import { setImmediate } from 'node:timers/promises';
import type { DecoderSpec } from '../onnx/decoderGraph';
import { padded, readLinear, splitRows, type Linear } from '../linear';
import { denseLogits, type Decoder, type Logits, type PassRow } from '../pass';
import type { Weights } from '../safetensors';
import { SlotCache } from '../slotCaches';
import { alignedScratch, HEAD_WIDTHS, LAYER_STEPS, KV_BLOCK_SLOTS, NO_ROPE, type Addon } from './addon';
import type { PackedLayers, FusedLinear } from './packedLayers';
import { normRuns, applyRope, writeRope } from './rows';
import { PagedKvCache } from './pagedKvCache';

/** The kernels take no fewer inputs than this, so the adapter's rank is padded to it. */
const ADAPTER_RANK = 64;
const NEVER_BIAS = -1e30;

export function fitsNativeKernels({ headWidth, width }: DecoderSpec): boolean {
  return HEAD_WIDTHS.includes(headWidth) && width % LAYER_STEPS.inputs === 0;
}

export function afterNorm(layer: Linear, weights: Weights, norm: string, epsilon: number): FusedLinear {
  return { ...layer, prologue: 'rmsNorm', epsilon, gain: weights.floats(`${norm}.weight`) };
}

/** Yields the linear layers of one Llama layer, as `qkv`, `out`, `up` and `down`. */
export function* llamaLinears(
  weights: Weights,
  name: string,
  index: number,
  epsilon: number,
): Generator<[string, FusedLinear]> {
  const read = (...parts: string[]): Linear =>
    readLinear(
      weights,
      parts.map((part) => `${name}.${part}_proj`),
    );
  const qkv = read('self_attn.q', 'self_attn.k', 'self_attn.v');
  yield [`${index}.qkv`, afterNorm(qkv, weights, `${name}.input_layernorm`, epsilon)];
  yield [`${index}.out`, read('self_attn.o')];
  yield [`${index}.up`, afterNorm(read('mlp.gate', 'mlp.up'), weights, `${name}.post_attention_layernorm`, epsilon)];
  yield [`${index}.down`, { ...read('mlp.down'), prologue: 'gated' }];
}

export function* decoderLinears(
  weights: Weights,
  spec: DecoderSpec,
  adapter?: Weights,
): Generator<[string, FusedLinear]> {
  const normed = (layer: Linear, norm: string): FusedLinear => afterNorm(layer, weights, norm, spec.epsilon);
  for (let index = 0; index < spec.layers; index++) {
    const name = `${spec.prefix}.layers.${index}`;
    yield* llamaLinears(weights, name, index, spec.epsilon);
    if (!adapter) continue;
    const [down, up] = ['down', 'up'].map((part) => readLinear(adapter, [`layers.${index}.${part}`]));
    yield [`${index}.adapterDown`, normed(padded(down, ADAPTER_RANK, down.inputs), `${name}.post_attention_layernorm`)];
    yield [`${index}.adapterUp`, padded(up, up.outputs, ADAPTER_RANK)];
  }
  yield ['head', normed(paddedHead(readLinear(weights, [spec.head])), `${spec.prefix}.norm`)];
}

/** Pads the output head to a size that the kernels take. The added tokens get a bias that never lets them win. */
function paddedHead(head: Linear): Linear {
  const outputs = LAYER_STEPS.outputs * Math.ceil(head.outputs / LAYER_STEPS.outputs);
  if (outputs === head.outputs) return head;
  return { ...padded(head, outputs, head.inputs), bias: new Float32Array(outputs).fill(NEVER_BIAS, head.outputs) };
}

/** Computes what `decoderGraph` does. A row's result is the same to the bit, whatever else is in the pass or the cache. */
export function nativeDecoder(addon: Addon, packed: PackedLayers, weights: Weights, spec: DecoderSpec): Decoder {
  const { width, heads, kvHeads, headWidth, headNorms, hiddenStateLayers, epsilon } = spec;
  const gainOf = (name: string): Float32Array => weights.floats(`${spec.prefix}.${name}.weight`);
  const layers = Array.from({ length: spec.layers }, (_, index) => {
    const [qkv, out, up, down] = ['qkv', 'out', 'up', 'down'].map((part) => packed.get(`${index}.${part}`)!);
    const [adapterDown, adapterUp] = ['adapterDown', 'adapterUp'].map((part) => packed.get(`${index}.${part}`));
    // The norms on the heads, and the final one for a drafter, are fused into no linear layer.
    const gains =
      headNorms && [headNorms.query, headNorms.key].map((name) => gainOf(`layers.${index}.self_attn.${name}`));
    return { qkv, out, up, down, adapterDown, adapterUp, gains };
  });
  const finalGain = hiddenStateLayers.includes(spec.layers) ? gainOf('norm') : undefined;
  const head = packed.get('head')!;
  const cache = new PagedKvCache(addon, spec);
  const hiddenStates = new SlotCache(hiddenStateLayers.length * width);
  const scratch = (): ReturnType<typeof alignedScratch> => alignedScratch(addon);
  const arrays = { x: scratch(), wide: scratch(), narrow: scratch(), rope: scratch(), logits: scratch() };
  const probability = new Float32Array(1);

  async function run(rows: readonly PassRow[]): Promise<Logits[]> {
    // The kernels block the thread, so this lets messages such as a cancel through.
    await setImmediate();
    const count = rows.length;
    const x = arrays.x(count * width);
    const wide = arrays.wide(count * Math.max(layers[0].qkv.outputs, layers[0].up.outputs));
    const narrow = arrays.narrow(count * Math.max(heads * headWidth, ADAPTER_RANK));
    const states = splitRows(x, width);
    rows.forEach(({ embedding }, row) => states[row].set(embedding));
    const { slots, masks } = cache.layOut(rows);
    const rope = writeRope(arrays.rope(count * headWidth), rows, spec);
    const adapted = adaptedRuns(rows).map(([from, to]) => ({ states: x.subarray(from * width), count: to - from }));

    for (const [index, { qkv, out, up, down, adapterDown, adapterUp, gains }] of layers.entries()) {
      addon.linear(qkv.bytes, x, wide, count, 0);
      const pendingRope = gains ? normHeads(gains, wide, rope) : rope;
      addon.attend(wide, narrow, heads, kvHeads, cache.layers[index], slots, masks, pendingRope, headWidth);
      addon.linear(out.bytes, narrow, x, count, 1);
      addon.linear(up.bytes, x, wide, count, 0);
      if (adapterDown && adapterUp) {
        for (const part of adapted) {
          addon.linear(adapterDown.bytes, part.states, narrow, part.count, 0);
          addon.linear(adapterUp.bytes, narrow, part.states, part.count, 1);
        }
      }
      addon.linear(down.bytes, wide, x, count, 1);
      keepHiddenStates(index, rows, states);
    }
    keepHiddenStates(spec.layers, rows, states);
    const wanted = states.filter((_, row) => rows[row].wantsLogits);
    return logitsOf(wanted, x);
  }

  /** Normalises each row's queries and keys in place. Returns the RoPE table that attention has yet to apply. */
  function normHeads([queryGain, keyGain]: Float32Array[], projected: Float32Array, rope: Float32Array): Float32Array {
    for (let row = 0; row < rope.length / headWidth; row++) {
      const start = row * (heads + 2 * kvHeads) * headWidth;
      const both = projected.subarray(start, start + (heads + kvHeads) * headWidth);
      if (headNorms?.isAfterRope) applyRope(both, rope.subarray(row * headWidth, (row + 1) * headWidth));
      normRuns(both.subarray(0, heads * headWidth), queryGain, epsilon);
      normRuns(both.subarray(heads * headWidth), keyGain, epsilon);
    }
    return headNorms?.isAfterRope ? NO_ROPE : rope;
  }

  /** Keeps the rows' states if a drafter reads this layer. The number `spec.layers` is the final norm's output. */
  function keepHiddenStates(layer: number, rows: readonly PassRow[], states: readonly Float32Array[]): void {
    const place = hiddenStateLayers.indexOf(layer);
    if (place < 0) return;
    rows.forEach(({ slot, dropsHiddenStates }, row) => {
      if (dropsHiddenStates) return;
      const kept = hiddenStates.read(slot).subarray(place * width, (place + 1) * width);
      kept.set(states[row]);
      if (layer === spec.layers) normRuns(kept, finalGain!, epsilon);
    });
  }

  /** `wanted` are views of `x`. They are moved to its start, so that one product serves them all. */
  function logitsOf(wanted: readonly Float32Array[], x: Float32Array): Logits[] {
    wanted.forEach((state, index) => x.set(state, index * width));
    const logits = arrays.logits(wanted.length * head.outputs);
    addon.linear(head.bytes, x, logits, wanted.length, 0);
    return splitRows(logits, head.outputs).map((row) =>
      denseLogits(row, () => ({ best: addon.best(row, probability), probability: probability[0] })),
    );
  }

  return {
    kvBlockSlots: KV_BLOCK_SLOTS,
    run,
    hiddenStates: (slot) => hiddenStates.read(slot),
    moveSlot(from, to) {
      cache.move(from, to);
      hiddenStates.move(from, to);
    },
  };
}

function adaptedRuns(rows: readonly PassRow[]): [from: number, to: number][] {
  const runs: [number, number][] = [];
  rows.forEach(({ isAdapted }, row) => {
    if (isAdapted && runs.at(-1)?.[1] === row) runs[runs.length - 1][1]++;
    else if (isAdapted) runs.push([row, row + 1]);
  });
  return runs;
}
