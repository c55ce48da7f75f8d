import type { Draft } from './drafter';

// A category starts out likely, so that it is tried, and a few misses outweigh that.
const PRIOR_HITS = 1;
const PRIOR_TRIES = 1.4;
// A drafter's own probabilities are believed until it has been expected to hit about this often.
const PRIOR_PROBABILITY = 12;
// Older results fade by these factors at each try, so that a table's figures don't rule the prose after it.
const MEMORY = 0.97;
const PROBABILITY_MEMORY = 0.997;
// A draft's first tokens are the risky ones, so all from this depth on share one tally.
const LAST_DEPTH = 2;

/** Measures how often each category of draft is right at each depth, given that its earlier tokens were. */
export class Acceptance {
  /** For drafts that have probabilities, `tries` is the sum of those. */
  readonly #tallies = new Map<string, { hits: number; tries: number }>();

  chance({ category, probabilities }: Draft, depth: number): number {
    const { hits, tries } = this.#tally(category, depth);
    if (probabilities)
      return Math.min(1, (probabilities[depth] * (hits + PRIOR_PROBABILITY)) / (tries + PRIOR_PROBABILITY));
    return (hits + PRIOR_HITS) / (tries + PRIOR_TRIES);
  }

  /** Scores a draft against the actual tokens even if it had no rows in the pass, so that a dropped drafter can return. */
  record({ category, tokens, probabilities }: Draft, actual: readonly number[]): void {
    const memory = probabilities ? PROBABILITY_MEMORY : MEMORY;
    for (let depth = 0; depth < Math.min(tokens.length, actual.length); depth++) {
      const tally = this.#tally(category, depth);
      const hit = tokens[depth] === actual[depth];
      tally.hits = tally.hits * memory + Number(hit);
      tally.tries = tally.tries * memory + (probabilities?.[depth] ?? 1);
      if (!hit) return;
    }
  }

  #tally(category: string, depth: number): { hits: number; tries: number } {
    const key = `${category}@${Math.min(depth, LAST_DEPTH)}`;
    const tally = this.#tallies.get(key) ?? { hits: 0, tries: 0 };
    this.#tallies.set(key, tally);
    return tally;
  }
}
