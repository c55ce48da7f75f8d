import { setImmediate } from 'node:timers/promises';
import type { DecoderSpec } from '../onnx/decoderGraph';
import { padded, readLinear, type Linear } from '../linear';
import { denseLogits, reusedFloats, type Decoder, type Logits, type PassRow } from '../pass';
import type { Weights } from '../safetensors';
import { SlotCache } from '../slotCaches';
import { alignedFloats, HEAD_WIDTHS, LAYER_STEPS, KV_BLOCK_SLOTS, type Addon } from './addon';
import type { PackedLayer, PackedLayers, FusedLinear } from './packedLayers';
import { normRuns, applyRope, writeRope } from './rows';
import { PagedKvCache } from './pagedKvCache';

/** The kernels take no fewer inputs than this, so the adapter's rank is padded to it. */
const ADAPTER_RANK = 64;
const NEVER_BIAS = -1e30;
const NO_ROPE = new Float32Array(0);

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
  yield [
    `${index}.qkv`,
    afterNorm(read('self_attn.q', 'self_attn.k', 'self_attn.v'), weights, `${name}.input_layernorm`, epsilon),
  ];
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

type DecoderLayer = Record<'qkv' | 'out' | 'up' | 'down', PackedLayer> &
  Partial<Record<'adapterDown' | 'adapterUp', PackedLayer>>;

/** Computes what `decoderGraph` does. A row's result is the same to the bit, whatever else is in the pass or the cache. */
export class NativeDecoder implements Decoder {
  readonly kvBlockSlots = KV_BLOCK_SLOTS;
  readonly #addon: Addon;
  readonly #spec: DecoderSpec;
  readonly #layers: DecoderLayer[];
  readonly #head: PackedLayer;
  /** The gains of the norms that are fused into no linear layer: those on the heads, and the final one for a drafter. */
  readonly #gains: { heads?: Record<'query' | 'key', Float32Array>[]; final?: Float32Array };
  readonly #cache: PagedKvCache;
  readonly #hiddenStates: SlotCache;
  readonly #arrays: Record<'x' | 'wide' | 'narrow' | 'rope' | 'logits', (length: number) => Float32Array>;
  readonly #probability = new Float32Array(1);

  constructor(addon: Addon, layers: PackedLayers, weights: Weights, spec: DecoderSpec) {
    const { prefix, headNorms } = spec;
    this.#addon = addon;
    this.#spec = spec;
    const parts = ['qkv', 'out', 'up', 'down', 'adapterDown', 'adapterUp'];
    this.#layers = Array.from(
      { length: spec.layers },
      (_, index) => Object.fromEntries(parts.map((part) => [part, layers.get(`${index}.${part}`)])) as DecoderLayer,
    );
    this.#head = layers.get('head')!;
    const gain = (name: string): Float32Array => weights.floats(`${prefix}.${name}.weight`);
    this.#gains = {
      heads:
        headNorms &&
        this.#layers.map((_, index) => ({
          query: gain(`layers.${index}.self_attn.${headNorms.query}`),
          key: gain(`layers.${index}.self_attn.${headNorms.key}`),
        })),
      final: spec.hiddenStateLayers.includes(spec.layers) ? gain('norm') : undefined,
    };
    this.#cache = new PagedKvCache(addon, spec);
    this.#hiddenStates = new SlotCache(spec.hiddenStateLayers.length * spec.width);
    const [x, wide, narrow, rope, logits] = parts.map(() => reusedFloats((length) => alignedFloats(addon, length)));
    this.#arrays = { x, wide, narrow, rope, logits };
  }

  async run(rows: readonly PassRow[]): Promise<Logits[]> {
    // The kernels block the thread, so this lets messages such as a cancel through.
    await setImmediate();
    const addon = this.#addon;
    const { width, heads, kvHeads, headWidth } = this.#spec;
    const count = rows.length;
    const x = this.#arrays.x(count * width);
    const wide = this.#arrays.wide(count * Math.max(this.#layers[0].qkv.outputs, this.#layers[0].up.outputs));
    const narrow = this.#arrays.narrow(count * Math.max(heads * headWidth, ADAPTER_RANK));
    const states = rows.map((_, row) => x.subarray(row * width, (row + 1) * width));
    rows.forEach(({ embedding }, row) => states[row].set(embedding));
    const { slots, masks } = this.#cache.layOut(rows);
    const rope = writeRope(this.#arrays.rope(count * headWidth), rows, this.#spec);
    const adapted = adaptedRuns(rows).map(([from, to]) => ({ states: x.subarray(from * width), count: to - from }));

    for (const [index, { qkv, out, up, down, adapterDown, adapterUp }] of this.#layers.entries()) {
      addon.linear(qkv.bytes, x, wide, count, 0);
      const pendingRope = this.#normHeads(index, wide, rope);
      addon.attend(wide, narrow, heads, kvHeads, this.#cache.layers[index], slots, masks, pendingRope, headWidth);
      addon.linear(out.bytes, narrow, x, count, 1);
      addon.linear(up.bytes, x, wide, count, 0);
      if (adapterDown && adapterUp) {
        for (const run of adapted) {
          addon.linear(adapterDown.bytes, run.states, narrow, run.count, 0);
          addon.linear(adapterUp.bytes, narrow, run.states, run.count, 1);
        }
      }
      addon.linear(down.bytes, wide, x, count, 1);
      this.#keepHiddenStates(index, rows, states);
    }
    this.#keepHiddenStates(this.#spec.layers, rows, states, this.#gains.final);
    return this.#logitsOf(
      states.filter((_, row) => rows[row].wantsLogits),
      x,
    );
  }

  moveSlot(from: number, to: number): void {
    this.#cache.move(from, to);
    this.#hiddenStates.move(from, to);
  }

  hiddenStates(slot: number): Float32Array {
    return this.#hiddenStates.read(slot);
  }

  /** Normalises each row's queries and keys in place. Returns the RoPE table that attention has yet to apply. */
  #normHeads(layer: number, projected: Float32Array, rope: Float32Array): Float32Array {
    const gains = this.#gains.heads?.[layer];
    if (!gains) return rope;
    const { heads, kvHeads, headWidth, epsilon, headNorms } = this.#spec;
    for (let row = 0; row < rope.length / headWidth; row++) {
      const both = projected
        .subarray(row * (heads + 2 * kvHeads) * headWidth)
        .subarray(0, (heads + kvHeads) * headWidth);
      if (headNorms?.isAfterRope) applyRope(both, rope.subarray(row * headWidth, (row + 1) * headWidth));
      normRuns(both.subarray(0, heads * headWidth), gains.query, epsilon);
      normRuns(both.subarray(heads * headWidth), gains.key, epsilon);
    }
    return headNorms?.isAfterRope ? NO_ROPE : rope;
  }

  /** Keeps the rows' states if a drafter reads this layer, after a norm with `gain` if there is one. */
  #keepHiddenStates(
    layer: number,
    rows: readonly PassRow[],
    states: readonly Float32Array[],
    gain?: Float32Array,
  ): void {
    const { hiddenStateLayers, width, epsilon } = this.#spec;
    const place = hiddenStateLayers.indexOf(layer);
    if (place < 0) return;
    rows.forEach(({ slot }, row) => {
      const kept = this.#hiddenStates.read(slot).subarray(place * width, (place + 1) * width);
      kept.set(states[row]);
      if (gain) normRuns(kept, gain, epsilon);
    });
  }

  /** `wanted` are views of `x`. They are moved to its start, so that one product serves them all. */
  #logitsOf(wanted: readonly Float32Array[], x: Float32Array): Logits[] {
    const { width } = this.#spec;
    const { outputs } = this.#head;
    wanted.forEach((state, index) => x.set(state, index * width));
    const logits = this.#arrays.logits(wanted.length * outputs);
    this.#addon.linear(this.#head.bytes, x, logits, wanted.length, 0);
    const findBest = (values: Float32Array): Pick<Logits, 'best' | 'probability'> => ({
      best: this.#addon.best(values, this.#probability),
      probability: this.#probability[0],
    });
    return wanted.map((_, index) => denseLogits(logits.subarray(index * outputs, (index + 1) * outputs), findBest));
  }
}

function adaptedRuns(rows: readonly PassRow[]): [from: number, to: number][] {
  const runs: [number, number][] = [];
  rows.forEach(({ isAdapted }, row) => {
    if (isAdapted && runs.at(-1)?.[1] === row) runs[runs.length - 1][1]++;
    else if (isAdapted) runs.push([row, row + 1]);
  });
  return runs;
}
