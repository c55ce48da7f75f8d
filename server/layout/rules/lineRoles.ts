// What a line's text and spacing say about its role.
import { plainText, type Line } from '../../core/lines';
import { isMonospace, type Body } from '../../core/style';
import { BULLET, hasProgramSigns, ITEM_LABEL, SECTION_NUMBER } from '../../text/patterns';

// In font sizes: the least gap between an entry of a table of contents and its page number.
const MIN_ENTRY_GAP = 2;

export function isListing(lines: readonly Line[], body: Body): boolean {
  // A typewritten page is prose, unless it has the signs of a program.
  return isMonospace(lines) && (!body.monospace || hasProgramSigns(lines.map(plainText).join('\n')));
}

export function startsItem(line: Line): boolean {
  const text = plainText(line);
  return (BULLET.test(text) || ITEM_LABEL.test(text) || /^o \p{Lu}/u.test(text)) && text.length > 2;
}

export function startsFootnote({ words }: Line): boolean {
  return /^(\$\^|[*†‡¹²³⁴⁵⁶⁷⁸⁹]|\d{1,3}\.?$)/.test(words[0].text) && words.length > 1;
}

export function startsSection(text: string): boolean {
  return SECTION_NUMBER.test(text) && /^\S+ \p{Lu}/u.test(text);
}

/** Whether the last word stands as far from the others as a page number does from its entry. */
export function endsSetApart({ words }: Line, size: number): boolean {
  return words.length > 1 && words.at(-1)!.box[0] - words.at(-2)!.box[2] > MIN_ENTRY_GAP * size;
}
