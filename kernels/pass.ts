// The interface between the decoding engine and a decoder, whichever kernels run it.

/** A range of cache slots, which includes `from` and excludes `to`. */
export type SlotRange = readonly [from: number, to: number];

export interface PassRow {
  embedding: Float32Array;
  position: number;
  /** The row's position for each of the decoder's `ropeSections`. By default, all use `position`. */
  axes?: readonly number[];
  /** The cache slot that receives the row's keys, values and hidden states. */
  slot: number;
  /** The slots that the row attends to. They include its own, and may include those of other rows in this pass. */
  attentionMask: readonly SlotRange[];
  /** The decoder's adapter acts on this row. */
  isAdapted: boolean;
  wantsLogits: boolean;
  /** No drafter will read the row's hidden states, so the decoder need not keep them. */
  dropsHiddenStates?: boolean;
  /** Tokens that a penalty may lower, in this row or another of the pass. */
  penalised?: Iterable<number>;
}

/** One row's logits, which are valid until the next pass. */
export interface Logits {
  readonly best: number;
  /** The probability of `best`. */
  readonly probability: number;
  of(token: number): number;
  /** Lists the tokens for which `of` is exact. They include all `penalised` tokens, and the best of the others. */
  known(): Iterable<number>;
}

/** A decoder with its cache. */
export interface Decoder {
  /** Attention costs time for each whole KV block of this many slots in which a row attends to any. */
  readonly kvBlockSlots: number;
  /** Gives the logits of each row that wants them. */
  run(rows: readonly PassRow[]): Promise<Logits[]>;
  moveSlot(from: number, to: number): void;
  /** Returns the hidden states that a drafter reads, side by side. The next pass may invalidate this view. */
  hiddenStates(slot: number): Float32Array;
}

// A logit this far under the best would add about 1e-7 to softmax's sum, so its exponential is skipped.
const NEGLIGIBLE = 16;

/** `findBest` runs only when it is first needed, since most drafted rows are never reached. */
export function denseLogits(values: Float32Array, findBest = bestOf): Logits {
  let found: Pick<Logits, 'best' | 'probability'> | undefined;
  return {
    get best() {
      return (found ??= findBest(values)).best;
    },
    get probability() {
      return (found ??= findBest(values)).probability;
    },
    of: (token) => values[token],
    known: () => values.keys(),
  };
}

function bestOf(values: Float32Array): Pick<Logits, 'best' | 'probability'> {
  let best = 0;
  for (let index = 1; index < values.length; index++) if (values[index] > values[best]) best = index;
  const top = values[best];
  let total = 0;
  for (let index = 0; index < values.length; index++)
    if (values[index] > top - NEGLIGIBLE) total += Math.exp(values[index] - top);
  return { best, probability: 1 / total };
}

export function probabilityOf(logits: Logits, token: number): number {
  return logits.probability * Math.exp(logits.of(token) - logits.of(logits.best));
}

/** Returns a getter for an array that is reused from pass to pass. Its content is lost when it grows. */
export function reusedFloats(
  allocate = (length: number): Float32Array => new Float32Array(length),
): (length: number) => Float32Array {
  let data = allocate(0);
  return (length: number): Float32Array => {
    if (data.length < length) data = allocate(Math.ceil(1.5 * length));
    return data.subarray(0, length);
  };
}
