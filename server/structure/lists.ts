import type { Content } from '../core/block';
import { isItem } from '../core/page';
import { PRINTED_BULLET } from '../text/patterns';
import type { Break, RegionNode } from './nodes';

/** Two items are aligned if their left edges differ by less than this share of the page's width. */
const SAME_LEFT = 0.008;
const PRINTED_NUMBER = /^(\d{1,9})([.)])\s+/;
// Markdown has no marker for a label such as (a), iv. or [12], so that stays in the text.
const PRINTED_LABEL = /^[([]?(\p{L}|[ivxlc]+|[IVXLC]+|\d[\d.]*)[.)\]]\s/u;
const LETTER_LABEL = /^\(?(\p{L})[.)] /u;

/** How a list item opens. The offsets count units of its text. */
export interface ItemOpening {
  number?: number;
  delimiter: string;
  /** The printed number lies between these two, and a printed bullet before them. */
  numberStart: number;
  textStart: number;
}

export function openingOf({ text, styles = [], number }: Content & { kind: 'list' }): ItemOpening {
  const numberStart = PRINTED_BULLET.exec(text)?.[0].length ?? 0;
  const bare = text.slice(numberStart);
  const isStruck = (at: number): boolean => styles.some(({ struck, start, end }) => struck && start <= at && at < end);
  // A marker can't be struck, so the old number of a renumbered clause stays in the text.
  const isRenumbered = isStruck(numberStart) && !isStruck(text.length - 1);
  const printed = isRenumbered ? null : PRINTED_NUMBER.exec(bare);
  if (printed)
    return {
      number: Number(printed[1]),
      delimiter: printed[2],
      numberStart,
      textStart: numberStart + printed[0].length,
    };
  const hasPrintedMark = numberStart > 0 || PRINTED_LABEL.test(bare);
  return { number: hasPrintedMark ? undefined : number, delimiter: '.', numberStart, textStart: numberStart };
}

/** Gives each item of a page its depth. The depths that the page gave may skip a level, and these don't. */
export function assignDepths(nodes: readonly RegionNode[]): void {
  let open: number[] = [];
  for (const node of nodes) {
    const { content } = node;
    if (node.kind !== 'list') open = [];
    if (content.kind !== 'list' || content.text === '') continue;
    open = open.filter((depth) => depth < content.depth);
    node.depth = open.push(content.depth) - 1;
  }
}

/** A page puts its first item at the top level, though that may continue an inner list of the page before. */
export function nestAcrossPages({ first, second, pages, across }: Break): void {
  if (across !== 'page' || second.depth > 0) return;
  const [before, after] = pages.map(({ nodes }) => nodes);
  const open: RegionNode[] = [];
  for (let at = before.indexOf(first); at >= 0 && isItem(before[at]); at--)
    if (open.every((inner) => before[at].depth < inner.depth)) open.push(before[at]);

  let shift = 0;
  for (const item of after.slice(after.indexOf(second))) {
    if (!isItem(item)) return;
    if (item.depth === 0) {
      const sibling =
        open.find((other) => countsOnFrom(other, item)) ??
        open.find((other) => Math.abs(other.box[0] - item.box[0]) < SAME_LEFT);
      shift = sibling?.depth ?? shift;
      if (shift === 0) return;
    }
    item.depth += shift;
  }
}

function countsOnFrom(earlier: RegionNode, later: RegionNode): boolean {
  const [last, next] = [earlier, later].map(counterOf);
  return last !== undefined && next?.isLetter === last.isLetter && next.value === last.value + 1;
}

/** The item's number, or the code point of the letter that it is labelled with. */
function counterOf({ content }: RegionNode): { value: number; isLetter: boolean } | undefined {
  if (content.kind !== 'list') return undefined;
  const { number, textStart } = openingOf(content);
  const value = number ?? LETTER_LABEL.exec(content.text.slice(textStart))?.[1].codePointAt(0);
  return value === undefined ? undefined : { value, isLetter: number === undefined };
}
