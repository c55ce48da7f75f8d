import type { Span } from '../../kernels/pass';

export const NO_SLOT = -1;

/** Hands out a cache's slots so that each line of text fills sheets of its own, and siblings don't attend over one another. */
export class Slots {
  readonly #perSheet: number;
  readonly #isTaken: boolean[] = [];
  /** For each sheet, how many of its slots are taken. */
  readonly #fill: number[] = [];
  /** For each slot, where the unbroken run of its line starts, and the line's slot before that. */
  readonly #runs: { from: number; before: number }[] = [];
  #firstEmpty = 0;

  constructor(slotsASheet: number) {
    this.#perSheet = slotsASheet;
  }

  /** A slot for the row that follows the one in `previous`. */
  take(previous: number): number {
    return this.#mark(this.#canFollow(previous) ? previous + 1 : this.#firstEmpty * this.#perSheet, previous);
  }

  /** Where a taken slot's row should stay, now that the row before it is in `previous` and its rivals are gone. */
  settle(slot: number, previous: number): number {
    this.release(slot);
    return this.#mark(this.#canFollow(previous) ? previous + 1 : slot, previous);
  }

  release(slot: number): void {
    const sheet = Math.floor(slot / this.#perSheet);
    this.#isTaken[slot] = false;
    if (--this.#fill[sheet] === 0) this.#firstEmpty = Math.min(this.#firstEmpty, sheet);
  }

  /** The slots of the line that ends in `last`. */
  spans(last: number): Span[] {
    const spans: Span[] = [];
    for (let slot = last; slot !== NO_SLOT; slot = this.#runs[slot].before)
      spans.push([this.#runs[slot].from, slot + 1]);
    return spans;
  }

  #canFollow(previous: number): boolean {
    const next = previous + 1;
    if (previous === NO_SLOT || this.#isTaken[next]) return false;
    // With sheets of one slot, a row attends over all of the cache, so that is kept short.
    if (this.#perSheet === 1) return next <= this.#firstEmpty;
    return (
      next % this.#perSheet > 0 ||
      (next < this.#fill.length * this.#perSheet && this.#fill[next / this.#perSheet] === 0)
    );
  }

  #mark(slot: number, previous: number): number {
    const sheet = Math.floor(slot / this.#perSheet);
    this.#isTaken[slot] = true;
    this.#fill[sheet] = (this.#fill[sheet] ?? 0) + 1;
    while (this.#fill[this.#firstEmpty] > 0) this.#firstEmpty++;
    this.#runs[slot] =
      previous !== NO_SLOT && slot === previous + 1 ? this.#runs[previous] : { from: slot, before: previous };
    return slot;
  }
}
