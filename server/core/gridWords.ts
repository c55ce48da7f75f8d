// Words of a screenshot's listing, which were read cell by cell on its monospace grid.
import { sum } from '../util/collections';
import { widthOf } from './geometry';
import { isUnread, wordsOf, type Line, type Word } from './lines';

// Where the listings have this share of a picture's characters, the rest is their window.
const MIN_MAIN_SHARE = 0.3;
/** In font sizes. Unread ink counts as letters of this width, so that a page with no OCR is not judged by its listings alone. */
const LETTER_WIDTH = 0.5;

/** A stretch of a word, in UTF-16 units, that could not be told. */
export interface CellDoubt {
  at: number;
  length: number;
  /** With `wrapped`, the editor broke the line before the word. With `missing`, a blank beside it may be the rival. */
  cause: 'unsure' | 'unread' | 'wrapped' | 'missing';
  /** The next likeliest reading. */
  rival?: string;
}

export interface GridWord extends Word {
  /** All three count from 0. A wrapped line keeps its number, and its columns go on. */
  place: { listing: number; line: number; column: number };
  doubts: CellDoubt[];
}

export const isGridWord = (word: Word): word is GridWord => 'place' in word;
export const isGridLine = (line: Line): line is Line & { words: GridWord[] } => line.words.every(isGridWord);

/** Whether the lines are those of a screenshot of code. What else it shows is not worth the page model's time. */
export function isMostlyListings(lines: readonly Line[]): boolean {
  const lengthOf = (some: readonly Line[]): number =>
    sum(wordsOf(some), (word) => (isUnread(word) ? widthOf(word.box) / (LETTER_WIDTH * word.size) : word.text.length));
  return lengthOf(lines.filter(isGridLine)) > MIN_MAIN_SHARE * lengthOf(lines);
}

/** The text of words that are on one grid, and where each of them starts in it. */
export function gridText(words: readonly GridWord[]): { text: string; starts: number[] } {
  const margin = words.reduce((least, { place }) => Math.min(least, place.column), Infinity);
  let [text, lineStart, line] = ['', 0, words[0].place.line];
  const starts = words.map((word) => {
    const { place } = word;
    if (place.line !== line) {
      text += '\n'.repeat(Math.max(1, place.line - line));
      [lineStart, line] = [text.length, place.line];
    }
    text = text.padEnd(lineStart + place.column - margin) + word.text;
    return text.length - word.text.length;
  });
  return { text, starts };
}
