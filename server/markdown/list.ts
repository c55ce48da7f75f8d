import type { Block } from '../core/block';
import { escapeParagraph } from './escape';
import { stylesFrom } from './styles';
import { PRINTED_BULLET } from '../text/patterns';

const PRINTED_NUMBER = /^(\d{1,9})([.)])\s+/;
// Such as (a), iv. or [12]. Markdown has no marker for these, so they stay in the text.
const PRINTED_LABEL = /^[([]?(\p{L}|[ivxlc]+|[IVXLC]+|\d[\d.]*)[.)\]]\s/u;

interface Marker {
  depth: number;
  number?: number;
  mark: string;
}

/** Writes the items of one list and of the lists inside it. */
export class ListWriter {
  /** The marker of each item that is still open, outermost first. */
  readonly #open: Marker[] = [];

  item({ text, styles, depth, number: counted }: Block & { kind: 'list' }): string {
    const bare = text.replace(PRINTED_BULLET, '');
    const isStruck = (at: number): boolean =>
      styles?.some(({ struck, start, end }) => struck && start <= at && at < end) ?? false;
    // A marker can't be struck, so the old number of a renumbered clause stays in the text.
    const isRenumbered = isStruck(text.length - bare.length) && !isStruck(text.length - 1);
    const printed = isRenumbered ? null : PRINTED_NUMBER.exec(bare);
    const hasOwnMark = bare !== text || PRINTED_LABEL.test(bare);
    const number = printed ? Number(printed[1]) : hasOwnMark ? undefined : counted;
    // Depths may skip a level.
    const [before] = this.#open.splice(this.#open.filter((outer) => outer.depth < depth).length);
    const marker = { depth, number, mark: number === undefined ? '-' : delimiter(number, printed?.[2] ?? '.', before) };
    const indent = ' '.repeat(this.#open.map(spell).join('').length);
    this.#open.push(marker);
    const own = bare.slice(printed?.[0].length);
    return indent + spell(marker) + escapeParagraph(own, stylesFrom(styles, text.length - own.length));
  }
}

/** A viewer counts on from a list's first number. The other delimiter starts a new list, so a jump is shown as printed. */
function delimiter(number: number, printed: string, before: Marker | undefined): string {
  if (before?.number === undefined) return printed;
  if (number === before.number + 1) return before.mark;
  return before.mark === '.' ? ')' : '.';
}

function spell({ number, mark }: Marker): string {
  return `${number ?? ''}${mark} `;
}
