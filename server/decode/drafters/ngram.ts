import type { Drafter } from '../drafter';

// These lengths are in tokens.
const MIN_MATCH = 2;
const MAX_MATCH = 8;
const DRAFT_LENGTH = 12;

/** Proposes what followed the longest, then latest, earlier occurrence of the branch's tail. */
export const ngramDrafter: Drafter = {
  name: 'ngram',
  propose(tokens) {
    const last = tokens.length - 1;
    let best = { length: 0, end: 0 };
    for (let end = last - 1; end >= 0 && best.length < MAX_MATCH; end--) {
      let length = 0;
      while (length < MAX_MATCH && length <= end && tokens[end - length] === tokens[last - length]) length++;
      if (length > best.length) best = { length, end };
    }
    if (best.length < MIN_MATCH) return [];
    return [{ tokens: tokens.slice(best.end + 1, best.end + 1 + DRAFT_LENGTH), category: String(best.length) }];
  },
};
