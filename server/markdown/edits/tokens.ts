import { longestCommonSubsequence } from '../../text/similarity';

// A word, one character of a script that has no spaces, or one mark.
const TOKEN =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{N}\p{M}])+|\S/gu;
// Matching is quadratic, and runs as the user types.
const MAX_CELLS = 2e7;

export interface Token {
  text: string;
  start: number;
}

export function tokensOf(text: string): Token[] {
  return Array.from(text.matchAll(TOKEN), ({ 0: token, index }) => ({ text: token, start: index }));
}

/** Rising pairs of equal tokens. Where the two differ over a very long stretch, only their ends are matched. */
export function matchTokens(
  a: readonly Pick<Token, 'text'>[],
  b: readonly Pick<Token, 'text'>[],
): [inA: number, inB: number][] {
  let [head, tail] = [0, 0];
  const most = Math.min(a.length, b.length);
  while (head < most && a[head].text === b[head].text) head++;
  while (head + tail < most && a[a.length - 1 - tail].text === b[b.length - 1 - tail].text) tail++;
  const [midA, midB] = [a, b].map((tokens) => tokens.slice(head, tokens.length - tail).map(({ text }) => text));
  const middle = midA.length * midB.length > MAX_CELLS ? [] : longestCommonSubsequence(midA, midB);
  return [
    ...Array.from({ length: head }, (_, at): [number, number] => [at, at]),
    ...middle.map(([inA, inB]): [number, number] => [head + inA, head + inB]),
    ...Array.from({ length: tail }, (_, at): [number, number] => [a.length - tail + at, b.length - tail + at]),
  ];
}
