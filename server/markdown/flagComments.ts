// Writes flags as comments, for a reader that gets only the Markdown. They follow the paragraph, list or table that they are about.
import { textOf } from '../core/block';
import { isItem, type Flag, type Page, type Region } from '../core/page';
import { flattened } from '../structure/nodes';
import { carriesOn, type Written } from './markdown';

export const FLAG_COMMENT_START = '<!-- flag on page ';

/** A flag that quotes nothing names its region by this many of the first characters. */
const QUOTE_CHARACTERS = 30;

/** The note on a page that failed says all that its flag does, and furniture that is left out can mislead nobody. */
export function flagComments({ number, failure }: Page, region: Region): string[] {
  return failure || region.leftOut ? [] : region.flags.map((flag) => commentOf(flag, number, region));
}

function commentOf({ code, message }: Flag, page: number, { content }: Region): string {
  const opening = content && !message.includes('"') ? [...flattened(textOf(content))] : [];
  const quote = opening.slice(0, QUOTE_CHARACTERS).join('') + (opening.length > QUOTE_CHARACTERS ? '…' : '');
  return `${FLAG_COMMENT_START}${page}, ${inert(`${code}${quote && ` in "${quote}"`}: ${message}`)} -->`;
}

/** A message quotes the document, which must not end the comment, or make a link in a viewer that shows comments as text. */
function inert(text: string): string {
  return text
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;')
    .replaceAll('](', '] (');
}

/** Holds comments back until a line of their own would part nothing. It takes the parts in the order of the file. */
export class HeldComments {
  readonly #held: string[] = [];
  #last: Written | undefined;

  add(comments: readonly string[]): void {
    this.#held.push(...comments);
  }

  /** Gives the lines that go before this part, or without one, at the end. It is empty if none is due. */
  takeBefore(next?: Written, followsBlankLine = true): string {
    const last = this.#last;
    this.#last = next;
    const continues =
      last && next && (carriesOn(last, next) || (isItem(last) && isItem(next)) || /^ /.test(next.markdown));
    return continues || !followsBlankLine ? '' : this.#held.splice(0).join('\n');
  }
}
