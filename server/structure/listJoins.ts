import { isTouched, type Region } from '../core/page';
import { isItem } from '../markdown/markdown';
import { splice, uprightBox, type Break } from './regions';

// A share of the page's width.
const SAME_LEFT = 0.008;
const COUNTER = /^ *(?:(\d+)[.)]|- \\?\(?(\p{L})\\?[.)]) /u;

const indentOf = ({ markdown }: Region): number => markdown.search(/\S/);
const leftOf = (region: Region): number => uprightBox(region)[0];

/** A page alone puts its first item at the top level. It may go on with an inner list of the page before. */
export function nestUnder({ first, second, pages, across }: Break): void {
  if (across !== 'page' || indentOf(second) > 0) return;
  const [before, after] = pages.map(({ regions }) => regions);
  const open: Region[] = [];
  for (let at = before.indexOf(first); at >= 0 && isItem(before[at]); at--)
    if (open.every((inner) => indentOf(before[at]) < indentOf(inner))) open.push(before[at]);

  let shift = 0;
  for (let at = after.indexOf(second); at < after.length && isItem(after[at]); at++) {
    const item = after[at];
    if (indentOf(item) === 0) {
      const sibling =
        open.find((other) => comesAfter(item, other)) ??
        open.find((other) => Math.abs(leftOf(other) - leftOf(item)) < SAME_LEFT);
      shift = sibling ? indentOf(sibling) : shift;
      if (shift === 0) return;
    }
    if (!isTouched(item)) splice(item, 0, 0, ' '.repeat(shift));
  }
}

function comesAfter(item: Region, other: Region): boolean {
  const [next, last] = [item, other].map(({ markdown }) => COUNTER.exec(markdown));
  if (!next || !last) return false;
  return next[1]
    ? Number(next[1]) === Number(last[1]) + 1
    : next[2].codePointAt(0) === (last[2]?.codePointAt(0) ?? 0) + 1;
}
