import { cacheNames, type DecoderSpec } from './decoderGraph';
import { concatenate, splitRows } from '../linear';
import { denseLogits, reusedFloats, type Decoder, type Logits, type PassRow } from '../pass';
import { ropeAngles } from '../rope';
import { int64Tensor, ropeFeeds, type Runtime, type Session, type Tensor } from './runtime';
import { SlotCache, writeSlots } from '../slotCaches';

/** An additive attention mask has this value where a row does not attend to a slot. */
export const MASKED = -1e30;

/** Runs a decoder graph on the CPU, and owns its caches. */
export class DecoderSession implements Decoder {
  readonly kvBlockSlots = 1;
  /** These are in the order of `cacheNames`, and the last holds the hidden states. */
  readonly caches: readonly SlotCache[];
  readonly #runtime: Runtime;
  readonly #session: Session;
  readonly #spec: DecoderSpec;
  readonly #mask = reusedFloats();

  constructor(runtime: Runtime, session: Session, spec: DecoderSpec) {
    this.#runtime = runtime;
    this.#session = session;
    this.#spec = spec;
    const sizes = [
      ...cacheNames(spec).map(() => spec.kvHeads * spec.headWidth),
      spec.hiddenStateLayers.length * spec.width,
    ];
    this.caches = sizes.map((size) => new SlotCache(size));
  }

  async run(rows: readonly PassRow[]): Promise<Logits[]> {
    const { Tensor } = this.#runtime;
    const { vocabulary, kvHeads, headWidth } = this.#spec;
    const fresh = new Map(rows.map(({ slot }, row) => [slot, row]));
    const ends = rows.flatMap(({ attentionMask }) => attentionMask.map(([, to]) => to));
    let slots = ends.reduce((most, end) => Math.max(most, end));
    // ONNX Runtime crashes on some empty tensors, so a pass has at least one slot, which is masked if need be.
    while (slots > 1 && fresh.has(slots - 1)) slots--;
    const seen = slots + rows.length;
    const mask = this.#mask(rows.length * seen).fill(MASKED);
    rows.forEach(({ attentionMask }, row) => {
      for (const [from, to] of attentionMask) {
        mask.fill(0, row * seen + Math.min(from, slots), row * seen + Math.min(to, slots));
        for (const [slot, freshRow] of fresh) if (from <= slot && slot < to) mask[row * seen + slots + freshRow] = 0;
      }
      for (const slot of fresh.keys()) if (slot < slots) mask[row * seen + slot] = MASKED;
    });

    const feeds = rowFeeds(this.#runtime, this.#spec, rows, mask);
    for (const [at, name] of cacheNames(this.#spec).entries())
      feeds[name] = new Tensor(this.caches[at].read(0, slots), [slots, kvHeads, headWidth]);
    const outputs = await this.#session.run(feeds);
    writeSlots(this.caches, outputs.fresh.data as Float32Array, [...fresh.keys()]);
    const wanted = rows.filter(({ wantsLogits }) => wantsLogits).length;
    const logits = splitRows(outputs.logits.data as Float32Array, vocabulary);
    return logits.slice(0, wanted).map((row) => denseLogits(row));
  }

  moveSlot(from: number, to: number): void {
    for (const cache of this.caches) cache.move(from, to);
  }

  hiddenStates(slot: number): Float32Array {
    return this.caches[this.caches.length - 1].read(slot);
  }
}

/** Returns a decoder graph's inputs other than its caches. They ask for at least one row of logits. */
export function rowFeeds(
  runtime: Runtime,
  spec: DecoderSpec,
  rows: readonly PassRow[],
  mask: Float32Array,
): Record<string, Tensor> {
  const { Tensor } = runtime;
  const count = rows.length;
  const wanted = rows.flatMap(({ wantsLogits }, row) => (wantsLogits ? row : []));
  const positions = rows.map(({ position }, row) => (spec.ropeSections ? row : position));
  const adapted = Float32Array.from(rows, ({ isAdapted }) => Number(isAdapted));
  return {
    ...(spec.ropeSections && ropeFeeds(runtime, ropeAngles(spec, rows), count)),
    rows: new Tensor(concatenate(rows.map(({ embedding }) => embedding)), [1, count, spec.width]),
    positions: int64Tensor(runtime, positions, [1, count]),
    mask: new Tensor(mask, [count, mask.length / count]),
    adapted: new Tensor(adapted, [1, count, 1]),
    wanted: int64Tensor(runtime, wanted.length > 0 ? wanted : [0]),
  };
}
