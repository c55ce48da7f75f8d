// A listing's long line is wrapped at a space, which is not printed, or between two tokens, where there was none.

const WORD_END = /[\p{L}\p{N}_]$/u;
const WORD_START = /^[\p{L}\p{N}_]/u;
const BINDS_NEXT = /[([./\\@$-]$|::$/;
const BINDS_LAST = /^[)\].,;([]|^:( |:|$)/;
const PARTS_NEXT = /[,;]$|(?<!['"]\w*)\w:$/;
const QUOTES = ['"', "'"];

/** The rest of a line, with a space before it if one is likely to have stood at the break. `listing` is all the printed code. */
export function restOfLine(before: string, rest: string, listing: string): string {
  return hadSpace(before, rest, listing) ? ` ${rest}` : rest;
}

function hadSpace(before: string, rest: string, listing: string): boolean {
  if ((WORD_END.test(before) && WORD_START.test(rest)) || (PARTS_NEXT.test(before) && !/^[/:]/.test(rest))) return true;
  if (BINDS_NEXT.test(before) || BINDS_LAST.test(rest)) return false;
  const isOpen = (quote: string): boolean => before.split(quote).length % 2 === 0;
  // A quote that closes, one that has just opened, and an apostrophe all stand close to their text.
  if (QUOTES.some((quote) => isOpen(quote) && (before.endsWith(quote) || rest.startsWith(quote)))) return false;
  if (QUOTES.some((quote) => before.endsWith(quote)) && WORD_START.test(rest)) return true;
  if (WORD_END.test(before) && /^['’]\p{Ll}{1,2} /u.test(rest)) return false;
  // Otherwise the author's habit tells: how the same two characters meet elsewhere. All letters and digits count as one.
  const shapeOf = (text: string): string => text.replace(/[\p{L}\p{N}_]/gu, 'a');
  const [last, first, shapes] = [before.slice(-1), rest[0], listing].map(shapeOf);
  const count = (joint: string): number => shapes.split(last + joint + first).length;
  return count(' ') >= count('');
}
