import type { Drafter } from './drafter';
import type { History } from './kvCache';
import { LoopGuard } from './loopGuard';

export type Ending = 'complete' | 'repetition' | 'truncated';

/** Why a branch ends, and how many of its last tokens to throw away. */
export interface Stop {
  ending: Ending;
  drop: number;
}

export interface BranchRequest {
  /** At least one token, forced. */
  opening: readonly number[];
  /** The family's grammar, asked after each new token. */
  stop: (tokens: readonly number[]) => Stop | undefined;
  drafters: readonly Drafter[];
  /** With the opening. The model's last position is a limit too. */
  maxTokens?: number;
}

/** One line of text being decoded on a shared prefix. */
export class Branch {
  readonly tokens: number[];
  readonly history: History;
  readonly drafters: readonly Drafter[];
  ending: Ending | undefined;
  readonly #stop: BranchRequest['stop'];
  readonly #maxTokens: number;
  readonly #guard = new LoopGuard();

  constructor(request: BranchRequest, prefixLength: number, maxPositions: number) {
    this.tokens = [...request.opening];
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

  /** Every rule for stopping looks at one token at a time, so drafts can't move the end. */
  append(token: number): void {
    this.tokens.push(token);
    const stop = this.#stop(this.tokens) ?? this.#limit();
    if (!stop) return;
    this.ending = stop.ending;
    this.tokens.length -= stop.drop;
  }

  #limit(): Stop | undefined {
    const drop = this.#guard.repeats(this.tokens);
    if (drop > 0) return { ending: 'repetition', drop };
    return this.room <= 0 ? { ending: 'truncated', drop: 0 } : undefined;
  }
}
