import { HIDDEN, type Pass } from '../../kernels/decoderSession';

/** The decoder, as the engine sees it. */
export interface Target {
  readonly width: number;
  readonly maxPositions: number;
  embed(token: number): Float32Array;
  run(pass: Pass): Promise<Float32Array[]>;
  moveSlots(from: number, to: number, count: number): void;
}

/** The rows that one branch sees: the first `prefixLength` slots, which all share, and its own. */
export interface History {
  readonly prefixLength: number;
  readonly slots: number[];
}

export interface Row {
  embedding: Float32Array;
  history: History;
  /** The index of the row before this one in the same pass, or -1 where it follows `history` directly. */
  parent: number;
  wantsLogits: boolean;
}

/** Keeps the books of the target's one cache: which slots are in use, and who sees them. */
export class KvCache {
  readonly #target: Target;
  #length = 0;

  constructor(target: Target) {
    this.#target = target;
  }

  get length(): number {
    return this.#length;
  }

  truncate(length: number): void {
    this.#length = length;
  }

  /** Runs rows in the slots past the end. They are overwritten by the next pass, unless they are kept. */
  async run(rows: readonly Row[]): Promise<Map<number, Float32Array>> {
    const firstSlot = this.#length;
    const slotCount = firstSlot + rows.length;
    const embeddings = new Float32Array(rows.length * this.#target.width);
    const mask = new Float32Array(rows.length * slotCount);
    const positions: number[] = [];
    const wanted: number[] = [];
    rows.forEach(({ embedding, history, parent, wantsLogits }, index) => {
      embeddings.set(embedding, index * this.#target.width);
      const sees = mask.subarray(index * slotCount, (index + 1) * slotCount);
      if (parent >= 0) {
        sees.set(mask.subarray(parent * slotCount, (parent + 1) * slotCount));
      } else {
        sees.fill(HIDDEN, history.prefixLength);
        for (const slot of history.slots) sees[slot] = 0;
      }
      sees[firstSlot + index] = 0;
      positions.push(parent >= 0 ? positions[parent] + 1 : history.prefixLength + history.slots.length);
      if (wantsLogits) wanted.push(index);
    });
    const logits = await this.#target.run({ firstSlot, embeddings, positions, mask, wanted });
    return new Map(wanted.map((row, index) => [row, logits[index]]));
  }

  /** Adds these rows of the last pass, in rising order, to their histories, and closes the gaps that the others leave. */
  keep(rows: readonly Row[], kept: readonly number[]): void {
    const firstSlot = this.#length;
    for (let start = 0, end = 1; start < kept.length; start = end++) {
      while (kept[end] === kept[end - 1] + 1) end++;
      if (kept[start] !== start) this.#target.moveSlots(firstSlot + kept[start], firstSlot + start, end - start);
    }
    for (const index of kept) rows[index].history.slots.push(this.#length++);
  }
}
