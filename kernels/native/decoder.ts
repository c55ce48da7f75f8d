import { setImmediate } from 'node:timers/promises';
import type { DecoderSpec } from '../decoderGraph';
import { readLinear, type Linear } from '../linear';
import { denseLogits, reusedFloats, type Decoder, type Logits, type PassRow } from '../pass';
import type { Weights } from '../safetensors';
import { SlotCache } from '../slotCaches';
import { alignedFloats, HEAD_WIDTH, SHEET_SLOTS, type Addon } from './addon';
import type { PackedLayer, PackedLayers, Stage } from './packedLayers';
import { writeTurns } from './rows';
import { SheetCache } from './sheetCache';

/** The least that the kernels take. The adapter's rank is padded to it. */
const ADAPTER_RANK = 64;

export function afterNorm(layer: Linear, weights: Weights, norm: string, epsilon: number): Stage {
  return { ...layer, entry: 'rmsNorm', epsilon, gain: weights.floats(`${norm}.weight`) };
}

/** The layer of this name, as `qkv`, `out`, `up` and `down`. */
export function* llamaStages(
  weights: Weights,
  name: string,
  index: number,
  epsilon: number,
): Generator<[string, Stage]> {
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
  yield [`${index}.down`, { ...read('mlp.down'), entry: 'gated' }];
}

export function* decoderStages(weights: Weights, spec: DecoderSpec, adapter?: Weights): Generator<[string, Stage]> {
  const normed = (layer: Linear, norm: string): Stage => afterNorm(layer, weights, norm, spec.epsilon);
  for (let index = 0; index < spec.layers; index++) {
    const name = `${spec.prefix}.layers.${index}`;
    yield* llamaStages(weights, name, index, spec.epsilon);
    if (!adapter) continue;
    const [down, up] = ['down', 'up'].map((part) => readLinear(adapter, [`layers.${index}.${part}`]));
    yield [`${index}.adapterDown`, normed(padded(down, ADAPTER_RANK, down.inputs), `${name}.post_attention_layernorm`)];
    yield [`${index}.adapterUp`, padded(up, up.outputs, ADAPTER_RANK)];
  }
  yield ['head', normed(readLinear(weights, [spec.head]), `${spec.prefix}.norm`)];
}

function padded(layer: Linear, outputs: number, inputs: number): Linear {
  const weight = new Float32Array(outputs * inputs);
  for (let output = 0; output < layer.outputs; output++)
    weight.set(layer.weight.subarray(output * layer.inputs, (output + 1) * layer.inputs), output * inputs);
  return { weight, outputs, inputs };
}

type Block = Record<'qkv' | 'out' | 'up' | 'down', PackedLayer> &
  Partial<Record<'adapterDown' | 'adapterUp', PackedLayer>>;

/** `decoderGraph` on the native kernels. A row's result is the same to the bit, whatever else is in the pass or the cache. */
export class NativeDecoder implements Decoder {
  readonly slotsASheet = SHEET_SLOTS;
  readonly #addon: Addon;
  readonly #spec: DecoderSpec;
  readonly #blocks: Block[];
  readonly #head: PackedLayer;
  readonly #cache: SheetCache;
  readonly #taps: SlotCache;
  readonly #arrays: Record<'x' | 'wide' | 'narrow' | 'turns' | 'logits', (length: number) => Float32Array>;
  readonly #odds = new Float32Array(1);

  constructor(addon: Addon, layers: PackedLayers, spec: DecoderSpec) {
    if (spec.headWidth !== HEAD_WIDTH) throw new Error(`the native kernels take only heads of ${HEAD_WIDTH}`);
    this.#addon = addon;
    this.#spec = spec;
    const parts = ['qkv', 'out', 'up', 'down', 'adapterDown', 'adapterUp'];
    this.#blocks = Array.from(
      { length: spec.layers },
      (_, index) => Object.fromEntries(parts.map((part) => [part, layers.get(`${index}.${part}`)])) as Block,
    );
    this.#head = layers.get('head')!;
    this.#cache = new SheetCache(addon, spec);
    this.#taps = new SlotCache(spec.taps.length * spec.width);
    const [x, wide, narrow, turns, logits] = parts.map(() => reusedFloats((length) => alignedFloats(addon, length)));
    this.#arrays = { x, wide, narrow, turns, logits };
  }

  async run(rows: readonly PassRow[]): Promise<Logits[]> {
    // The kernels block, so messages such as a cancel get their turn here.
    await setImmediate();
    const [addon, { width, heads, kvHeads, taps }, count] = [this.#addon, this.#spec, rows.length];
    const x = this.#arrays.x(count * width);
    const wide = this.#arrays.wide(count * Math.max(this.#blocks[0].qkv.outputs, this.#blocks[0].up.outputs));
    const narrow = this.#arrays.narrow(count * Math.max(heads * HEAD_WIDTH, ADAPTER_RANK));
    const states = rows.map((_, row) => x.subarray(row * width, (row + 1) * width));
    rows.forEach(({ embedding }, row) => states[row].set(embedding));
    const { slots, sights } = this.#cache.layOut(rows);
    const turns = writeTurns(
      this.#arrays.turns(count * HEAD_WIDTH),
      rows.map(({ position }) => position),
      this.#spec.ropeTheta,
    );
    const adapted = adaptedRuns(rows).map(([from, to]) => ({ own: x.subarray(from * width), count: to - from }));

    for (const [index, { qkv, out, up, down, adapterDown, adapterUp }] of this.#blocks.entries()) {
      addon.linear(qkv.bytes, x, wide, count, 0);
      addon.attend(wide, narrow, heads, kvHeads, this.#cache.layers[index], slots, sights, turns);
      addon.linear(out.bytes, narrow, x, count, 1);
      addon.linear(up.bytes, x, wide, count, 0);
      if (adapterDown && adapterUp) {
        for (const run of adapted) {
          addon.linear(adapterDown.bytes, run.own, narrow, run.count, 0);
          addon.linear(adapterUp.bytes, narrow, run.own, run.count, 1);
        }
      }
      addon.linear(down.bytes, wide, x, count, 1);
      const tap = taps.indexOf(index);
      if (tap >= 0) rows.forEach(({ slot }, row) => this.#taps.read(slot).set(states[row], tap * width));
    }
    return this.#logitsOf(
      states.filter((_, row) => rows[row].wantsLogits),
      x,
    );
  }

  moveSlot(from: number, to: number): void {
    this.#cache.move(from, to);
    this.#taps.move(from, to);
  }

  taps(slot: number): Float32Array {
    return this.#taps.read(slot);
  }

  /** `wanted` are views of `x`, and are closed up in it. */
  #logitsOf(wanted: readonly Float32Array[], x: Float32Array): Logits[] {
    const { width, vocabulary } = this.#spec;
    wanted.forEach((state, index) => x.set(state, index * width));
    const logits = this.#arrays.logits(wanted.length * vocabulary);
    this.#addon.linear(this.#head.bytes, x, logits, wanted.length, 0);
    const findBest = (values: Float32Array): Pick<Logits, 'best' | 'odds'> => ({
      best: this.#addon.best(values, this.#odds),
      odds: this.#odds[0],
    });
    return wanted.map((_, index) =>
      denseLogits(logits.subarray(index * vocabulary, (index + 1) * vocabulary), findBest),
    );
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
