// The decoder's guard sees loops of up to 256 tokens, which are about this many characters.
const MAX_PERIOD = 1200;

/** The `period` items from `start` come again, for `length` more items. */
export interface Repeat {
  start: number;
  period: number;
  length: number;
}

/**
 * Finds the longest stretch of items in which each is like the one `period` before it, of those that `counts` accepts.
 */
export function longestRun(
  count: number,
  period: number,
  areAlike: (a: number, b: number) => boolean,
  counts: (repeat: Repeat) => boolean = () => true,
): Repeat {
  let best = { start: 0, period, length: 0 };
  for (let at = period, length = 0; at <= count; at++) {
    if (at < count && areAlike(at - period, at)) {
      length++;
      continue;
    }
    if (length > best.length) {
      const repeat = { start: at - length - period, period, length };
      if (counts(repeat)) best = repeat;
    }
    length = 0;
  }
  return best;
}

/** Finds the longest repeat that `counts` accepts, with the shortest period that gives it. */
export function longestRepeat<T>(items: ArrayLike<T>, counts: (repeat: Repeat) => boolean): Repeat | undefined {
  let best: Repeat | undefined;
  for (let period = 1; period <= MAX_PERIOD && period + (best?.length ?? 0) < items.length; period++) {
    const repeat = longestRun(items.length, period, (a, b) => items[a] === items[b], counts);
    if (repeat.length > (best?.length ?? 0)) best = repeat;
  }
  return best;
}
