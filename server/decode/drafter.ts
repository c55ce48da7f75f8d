import type { History, KvCache } from './kvCache';

/** A guess at the next tokens. */
export interface Draft {
  tokens: readonly number[];
  /** Drafts of one category are right about equally often, so their acceptance is measured together. */
  category: string;
  /** The drafter's own probabilities for each token, given the ones before it. */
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
  /** For a large network: the accepted tokens that one run of it must add to pay for itself. */
  readonly minGain?: number;
  /** `tokens` is the branch so far. Its tail may itself be a draft. */
  propose?(tokens: readonly number[]): Draft[];
  /** For a drafter with a network of its own: the drafts of all branches, from one pass of it. */
  proposeAll?(anchors: readonly Anchor[], cache: KvCache): Promise<Draft[][]>;
}
