import type { Logits } from '../../kernels/pass';

export interface Penalty {
  /** This is at least 1. A positive logit is divided by it, and any other is multiplied. */
  factor: number;
  /** The tokens of the prefix. They count as seen, like the branch's own. */
  prompt: Iterable<number>;
}

export type Scores = Pick<Logits, 'best' | 'of'>;

/** Lowers each `seen` token once, however often it was seen. */
export function penalised(logits: Logits, seen: ReadonlySet<number>, factor: number): Scores {
  const of = (token: number): number => {
    const logit = logits.of(token);
    return seen.has(token) ? Math.min(logit / factor, logit * factor) : logit;
  };
  let best = logits.best;
  let top = of(logits.best);
  if (seen.has(best)) {
    for (const token of logits.known()) if (logits.of(token) > top && of(token) > top) [best, top] = [token, of(token)];
  }
  return { best, of };
}
