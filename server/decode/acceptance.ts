// A sort starts as if it had been right 3 times in 4, so that it is tried.
const PRIOR_HITS = 3;
const PRIOR_TRIES = 4;
// Older results fade, so that a table's figures don't rule the prose after it.
const MEMORY = 0.97;
// A draft's first tokens are the risky ones; all later ones share a figure.
const LAST_DEPTH = 2;

/** How often each sort of draft has been right, given that its earlier tokens were. */
export class Acceptance {
  readonly #tallies = new Map<string, { hits: number; tries: number }>();

  chance(sort: string, depth: number): number {
    const { hits, tries } = this.#tally(sort, depth);
    return (hits + PRIOR_HITS) / (tries + PRIOR_TRIES);
  }

  /** Scores a draft against what came, whether or not it had rows in the pass. So a dropped drafter can return. */
  record(sort: string, draft: readonly number[], actual: readonly number[]): void {
    for (let depth = 0; depth < Math.min(draft.length, actual.length); depth++) {
      const tally = this.#tally(sort, depth);
      const hit = draft[depth] === actual[depth];
      tally.hits = tally.hits * MEMORY + Number(hit);
      tally.tries = tally.tries * MEMORY + 1;
      if (!hit) return;
    }
  }

  #tally(sort: string, depth: number): { hits: number; tries: number } {
    const key = `${sort}@${Math.min(depth, LAST_DEPTH)}`;
    const tally = this.#tallies.get(key) ?? { hits: 0, tries: 0 };
    this.#tallies.set(key, tally);
    return tally;
  }
}
