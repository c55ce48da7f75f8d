import type { History, KvCache } from './kvCache';

/** A guess at the next tokens. */
export interface Draft {
  tokens: readonly number[];
  /** Drafts of one category are right about equally often, so their acceptance is measured together. */
  category: string;
  /** The drafter's own probability for each token, given the ones before it. */
  probabilities?: readonly number[];
}

/** A branch's last token, which has no row in the cache yet, and the rows before it. */
export interface Anchor {
  token: number;
  history: History;
}

/** A drafter only changes speed: the model verifies every token. */
export interface Drafter {
  readonly name: string;
  /** One run of a large network must add this many accepted tokens to pay for itself. */
  readonly minGain?: number;
  /** `tokens` is the branch so far. Its tail may itself be a draft. */
  propose?(tokens: readonly number[]): Draft[];
  /** A drafter with a network of its own gives the drafts of all branches from one pass of it. */
  proposeAll?(anchors: readonly Anchor[], cache: KvCache): Promise<Draft[][]>;
}
