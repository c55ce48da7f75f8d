import { cacheNames, type DecoderSpec } from './decoderGraph';
import type { Runtime, Session, Tensor } from './runtime';
import { SlotCaches } from './slotCaches';

/** New rows, which take the cache slots from `firstSlot` on. */
export interface Pass {
  firstSlot: number;
  /** [rows, width] */
  embeddings: Float32Array;
  positions: readonly number[];
  /** [rows, firstSlot + rows]: 0 where a row sees a slot, and HIDDEN elsewhere. */
  mask: Float32Array;
  /** For each row, whether the adapter acts on it. */
  adapted: readonly boolean[];
  /** The rows whose logits are returned. */
  wanted: readonly number[];
}

export const HIDDEN = -1e30;

/** The cache of each slot's taps, side by side. */
export const TAPS = 'taps';

/** Runs a decoder graph, and owns its caches. */
export class DecoderSession {
  readonly caches: SlotCaches;
  readonly #runtime: Runtime;
  readonly #session: Session;
  readonly #spec: DecoderSpec;

  constructor(runtime: Runtime, session: Session, spec: DecoderSpec) {
    this.#runtime = runtime;
    this.#session = session;
    this.#spec = spec;
    this.caches = new SlotCaches([
      ...cacheNames(spec).map((name) => ({ name, size: spec.kvHeads * spec.headWidth })),
      { name: TAPS, size: spec.taps.length * spec.width },
    ]);
  }

  /** Returns the logits of each wanted row. */
  async run({ firstSlot, embeddings, positions, mask, adapted, wanted }: Pass): Promise<Float32Array[]> {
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
      adapted: new Tensor(Float32Array.from(adapted, Number), [1, rows, 1]),
      wanted: new Tensor(BigInt64Array.from(headRows, BigInt), [headRows.length]),
    };
    for (const name of cacheNames(this.#spec))
      feeds[name] = new Tensor(this.caches.read(name, 0, slots), [slots, kvHeads, headWidth]);
    const outputs = await this.#session.run(feeds);
    this.caches.write(outputs.fresh.data as Float32Array, firstSlot, rows);
    const logits = outputs.logits.data as Float32Array;
    return wanted.map((_, index) => logits.subarray(index * vocabulary, (index + 1) * vocabulary));
  }
}

function withHiddenSlot(mask: Float32Array, rows: number): Float32Array {
  const wider = new Float32Array(rows * (1 + rows)).fill(HIDDEN);
  for (let row = 0; row < rows; row++) wider.set(mask.subarray(row * rows, (row + 1) * rows), row * (1 + rows) + 1);
  return wider;
}
