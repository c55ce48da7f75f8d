import { HIDDEN, type Pass } from '../../kernels/decoderSession';
import type { SlotTaps } from '../../kernels/dflashSession';

/** The decoder, as the engine sees it. */
export interface Target {
  readonly width: number;
  readonly maxPositions: number;
  embed(token: number): Float32Array;
  run(pass: Pass): Promise<Float32Array[]>;
  moveSlots(from: number, to: number, count: number): void;
  /** The hidden states that a drafter reads, for these slots. */
  taps(from: number, to: number): Float32Array;
}

/** The rows that one branch sees: the first `prefixLength` slots, which all share, and its own. */
export interface History {
  readonly prefixLength: number;
  readonly slots: number[];
  /** The target's adapter acts on its own rows. */
  readonly isAdapted?: boolean;
}

export function nextPosition({ prefixLength, slots }: History): number {
  return prefixLength + slots.length;
}

/** The slots of its last `count` positions, in order. */
export function lastSlots({ prefixLength, slots }: History, count: number): number[] {
  const first = Math.max(0, prefixLength + slots.length - count);
  const shared = Array.from({ length: Math.max(0, prefixLength - first) }, (_, index) => first + index);
  return shared.concat(slots.slice(Math.max(0, first - prefixLength)));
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
  /** The position of the row in each slot. */
  readonly #positions: number[] = [];
  /** The run of slots whose taps the drafter has. */
  #taken = { from: 0, to: 0 };

  constructor(target: Target) {
    this.#target = target;
  }

  get length(): number {
    return this.#positions.length;
  }

  truncate(length: number): void {
    this.#positions.length = length;
    this.#taken.to = Math.min(this.#taken.to, length);
  }

  /** The slots from `wanted` on that earlier calls have not given. With them one drafter keeps a cache of its own, slot for slot. */
  takeTaps(wanted: number): SlotTaps {
    const { from, to } = this.#taken;
    const goesOn = from <= wanted && wanted <= to;
    const firstSlot = goesOn ? to : wanted;
    this.#taken = { from: goesOn ? from : wanted, to: this.length };
    return { firstSlot, positions: this.#positions.slice(firstSlot), taps: this.#target.taps(firstSlot, this.length) };
  }

  /** Runs rows in the slots past the end. They are overwritten by the next pass, unless they are kept. */
  async run(rows: readonly Row[]): Promise<Map<number, Float32Array>> {
    const firstSlot = this.length;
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
      positions.push(parent >= 0 ? positions[parent] + 1 : nextPosition(history));
      if (wantsLogits) wanted.push(index);
    });
    const adapted = rows.map(({ history }) => history.isAdapted ?? false);
    const logits = await this.#target.run({ firstSlot, embeddings, positions, mask, adapted, wanted });
    return new Map(wanted.map((row, index) => [row, logits[index]]));
  }

  /** Adds these rows of the last pass, in rising order, to their histories, and closes the gaps that the others leave. */
  keep(rows: readonly Row[], kept: readonly number[]): void {
    const firstSlot = this.length;
    for (let start = 0, end = 1; start < kept.length; start = end++) {
      while (kept[end] === kept[end - 1] + 1) end++;
      if (kept[start] !== start) this.#target.moveSlots(firstSlot + kept[start], firstSlot + start, end - start);
    }
    for (const { history } of kept.map((index) => rows[index])) {
      this.#positions.push(nextPosition(history));
      history.slots.push(this.length - 1);
    }
  }
}
