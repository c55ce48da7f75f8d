import { cacheNames, type DecoderSpec } from './decoderGraph';
import type { Runtime, Session, Tensor } from './runtime';

/** New rows, which take the cache slots from `firstSlot` on. */
export interface Pass {
  firstSlot: number;
  /** [rows, width] */
  embeddings: Float32Array;
  positions: readonly number[];
  /** [rows, firstSlot + rows]: 0 where a row sees a slot, and HIDDEN elsewhere. */
  mask: Float32Array;
  /** The rows whose logits are returned. */
  wanted: readonly number[];
}

export const HIDDEN = -1e30;

// Memory that is never written costs nothing, so the cache grows in large steps.
const CAPACITY_STEP = 4096;

/** Runs a decoder graph, and owns its KV cache. The graph reads the cache where it lies, and a pass writes only its own rows. */
export class DecoderSession {
  readonly #runtime: Runtime;
  readonly #session: Session;
  readonly #spec: DecoderSpec;
  /** Floats in one slot of one cache. */
  readonly #slotSize: number;
  readonly #caches: { name: string; data: Float32Array }[];

  constructor(runtime: Runtime, session: Session, spec: DecoderSpec) {
    this.#runtime = runtime;
    this.#session = session;
    this.#spec = spec;
    this.#slotSize = spec.kvHeads * spec.headWidth;
    this.#caches = cacheNames(spec).map((name) => ({ name, data: new Float32Array(CAPACITY_STEP * this.#slotSize) }));
  }

  /** Returns the logits of each wanted row. */
  async run({ firstSlot, embeddings, positions, mask, wanted }: Pass): Promise<Float32Array[]> {
    const { Tensor } = this.#runtime;
    const { width, vocabulary, kvHeads, headWidth } = this.#spec;
    const rows = positions.length;
    // ONNX Runtime crashes on some empty tensors, so a pass has at least one slot, hidden if need be, and one row of logits.
    const slots = Math.max(1, firstSlot);
    const headRows = wanted.length > 0 ? wanted : [0];
    const feeds: Record<string, Tensor> = {
      rows: new Tensor(embeddings, [1, rows, width]),
      positions: new Tensor(BigInt64Array.from(positions, BigInt), [1, rows]),
      mask: new Tensor(firstSlot > 0 ? mask : withHiddenSlot(mask, rows), [rows, slots + rows]),
      wanted: new Tensor(BigInt64Array.from(headRows, BigInt), [headRows.length]),
    };
    for (const { name, data } of this.#caches) {
      feeds[name] = new Tensor(data.subarray(0, slots * this.#slotSize), [slots, kvHeads, headWidth]);
    }
    const outputs = await this.#session.run(feeds);
    this.#write(outputs.fresh.data as Float32Array, firstSlot, rows);
    const logits = outputs.logits.data as Float32Array;
    return wanted.map((_, index) => logits.subarray(index * vocabulary, (index + 1) * vocabulary));
  }

  moveSlots(from: number, to: number, count: number): void {
    const size = this.#slotSize;
    for (const { data } of this.#caches) data.copyWithin(to * size, from * size, (from + count) * size);
  }

  #write(fresh: Float32Array, firstSlot: number, rows: number): void {
    const size = this.#slotSize;
    this.#caches.forEach((cache, index) => {
      if (cache.data.length < (firstSlot + rows) * size) {
        const old = cache.data;
        cache.data = new Float32Array((firstSlot + rows + CAPACITY_STEP) * size);
        cache.data.set(old);
      }
      for (let row = 0; row < rows; row++) {
        const start = (row * this.#caches.length + index) * size;
        cache.data.set(fresh.subarray(start, start + size), (firstSlot + row) * size);
      }
    });
  }
}

function withHiddenSlot(mask: Float32Array, rows: number): Float32Array {
  const wider = new Float32Array(rows * (1 + rows)).fill(HIDDEN);
  for (let row = 0; row < rows; row++) wider.set(mask.subarray(row * rows, (row + 1) * rows), row * (1 + rows) + 1);
  return wider;
}
