import { isUnread, placeWords, replaceWords, wordsOf, type Line, type Word } from '../core/lines';
import type { Span } from '../core/page';
import { shareOf } from '../util/collections';
import { spanOf } from './differences';

/** With a larger share of its words unread, a region has no text that a reading could be compared with. */
const MAX_UNREAD = 0.7;

/** The OCR engine has no language model, so where it is sure, it has what is printed. */
export const OCR_CONFIDENCE = { certain: 0.99, sure: 0.9, weak: 0.7 };

export const isMostlyUnread = (lines: readonly Line[]): boolean => shareOf(wordsOf(lines), isUnread) > MAX_UNREAD;

/** The characters that the PDF gives for a word, without the markup that the analysis may have added. */
export function glyphText({ glyphs, text }: Word): string {
  return glyphs?.length ? glyphs.map((glyph) => glyph.text).join('') : text;
}

/** The text that the analysis made from a region's words, with each word's place in it. */
export class Evidence {
  readonly text: string;
  readonly words: { word: Word; span: Span }[];

  constructor(text: string, words: readonly Word[]) {
    this.text = text;
    this.words = placeWords(text, words).map(({ word, start, end }) => ({ word, span: spanOf(text, start, end) }));
  }

  /** A word of which the span holds only punctuation does not count. */
  wordsIn({ start, end }: Span): Word[] {
    return this.words
      .filter(
        ({ span }) =>
          span.start < end &&
          span.end > start &&
          /[^\p{P}]|[%‰-]/u.test(this.text.slice(Math.max(start, span.start), Math.min(end, span.end))),
      )
      .map(({ word }) => word);
  }
}

/** Gives each unread word a text. The word still counts as unread. */
export function withUnreadAs(lines: readonly Line[], textFor: (word: Word) => string): Line[] {
  return replaceWords(lines, (word) => (isUnread(word) ? { ...word, text: textFor(word) } : word));
}
