import { probabilityOf, type Logits } from '../../kernels/pass';
import type { Drafter } from './drafter';
import type { History } from './kvCache';
import { LoopGuard } from './loopGuard';
import { penalised, type Penalty } from './penalty';

export type Ending = 'complete' | 'repetition' | 'truncated';

/** Why a branch ends, and how many of its last tokens to throw away. */
export interface Stop {
  ending: Ending;
  drop: number;
}

/** Gives the token that comes next, where the model has chosen `choice`. It is asked once for each token, in order. */
export type Steer = (tokens: readonly number[], choice: number, logits: Logits) => number;

/** What a family's grammar makes of a token that the model chose. */
export interface Continuation {
  /** These tokens follow with no choice, so they need no logits and no pass of their own. */
  forced: readonly number[];
  /** The child starts in the next pass. It attends to the prefix, and by default to nothing of its parent. */
  child?: BranchRequest;
  /** The child also attends to its parent's tokens before the chosen one, and opens at that one's position. */
  inherits?: boolean;
}

export interface BranchRequest {
  /** The branch starts with these forced tokens. There must be at least one. */
  opening: readonly number[];
  /** This is called after each new token, and says whether the family's grammar ends the branch. */
  stop: (tokens: readonly number[]) => Stop | undefined;
  drafters: readonly Drafter[];
  /** This count includes the opening. The model's last position is a limit too. */
  maxTokens?: number;
  /** A steered branch has no guard against loops, since only its steering knows which repeats are really printed. */
  steer?: Steer;
  /** A drafted token is taken if its probability is at least this share of the best token's. The default of 1 is exact. */
  tolerance?: number;
  /** The repetition penalty. It is applied to each row for the path that led to it, so no draft changes a choice. */
  penalty?: Penalty;
  /** This is called after each token that the model chose, in order. */
  continuation?: (tokens: readonly number[]) => Continuation | undefined;
  /** The target's adapter acts on this branch's rows, and not on its children's. */
  isAdapted?: boolean;
  /** Guesses how many tokens are still to come. The guess only decides which branches draft. */
  remaining?: (tokens: readonly number[]) => number;
}

/** One sequence of tokens that is being decoded on a shared prefix. */
export class Branch {
  readonly tokens: number[];
  /** The model's probability for each token, and 1 for those that were forced. */
  readonly confidences: number[];
  readonly history: History;
  readonly drafters: readonly Drafter[];
  /** The tokens that its penalty lowers, if it has one. */
  readonly seen: Set<number> | undefined;
  /** The forked children that the engine has yet to start. `inherited` counts the rows of this branch that one attends to. */
  readonly children: { request: BranchRequest; inherited: number }[] = [];
  /** A child attends to some of this branch's rows, so their slots must outlive it. */
  hasHeirs = false;
  ending: Ending | undefined;
  readonly #request: BranchRequest;
  readonly #maxTokens: number;
  readonly #margin: number;
  readonly #guard = new LoopGuard();

  constructor(request: BranchRequest, prefix: readonly number[], maxPositions: number) {
    this.tokens = [...request.opening];
    this.confidences = this.tokens.map(() => 1);
    this.#request = request;
    this.seen = request.penalty && new Set([...request.penalty.prompt, ...this.tokens]);
    this.#margin = -Math.log(request.tolerance ?? 1);
    this.history = { prefix, slots: [], isAdapted: request.isAdapted };
    this.drafters = request.drafters;
    this.#maxTokens = Math.min(request.maxTokens ?? Infinity, maxPositions - prefix.length);
    if (this.room <= 0) this.ending = 'truncated';
  }

  /** The tokens that have no row in the cache yet. */
  get pending(): number[] {
    return this.tokens.slice(this.history.slots.length);
  }

  get room(): number {
    return this.#maxTokens - this.tokens.length;
  }

  get remaining(): number | undefined {
    return this.#request.remaining?.(this.tokens);
  }

  /** Chooses and adds the next token, and those that it forces. `drafted` are the tokens that have a row after this one. */
  advance(logits: Logits, drafted: readonly number[]): number[] {
    const scores = this.seen ? penalised(logits, this.seen, this.#request.penalty!.factor) : logits;
    const { best } = scores;
    const near = drafted.filter((token) => scores.of(best) - scores.of(token) < this.#margin);
    const choice = near.reduce((a, b) => (scores.of(b) > scores.of(a) ? b : a), near.at(0) ?? best);
    const token = this.#request.steer?.(this.tokens, choice, logits) ?? choice;
    this.#append(token, probabilityOf(logits, token));
    const continuation = this.ending ? undefined : this.#request.continuation?.(this.tokens);
    const { forced = [], child, inherits = false } = continuation ?? {};
    if (child) this.children.push({ request: child, inherited: inherits ? this.tokens.length - 1 : 0 });
    this.hasHeirs ||= inherits;
    for (const next of forced) if (!this.ending) this.#append(next, 1);
    return [token, ...forced];
  }

  /** Every rule for stopping looks at one token at a time, so drafts can't move the end. */
  #append(token: number, confidence: number): void {
    this.tokens.push(token);
    this.seen?.add(token);
    this.confidences.push(confidence);
    const stop = this.#request.stop(this.tokens) ?? this.#limit();
    if (!stop) return;
    this.ending = stop.ending;
    this.confidences.length = this.tokens.length -= stop.drop;
  }

  #limit(): Stop | undefined {
    const drop = this.#request.steer ? 0 : this.#guard.repeats(this.tokens);
    if (drop > 0) return { ending: 'repetition', drop };
    return this.room <= 0 ? { ending: 'truncated', drop: 0 } : undefined;
  }
}
