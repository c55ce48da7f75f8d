import type { SlotRange } from '../../kernels/pass';

export const NO_SLOT = -1;

/** Allocates slots so that each sequence fills KV blocks of its own, and attention wastes no time on its siblings. */
export class Slots {
  readonly #blockSlots: number;
  readonly #isTaken: boolean[] = [];
  /** The number of taken slots in each KV block. */
  readonly #fill: number[] = [];
  /** For each slot, `from` starts the unbroken run of its sequence, and `before` is the sequence's slot before that. */
  readonly #runs: { from: number; before: number }[] = [];
  #firstEmpty = 0;

  constructor(kvBlockSlots: number) {
    this.#blockSlots = kvBlockSlots;
  }

  /** Allocates a slot for the row that follows the one in `previous`. */
  take(previous: number): number {
    return this.#mark(this.#canFollow(previous) ? previous + 1 : this.#firstEmpty * this.#blockSlots, previous);
  }

  /** Returns the slot where an accepted row should stay, which is right after `previous` if rejected drafts freed that. */
  compact(slot: number, previous: number): number {
    this.release(slot);
    return this.#mark(this.#canFollow(previous) ? previous + 1 : slot, previous);
  }

  release(slot: number): void {
    const block = Math.floor(slot / this.#blockSlots);
    this.#isTaken[slot] = false;
    if (--this.#fill[block] === 0) this.#firstEmpty = Math.min(this.#firstEmpty, block);
  }

  /** Returns the slots of the sequence that ends in `last`. */
  spans(last: number): SlotRange[] {
    const spans: SlotRange[] = [];
    for (let slot = last; slot !== NO_SLOT; slot = this.#runs[slot].before)
      spans.push([this.#runs[slot].from, slot + 1]);
    return spans;
  }

  #canFollow(previous: number): boolean {
    const next = previous + 1;
    if (previous === NO_SLOT || this.#isTaken[next]) return false;
    // With blocks of one slot, attention runs over the whole cache, so the lowest free slot is preferred.
    if (this.#blockSlots === 1) return next <= this.#firstEmpty;
    return (
      next % this.#blockSlots > 0 ||
      (next < this.#fill.length * this.#blockSlots && this.#fill[next / this.#blockSlots] === 0)
    );
  }

  #mark(slot: number, previous: number): number {
    const block = Math.floor(slot / this.#blockSlots);
    this.#isTaken[slot] = true;
    this.#fill[block] = (this.#fill[block] ?? 0) + 1;
    while (this.#fill[this.#firstEmpty] > 0) this.#firstEmpty++;
    this.#runs[slot] =
      previous !== NO_SLOT && slot === previous + 1 ? this.#runs[previous] : { from: slot, before: previous };
    return slot;
  }
}
