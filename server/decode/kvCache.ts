import { concatenate } from '../../kernels/linear';
import type { SlotHiddenStates } from '../../kernels/onnx/dflashSession';
import type { Decoder, Logits } from '../../kernels/pass';
import { NO_SLOT, Slots } from './slots';

/** The model, as the engine sees it. */
export interface Target {
  readonly width: number;
  readonly maxPositions: number;
  readonly decoder: Decoder;
  embed(token: number): Float32Array;
}

/** The rows that one branch attends to: the slots of its page's `prefix`, which all branches share, and its own. */
export interface History {
  readonly prefix: readonly number[];
  readonly slots: number[];
  /** The target's adapter acts on the branch's own rows. */
  readonly isAdapted?: boolean;
}

export function nextPosition({ prefix, slots }: History): number {
  return prefix.length + slots.length;
}

/** Returns the slots of a history's last `count` positions, in order. */
export function lastSlots({ prefix, slots }: History, count: number): number[] {
  const first = Math.max(0, prefix.length + slots.length - count);
  return prefix.slice(first).concat(slots.slice(Math.max(0, first - prefix.length)));
}

export interface Row {
  embedding: Float32Array;
  history: History;
  /** The index of the row before this one in the same pass, or -1 where it follows `history` directly. */
  parent: number;
  /** The row also attends to the later rows of its sequence in this pass, up to this index. By default it is causal. */
  attendsUpTo?: number;
  /** The row's position for each of the decoder's RoPE sections, where they differ. */
  axes?: readonly number[];
  wantsLogits: boolean;
  dropsHiddenStates?: boolean;
  penalised?: Iterable<number>;
}

/** Tracks which slots of the decoder's one cache are in use, and which rows attend to them. */
export class KvCache {
  readonly #decoder: Decoder;
  readonly #slots: Slots;
  /** Maps the slot of each kept row to its position, until the drafter has been given its hidden states. */
  readonly #unsent = new Map<number, number>();
  /** The slots of the last pass's rows, until they are kept or dropped. */
  #fresh: number[] = [];

  constructor(decoder: Decoder) {
    this.#decoder = decoder;
    this.#slots = new Slots(decoder.kvBlockSlots);
  }

  /** Returns the hidden states of the wanted slots that no earlier call has returned, for one drafter to cache. */
  takeHiddenStates(wanted: readonly number[]): SlotHiddenStates {
    const slots = [...new Set(wanted)].filter((slot) => this.#unsent.has(slot));
    const positions = slots.map((slot) => this.#unsent.get(slot)!);
    for (const slot of slots) this.#unsent.delete(slot);
    return { slots, positions, hiddenStates: concatenate(slots.map((slot) => this.#decoder.hiddenStates(slot))) };
  }

  /** Returns a kept row's hidden states. The next pass may invalidate this view. */
  hiddenStates(slot: number): Float32Array {
    return this.#decoder.hiddenStates(slot);
  }

  /** Runs a pass, and returns the logits by row index. `keep` must be called next, even if this fails. */
  async run(rows: readonly Row[]): Promise<Map<number, Logits>> {
    const positions: number[] = [];
    for (const [row, { history, parent }] of rows.entries()) {
      this.#fresh[row] = this.#slots.take(parent >= 0 ? this.#fresh[parent] : lastSlot(history));
      positions[row] = parent >= 0 ? positions[parent] + 1 : nextPosition(history);
    }
    const pass = rows.map(
      ({ embedding, history, axes, attendsUpTo, wantsLogits, dropsHiddenStates, penalised }, row) => ({
        embedding,
        position: positions[row],
        axes,
        slot: this.#fresh[row],
        attentionMask: this.#slots.spans(this.#fresh[attendsUpTo ?? row]),
        isAdapted: history.isAdapted ?? false,
        wantsLogits,
        dropsHiddenStates,
        penalised,
      }),
    );
    const logits = await this.#decoder.run(pass);
    return new Map([...rows.keys()].filter((row) => rows[row].wantsLogits).map((row, at) => [row, logits[at]]));
  }

  /** Adds these rows of the last pass, in rising order, to their histories, and frees the slots of the others. */
  keep(rows: readonly Row[], kept: readonly number[]): void {
    const fresh = this.#fresh;
    const isKept = new Set(kept);
    this.#fresh = [];
    this.release(fresh.filter((_, row) => !isKept.has(row)));
    for (const row of kept) {
      const { history } = rows[row];
      const slot = this.#slots.compact(fresh[row], lastSlot(history));
      if (slot !== fresh[row]) this.#decoder.moveSlot(fresh[row], slot);
      this.#unsent.set(slot, nextPosition(history));
      history.slots.push(slot);
    }
  }

  /** Frees the slots, and empties the list. */
  release(slots: number[]): void {
    for (const slot of slots.splice(0)) this.#slots.release(slot);
  }
}

function lastSlot({ prefix, slots }: History): number {
  return slots.at(-1) ?? prefix.at(-1) ?? NO_SLOT;
}
