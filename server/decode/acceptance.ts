import type { Draft } from './drafter';

// A sort starts out likely, so that it is tried, and a few misses outweigh that.
const PRIOR_HITS = 1;
const PRIOR_TRIES = 1.4;
// A drafter's own odds are believed until it has been expected to hit about this often.
const PRIOR_ODDS = 12;
// Older results fade, so that a table's figures don't rule the prose after it.
const MEMORY = 0.97;
const ODDS_MEMORY = 0.997;
// A draft's first tokens are the risky ones; all later ones share a figure.
const LAST_DEPTH = 2;

/** How often each sort of draft has been right, given that its earlier tokens were. */
export class Acceptance {
  /** For drafts with odds, `tries` is the sum of the odds. */
  readonly #tallies = new Map<string, { hits: number; tries: number }>();

  chance({ sort, odds }: Draft, depth: number): number {
    const { hits, tries } = this.#tally(sort, depth);
    if (odds) return Math.min(1, (odds[depth] * (hits + PRIOR_ODDS)) / (tries + PRIOR_ODDS));
    return (hits + PRIOR_HITS) / (tries + PRIOR_TRIES);
  }

  /** Scores a draft against what came, whether or not it had rows in the pass. So a dropped drafter can return. */
  record({ sort, tokens, odds }: Draft, actual: readonly number[]): void {
    const memory = odds ? ODDS_MEMORY : MEMORY;
    for (let depth = 0; depth < Math.min(tokens.length, actual.length); depth++) {
      const tally = this.#tally(sort, depth);
      const hit = tokens[depth] === actual[depth];
      tally.hits = tally.hits * memory + Number(hit);
      tally.tries = tally.tries * memory + (odds?.[depth] ?? 1);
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
