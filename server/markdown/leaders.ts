// A leader is the row of dots that leads the eye from a label to its number. Other dots may be a blank to fill in, and stay.
import type { Cell } from '../core/block';
import { hasLetterOrDigit } from '../text/text';
import type { TracedText } from '../text/tracedText';

// A leader has at least six dots. U+FDD4 is the end of a style, which it may run across.
const DOTS = / ?[.·…․‧⋅](?:[ \uFDD4]*[.·…․‧⋅]){5,} ?/g;
/** What a leader leads to: a page number, or an amount. */
const TARGET = /^[ \uFDD4]*(?:[-(+]?\p{Sc}? ?(?:[A-Z][-.]?)?\d|[ivxlIVXL]+\uFDD4*$)/u;

/** Puts one space in the place of each leader. */
export function withoutLeaders(line: TracedText): TracedText {
  const matches = line.text.matchAll(DOTS);
  return line.replace(DOTS, (dots) => {
    const { index } = matches.next().value!;
    const isLeader =
      hasLetterOrDigit(line.text.slice(0, index)) && TARGET.test(line.text.slice(index + dots.text.length));
    return isLeader ? `${dots.text.replace(/[^\uFDD4]/g, '')} ` : dots;
  });
}

/** In a table, a leader ends its label's cell, and the number is in one of the `later` cells of the row. */
export function withoutClosingLeader(cell: Cell, later: readonly Cell[]): Cell {
  const dots = [...cell.text.matchAll(DOTS)].at(-1);
  if (!dots || dots.index + dots[0].length < cell.text.length || later.every(({ text }) => text === '')) return cell;
  const text = cell.text.slice(0, dots.index);
  const styles = cell.styles?.flatMap((style) =>
    style.start < text.length ? { ...style, end: Math.min(style.end, text.length) } : [],
  );
  return hasLetterOrDigit(text) ? { ...cell, text, styles } : cell;
}
