// Memory that is never written costs nothing, so the caches grow in large steps.
const CAPACITY_STEP = 4096;

/** An array with `size` floats for each slot. A graph reads it where it lies, and a pass writes only its own rows. */
export class SlotCache {
  readonly size: number;
  #data: Float32Array;

  constructor(size: number) {
    this.size = size;
    this.#data = new Float32Array(CAPACITY_STEP * size);
  }

  /** Returns a view. A later read of higher slots may invalidate it. */
  read(from: number, to = from + 1): Float32Array {
    const old = this.#data;
    if (old.length < to * this.size) {
      this.#data = new Float32Array((to + CAPACITY_STEP) * this.size);
      this.#data.set(old);
    }
    return this.#data.subarray(from * this.size, to * this.size);
  }

  move(from: number, to: number): void {
    this.read(to).set(this.read(from));
  }
}

/** Each row of `fresh` holds one slot of every cache, in their order. */
export function writeSlots(caches: readonly SlotCache[], fresh: Float32Array, slots: readonly number[]): void {
  let offset = 0;
  for (const slot of slots)
    for (const cache of caches) cache.read(slot).set(fresh.subarray(offset, (offset += cache.size)));
}
