// What the engine and a decoder say to each other, whichever kernels run it.

/** The slots `from` up to, and without, `to`. */
export type SlotRange = readonly [from: number, to: number];

export interface PassRow {
  embedding: Float32Array;
  position: number;
  /** Its position for each of the decoder's `ropeSections`. By default `position` for all. */
  axes?: readonly number[];
  /** Where its keys, values and hiddenStates go. */
  slot: number;
  /** With its own slot, and any of the other rows in this pass. */
  attentionMask: readonly SlotRange[];
  /** The decoder's adapter acts on it. */
  isAdapted: boolean;
  wantsLogits: boolean;
  /** Tokens that a penalty may lower, in this row or another of the pass. */
  penalised?: Iterable<number>;
}

/** One row's logits. They hold until the next pass. */
export interface Logits {
  readonly best: number;
  /** The softmax of `best`. */
  readonly probability: number;
  of(token: number): number;
  /** The tokens that `of` is right for. All that are `penalised` are among them, and so is the best of the rest. */
  known(): Iterable<number>;
}

/** A decoder with its cache. */
export interface Decoder {
  /** Attention takes time for each whole sheet of which a row sees a slot. */
  readonly kvBlockSlots: number;
  /** Gives the logits of each row that wants them. */
  run(rows: readonly PassRow[]): Promise<Logits[]>;
  moveSlot(from: number, to: number): void;
  /** The hidden states that a drafter reads, side by side. It is a view, which the next pass may outdate. */
  hiddenStates(slot: number): Float32Array;
}

// A token this far under the best one would add about 1e-7 to the sum, and a vocabulary has many.
const NEGLIGIBLE = 16;

/** `findBest` is run at the first need, since most drafted rows are never reached. */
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

/** An array that is kept from pass to pass. Its content is lost when it grows. */
export function reusedFloats(
  allocate = (length: number): Float32Array => new Float32Array(length),
): (length: number) => Float32Array {
  let data = allocate(0);
  return (length: number): Float32Array => {
    if (data.length < length) data = allocate(Math.ceil(1.5 * length));
    return data.subarray(0, length);
  };
}
