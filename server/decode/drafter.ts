/** A guess at the next tokens. */
export interface Draft {
  tokens: readonly number[];
  /** Drafts of one sort are right about equally often, so their acceptance is measured together. */
  sort: string;
}

/** A drafter only changes speed: the model verifies every token. */
export interface Drafter {
  readonly name: string;
  /** `tokens` is the branch so far. Its tail may itself be a draft. */
  propose(tokens: readonly number[]): Draft[];
}
