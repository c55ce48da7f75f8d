// Fits text into a chat model's context, whose tokenizer is not known.
import { runsOf } from '../util/collections';

/** These are on the high side for current tokenizers. Many give each digit and each sign a token. */
const TOKENS = { letter: 0.3, space: 0.05, sign: 1, otherByte: 0.5 };
/** A text is cut at the first of these that makes its parts fit: after a line, a sentence, a word or a character. */
const BREAKS = [/(?<=\n)/, /(?<=[.!?] |[。！？])/, /(?<= )/, /(?:)/u];

export function estimateTokens(text: string): number {
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  const [letters, spaces, ascii] = [count(/[a-z]/gi), count(/ /g), count(/\p{ASCII}/gu)];
  const otherBytes = new TextEncoder().encode(text).length - ascii;
  return (
    TOKENS.letter * letters +
    TOKENS.space * spaces +
    TOKENS.sign * (ascii - letters - spaces) +
    TOKENS.otherByte * otherBytes
  );
}

/** Cuts a text into parts of at most `budget` tokens, which together are the text. */
export function cutToFit(text: string, budget: number, [first, ...finer] = BREAKS): string[] {
  if (!first || estimateTokens(text) <= budget) return [text];
  const parts = text.split(first).flatMap((part) => cutToFit(part, budget, finer));
  return packed(parts, budget, estimateTokens).map((run) => run.join(''));
}

/** Groups neighbours into runs of at most `budget` tokens. An item that is larger has a run to itself. */
export function packed<T>(items: readonly T[], budget: number, tokensOf: (item: T) => number): T[][] {
  let used = items.length > 0 ? tokensOf(items[0]) : 0;
  return runsOf(items, (_, next) => {
    const tokens = tokensOf(next);
    const fits = used + tokens <= budget;
    used = fits ? used + tokens : tokens;
    return fits;
  });
}
