import { isUnread, lineOf, placeWords, wordsOf, type Line, type Word } from '../core/lines';
import type { Span } from '../core/page';
import { HOLE, spanOf } from './differences';

/** A text that was made from words, with each word's place in it. */
export class Evidence {
  readonly text: string;
  readonly words: { word: Word; span: Span }[];

  constructor(text: string, words: readonly Word[]) {
    this.text = text;
    this.words = placeWords(text, words).map(({ word, start, end }) => ({ word, span: spanOf(text, start, end) }));
  }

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

/** The lines with a mark in the place of each unread word. */
export function withHoles(lines: readonly Line[]): Line[] {
  if (!wordsOf(lines).some(isUnread)) return [...lines];
  return lines.map(({ words, angle }) =>
    lineOf(
      words.map((word) => (isUnread(word) ? { ...word, text: HOLE } : word)),
      angle,
    ),
  );
}
