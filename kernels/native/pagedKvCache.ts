import type { PassRow } from '../pass';
import { alignedBytes, KV_BLOCK_SLOTS, type Addon } from './addon';

/** The cache grows by this many KV blocks at a time. */
const GROWTH_BLOCKS = 192;

/** A decoder's keys and values, in the native kernels' layout. */
export class PagedKvCache {
  /** These arrays are replaced when the cache grows. */
  layers: Uint8Array[];
  readonly #addon: Addon;
  readonly #kvHeads: number;
  readonly #headWidth: number;
  #blocks = 0;

  constructor(addon: Addon, { layers, kvHeads, headWidth }: Record<'layers' | 'kvHeads' | 'headWidth', number>) {
    this.#addon = addon;
    this.#kvHeads = kvHeads;
    this.#headWidth = headWidth;
    this.layers = Array.from({ length: layers }, () => new Uint8Array(0));
  }

  /** Makes room for the rows, and returns their slots and their attention masks as `attend` takes them. */
  layOut(rows: readonly Pick<PassRow, 'slot' | 'attentionMask'>[]): { slots: Int32Array; masks: Uint16Array } {
    let blocks = 0;
    for (const { attentionMask } of rows)
      for (const [, to] of attentionMask) blocks = Math.max(blocks, Math.ceil(to / KV_BLOCK_SLOTS));
    if (blocks > this.#blocks) this.#grow(blocks);
    const masks = new Uint16Array(rows.length * blocks);
    rows.forEach(({ attentionMask }, row) => {
      for (const [from, to] of attentionMask) {
        for (let first = from - (from % KV_BLOCK_SLOTS); first < to; first += KV_BLOCK_SLOTS) {
          const lanes = (1 << Math.min(KV_BLOCK_SLOTS, to - first)) - (1 << Math.max(0, from - first));
          masks[row * blocks + first / KV_BLOCK_SLOTS] |= lanes;
        }
      }
    });
    return { slots: Int32Array.from(rows, ({ slot }) => slot), masks };
  }

  move(from: number, to: number): void {
    for (const layer of this.layers) this.#addon.moveSlot(layer, this.#kvHeads, from, to, this.#headWidth);
  }

  #grow(blocks: number): void {
    this.#blocks = GROWTH_BLOCKS * Math.ceil(blocks / GROWTH_BLOCKS);
    const size = this.#blocks * this.#kvHeads * this.#addon.kvBlockBytes(this.#headWidth);
    const all = alignedBytes(this.#addon, size * this.layers.length);
    this.layers = this.layers.map((old, index) => {
      all.set(old, index * size);
      return all.subarray(index * size, (index + 1) * size);
    });
  }
}
