// Memory that is never written costs nothing, so the caches grow in large steps.
const CAPACITY_STEP = 4096;

/** Arrays with one entry for each slot. A graph reads them where they lie, and a pass writes only its own rows. */
export class SlotCaches {
  readonly #caches = new Map<string, { size: number; data: Float32Array }>();
  #rowSize = 0;

  /** `size` is the floats in one slot. */
  constructor(caches: readonly { name: string; size: number }[]) {
    for (const { name, size } of caches) {
      this.#caches.set(name, { size, data: new Float32Array(CAPACITY_STEP * size) });
      this.#rowSize += size;
    }
  }

  /** A view, which the next write may outdate. */
  read(name: string, from: number, to: number): Float32Array {
    const { size, data } = this.#caches.get(name)!;
    return data.subarray(from * size, to * size);
  }

  /** Each row of `fresh` holds one slot of every cache, in their order. */
  write(fresh: Float32Array, firstSlot: number, rows: number): void {
    let offset = 0;
    for (const cache of this.#caches.values()) {
      const { size, data: old } = cache;
      if (old.length < (firstSlot + rows) * size) {
        cache.data = new Float32Array((firstSlot + rows + CAPACITY_STEP) * size);
        cache.data.set(old);
      }
      for (let row = 0; row < rows; row++) {
        const start = row * this.#rowSize + offset;
        cache.data.set(fresh.subarray(start, start + size), (firstSlot + row) * size);
      }
      offset += size;
    }
  }

  move(from: number, to: number, count: number): void {
    for (const { size, data } of this.#caches.values()) data.copyWithin(to * size, from * size, (from + count) * size);
  }
}
