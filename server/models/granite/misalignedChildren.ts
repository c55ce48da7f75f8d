// A child sees no other region's text, so it may read another region than its own. Each suspect is read again, after
// the text that comes before it.
import type { BranchRequest, Steer } from '../../decode/branch';
import type { ScoredTokens } from '../reading/unsure';
import type { Grammar } from './grammar';
import type { Grounding } from './grounding';

/** Two children that start alike for this many tokens, or for all of the shorter one, may have read one region. */
const SAME_START = 12;
/** A misaligned child is unsure within its first tokens, of which the very first is often the header's bare `>`. */
const START_TOKENS = 3;
const MIN_START_PROBABILITY = 0.4;
/** A second reading that starts like the first for this many tokens is on the same text, so the first stands. */
const AGREED_TOKENS = 5;

/** Where a child's content stands in the whole page's tokens. */
export interface TokenRange {
  from: number;
  to: number;
}

/** Finds the children that are empty, unsure at first, or start like another. A table's first tag is always unsure. */
export function suspectsAmong<T extends TokenRange & { isTable?: boolean }>(
  { tokens, confidences }: ScoredTokens,
  ranges: readonly T[],
): T[] {
  const starts = ranges.map(({ from, to }) => tokens.slice(from, Math.min(to, from + SAME_START)));
  const isTwin = (a: readonly number[], b: readonly number[]): boolean =>
    a !== b && Math.min(a.length, b.length) > 1 && a.every((token, at) => at >= b.length || token === b[at]);
  return ranges.filter(({ from, to, isTable }, index) => {
    const probability = confidences.slice(from, Math.min(to, from + START_TOKENS)).reduce((a, b) => a * b, 1);
    const isEmpty = to - from <= 1;
    return (
      isEmpty ||
      (probability < MIN_START_PROBABILITY && !isTable) ||
      starts.some((other) => isTwin(starts[index], other))
    );
  });
}

/**
 * Rows cost time, so only the page's first token is kept, and each element that holds a suspect or comes just before.
 * `starts` are where the elements start. The ranges come back as they stand in the excerpt.
 */
export function excerptOf<T extends TokenRange>(
  page: readonly number[],
  starts: readonly number[],
  suspects: readonly T[],
): { tokens: number[]; ranges: T[] } {
  const tokens = page.slice(0, 1);
  const ranges: T[] = [];
  starts.forEach((start, at) => {
    const [end, nextEnd] = [starts[at + 1] ?? page.length, starts[at + 2] ?? page.length];
    if (!suspects.some(({ from }) => start <= from && from < nextEnd)) return;
    const shift = tokens.length - start;
    for (const range of suspects.filter(({ from }) => start <= from && from < end))
      ranges.push({ ...range, from: range.from + shift, to: range.to + shift });
    tokens.push(...page.slice(start, end));
  });
  return { tokens, ranges };
}

export interface SecondReading {
  request: Omit<BranchRequest, 'drafters'>;
  /** For each suspect range that came out otherwise, this has its place in the branch. */
  changed: Map<TokenRange, TokenRange>;
  /** These ranges were not read again. The branch ends where it overfills a box, since all later ones would copy that. */
  unconfirmed: readonly TokenRange[];
}

/** Makes one branch on which the page's tokens are forced, except in `suspects`, which is in order and not empty. */
export function secondReading(
  page: readonly number[],
  suspects: readonly TokenRange[],
  grammar: Grammar,
  grounding: Pick<Grounding, 'steer' | 'overfull'>,
): SecondReading {
  const changed = new Map<TokenRange, TokenRange>();
  const waiting = [...suspects];
  /** The current range starts at this index in the branch. */
  let from = suspects[0].from;
  /** These tokens follow the one that was just chosen. */
  let forced: readonly number[] = [];

  /** Forces the page from `at` up to the next range, and returns the first token of that. */
  function goOnAt(at: number, written: number): number {
    waiting.shift();
    const until = waiting.at(0)?.from ?? at + 1;
    forced = page.slice(at + 1, until);
    from = written + until - at;
    return page[at];
  }

  const steer: Steer = (tokens, choice, logits) => {
    const [range] = waiting;
    const token = grounding.steer(tokens, choice, logits);
    const length = tokens.length - from;
    const isAsBefore = (): boolean => tokens.slice(from).every((written, at) => written === page[range.from + at]);
    forced = [];
    if (grounding.overfull.length > 0) return token;
    if (grammar.stopFork([token])) {
      if (length > 1 && !(length === range.to - range.from && isAsBefore()))
        changed.set(range, { from, to: tokens.length });
      return goOnAt(range.to, tokens.length);
    }
    const isAgreed = length === AGREED_TOKENS && length <= range.to - range.from && isAsBefore();
    return isAgreed ? goOnAt(range.from + length, tokens.length) : token;
  };
  const stop: BranchRequest['stop'] = () =>
    waiting.length === 0 || grounding.overfull.length > 0 ? { ending: 'complete', drop: 0 } : undefined;
  const request = { opening: page.slice(0, from), steer, stop, continuation: () => ({ forced }) };
  return { request, changed, unconfirmed: waiting };
}
