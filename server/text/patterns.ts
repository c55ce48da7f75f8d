// What the look of a line's text says about its role.
import { sum } from '../util/collections';
import { widthOf } from '../core/geometry';
import { isUnread, lineText, type Line } from '../core/lines';
import { flattenScripts, UNSPACED } from './text';

/** A bullet that says nothing, where a tick or a cross does. */
export const PLAIN_BULLET = /^[•·▪■▫❏❐❑❒●○❍◦‣∙⁃➢➤►▶❖◆◇]/;
export const BULLET = new RegExp(`${PLAIN_BULLET.source}|^[✓✔✗✘]|^[*–—-](?= |$)`);
export const ITEM_LABEL =
  /^(\(?(\d{1,3}|[a-z]|[ivx]{2,4})[.)]|\([A-Z]\)|\[\d{1,3}\])(?= |$)|^(\d{1,2}、|（\d{1,2}）|[①-⑳])/;
export const SECTION_NUMBER = /^((\d{1,2}|[A-Z])(\.\d{1,2})+\.?|\d{1,2}\.?|[IVX]{1,4}\.|[A-Z]\.)(?= |$)/;
export const CAPTION =
  /^(fig(ure|ura)?s?\.?|tab(le|leau|la|elle)?\.?|chart|diagram|graph|exhibit|plate|map|listing|scheme|abb(ildung)?\.?|图表?|表|図) ?([A-Z]?[.-]?\d[\w.–-]*|[IVX]+\b\.?|:)/i;
export const TABLE_CAPTION = /^(tab(le|leau|la|elle)?\.?|表) ?[A-Z]?\d/i;
export const SOURCE_NOTE = /^(sources?|notes?|(资料|数据)?来源|注) ?[:：]/i;
export const PAGE_NUMBER = /^[-–—|[( ]*((page|p\.) ?)?(\d{1,4}|[ivxl]{1,6})( ?(of|\/) ?\d{1,4})?[-–—|\]) ]*$/i;
export const SENTENCE_END = /[.!?:;。！？：；]["”’')\]]*[\d,]*$/;

const PROSE_WORDS = 6;

export function plainText(line: Pick<Line, 'words'>): string {
  return flattenScripts(lineText(line));
}

export function isNumeric(text: string): boolean {
  return /\d/.test(text) && !/\p{L}{3}/u.test(text.replace(/\\[a-z]+/gi, ''));
}

/** Words of two or more letters. Two Chinese characters count as one, and so does unread ink of a word's length. */
export function countWords({ words }: Pick<Line, 'words'>): number {
  return sum(words, (word) => {
    if (isUnread(word)) return widthOf(word.box) / word.size / 3;
    return UNSPACED.test(word.text) ? word.text.length / 2 : Number(/^[^\uFDD0]*\p{L}{2}/u.test(word.text));
  });
}

export function hasProgramSigns(text: string): boolean {
  // The underscores of a blank to fill in are no such sign.
  return (text.replace(/_{3,}/g, '').match(/[{}();=<>[\]#_]/g) ?? []).length > text.length / 40;
}

export function isProse(line: Line): boolean {
  return countWords(line) >= PROSE_WORDS;
}

/** A bullet or a number with nothing after it. */
export function isMarker(line: Line): boolean {
  const text = plainText(line);
  return (
    line.words.length === 1 &&
    ([ITEM_LABEL, SECTION_NUMBER].some((mark) => mark.test(text)) || /^[^\p{L}\p{N}]$|^o$/u.test(text))
  );
}
