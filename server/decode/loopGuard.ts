/** The longest repeated stretch that is noticed, in tokens. */
const MAX_PERIOD = 256;
// A loop must reach both limits, since pages really print ten equal rows, or a hundred empty cells.
const MIN_REPEATS = 16;
const MIN_TOKENS = 384;

/** Notices a branch whose tail is one stretch of tokens over and over. */
export class LoopGuard {
  /** For each period, how many of the latest tokens equal the token that far before them. */
  readonly #runs = new Uint32Array(MAX_PERIOD + 1);

  /** Call after each new token. Returns how many of the last tokens are the repeats of a loop, or 0. */
  repeats(tokens: readonly number[]): number {
    const last = tokens.length - 1;
    for (let period = 1; period <= Math.min(MAX_PERIOD, last); period++) {
      const run = (this.#runs[period] = tokens[last] === tokens[last - period] ? this.#runs[period] + 1 : 0);
      if (run + period >= Math.max(MIN_TOKENS, MIN_REPEATS * period)) return run;
    }
    return 0;
  }
}
