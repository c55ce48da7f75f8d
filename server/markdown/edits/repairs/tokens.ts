// A region's text has no boxes, so its tokens are matched to the words of its page when a repair needs their places.
import { RIGHT_TO_LEFT, CJK_LETTER } from '../../../text/patterns';
import { lettersAndDigits } from '../../../text/similarity';
import type { Frame } from '../../../core/frame';
import { holdsCentreOf, widthOf, type PageBox } from '../../../core/geometry';
import type { Cell } from '../../../core/block';
import { gapsAround, plainDiff, uniquePairs } from '../diff/patience';
import type { Extent } from '../sourceMap';

/** A token is an inline formula, a letter of a script without spaces, or else what lies between two spaces. */
const TOKEN = new RegExp(String.raw`\uFDD0[^\uFDD1]*\uFDD1|${CJK_LETTER}|(?:(?!${CJK_LETTER})[^\s\uFDD0])+`, 'gu');

export interface Token extends Extent {
  text: string;
}

export interface PrintedToken {
  /** It is empty for writing that nothing has read. */
  text: string;
  box: PageBox;
}

/** The writing of a page. Its boxes are on 0..1 of the upright page, which is mirrored if it reads from the right. */
export interface PrintedPage extends Frame {
  /** They are in reading order. */
  tokens: PrintedToken[];
  /** Gives the cells that layout finds when it takes a box, on the page as displayed, for a table. */
  tableIn(box: PageBox): Cell[][];
}

export function tokensIn(text: string): Token[] {
  return Array.from(text.matchAll(TOKEN), ({ 0: token, index }) => ({
    text: token,
    start: index,
    end: index + token.length,
  }));
}

/** Cuts a word into tokens, and shares its width out by their lengths. */
export function tokensOfWord({ text, box }: PrintedToken): PrintedToken[] {
  const tokens = tokensIn(text);
  if (tokens.length <= 1 || RIGHT_TO_LEFT.test(text)) return [{ text, box }];
  const xAt = (offset: number): number => box[0] + (widthOf(box) * offset) / text.length;
  return tokens.map((token) => ({ text: token.text, box: [xAt(token.start), box[1], xAt(token.end), box[3]] }));
}

export function tokensInside(tokens: readonly PrintedToken[], box: PageBox): PrintedToken[] {
  return tokens.filter((token) => holdsCentreOf(box, token.box));
}

/** Two readings of one token have the same key, whatever markup and punctuation stand around it. */
export const keyOf = ({ text }: { text: string }): string => lettersAndDigits(text) || text;

/**
 * Gives each of the `tokens` the index of its printed one. Equal texts are matched first, and then what lies between
 * the same neighbours, since a misread or retyped token has no equal.
 */
export function matchPrinted(
  tokens: readonly { text: string }[],
  printed: readonly { text: string }[],
): (number | undefined)[] {
  const [ours, theirs] = [tokens, printed].map((some) => some.map(keyOf));
  const inOrder = plainDiff(ours, theirs);
  const matches = new Map([...uniquePairs(ours, theirs), ...inOrder]);
  const taken = new Set(matches.values());
  for (const { start, end } of gapsAround(inOrder, ours.length, theirs.length)) {
    const between = (side: 0 | 1): number[] =>
      Array.from({ length: end[side] - start[side] }, (_, at) => start[side] + at);
    const lacking = between(0).filter((at) => !matches.has(at));
    const free = between(1).filter((at) => !taken.has(at));
    if (free.length > 0)
      lacking.forEach((at, n) => matches.set(at, free[Math.floor((n * free.length) / lacking.length)]));
  }
  return tokens.map((_, at) => matches.get(at));
}
