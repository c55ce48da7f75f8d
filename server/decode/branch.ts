import type { Drafter } from './drafter';
import type { History } from './kvCache';
import { argmax, probability } from './logits';
import { LoopGuard } from './loopGuard';

export type Ending = 'complete' | 'repetition' | 'truncated';

/** Why a branch ends, and how many of its last tokens to throw away. */
export interface Stop {
  ending: Ending;
  drop: number;
}

/** Gives the token that comes next, where the model has chosen `choice`. It is asked once for each token, in order. */
export type Steer = (tokens: readonly number[], choice: number, logits: Float32Array) => number;

export interface BranchRequest {
  /** At least one token, forced. */
  opening: readonly number[];
  /** The family's grammar, asked after each new token. */
  stop: (tokens: readonly number[]) => Stop | undefined;
  drafters: readonly Drafter[];
  /** With the opening. The model's last position is a limit too. */
  maxTokens?: number;
  /** A steered branch has no guard against loops, since only its steering knows which repeats are really printed. */
  steer?: Steer;
  /** A drafted token is taken if its probability is at least this share of the best token's. By default 1, which is exact. */
  tolerance?: number;
}

/** One line of text being decoded on a shared prefix. */
export class Branch {
  readonly tokens: number[];
  /** The model's probability for each token, and 1 for those of the opening. */
  readonly confidences: number[];
  readonly history: History;
  readonly drafters: readonly Drafter[];
  ending: Ending | undefined;
  readonly #stop: BranchRequest['stop'];
  readonly #maxTokens: number;
  readonly #steer: Steer | undefined;
  readonly #margin: number;
  readonly #guard = new LoopGuard();

  constructor(request: BranchRequest, prefixLength: number, maxPositions: number) {
    this.tokens = [...request.opening];
    this.confidences = this.tokens.map(() => 1);
    this.#steer = request.steer;
    this.#margin = -Math.log(request.tolerance ?? 1);
    this.history = { prefixLength, slots: [] };
    this.drafters = request.drafters;
    this.#stop = request.stop;
    this.#maxTokens = Math.min(request.maxTokens ?? Infinity, maxPositions - prefixLength);
    if (this.room <= 0) this.ending = 'truncated';
  }

  /** The tokens that have no row in the cache yet. */
  get pending(): number[] {
    return this.tokens.slice(this.history.slots.length);
  }

  get room(): number {
    return this.#maxTokens - this.tokens.length;
  }

  /** Chooses and adds the next token. `drafted` are the tokens that have a row after this one. */
  advance(logits: Float32Array, drafted: readonly number[]): number {
    const best = argmax(logits);
    const near = drafted.filter((token) => logits[best] - logits[token] < this.#margin);
    const choice = near.reduce((a, b) => (logits[b] > logits[a] ? b : a), near.at(0) ?? best);
    const token = this.#steer?.(this.tokens, choice, logits) ?? choice;
    this.append(token, probability(logits, token, best));
    return token;
  }

  /** Every rule for stopping looks at one token at a time, so drafts can't move the end. */
  append(token: number, confidence = 1): void {
    this.tokens.push(token);
    this.confidences.push(confidence);
    const stop = this.#stop(this.tokens) ?? this.#limit();
    if (!stop) return;
    this.ending = stop.ending;
    this.confidences.length = this.tokens.length -= stop.drop;
  }

  #limit(): Stop | undefined {
    const drop = this.#steer ? 0 : this.#guard.repeats(this.tokens);
    if (drop > 0) return { ending: 'repetition', drop };
    return this.room <= 0 ? { ending: 'truncated', drop: 0 } : undefined;
  }
}
