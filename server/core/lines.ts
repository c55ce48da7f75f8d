import { commonest, median, sum } from '../util/collections';
import type { Glyph } from './drawing';
import { boxAround, widthOf, type Box } from './geometry';
import type { Script } from './scripts';
import { ITEM_LABEL, SECTION_NUMBER } from '../text/patterns';
import { flattenScripts, joinWords, stripMarks, UNSPACED } from '../text/text';

/** Where a word's text comes from. `line-reader` is OCR, and `ink` is writing that nothing has read. */
export type TextSource = 'text-layer' | 'line-reader' | 'ink';

/** Another reading of a character or a word. `odds` is its probability, over that of the reading that OCR gave. */
export interface Rival {
  text: string;
  odds: number;
}

/** A rival with lower odds is not kept. */
export const MIN_ODDS = 0.005;

/** A word as it was found on the page. Lengths are in pixels of the upright page. */
export interface Word {
  /** Empty where the source is `ink`. It may hold the marks of text.ts. */
  text: string;
  box: Box;
  baseline: number;
  /** The font's size, or an estimate. */
  size: number;
  source: TextSource;
  /** The probability of its least certain character. */
  confidence: number;
  bold: boolean;
  italic: boolean;
  monospace: boolean;
  /** The width of its strokes, in font sizes. */
  weight: number;
  /** The font's name and colour, which only the text layer gives. */
  face?: string;
  link?: string;
  /** The text layer's characters. */
  glyphs?: Glyph[];
  /** The PDF has text here that does not match what is drawn. */
  untrusted?: boolean;
  /** What a scan's own OCR layer has here, where that is another word, or where this is unread. */
  layerText?: string;
  /** What else OCR may have seen here, likeliest first, without the punctuation at its ends. */
  rivals?: Rival[];
  /** It stands for a form's checkbox, or is part of a field's value. */
  field?: 'checkbox' | 'value';
  /** Its line is in this script, which the OCR engine lacks. Tesseract has read it, unless it is unread. */
  script?: Script;
  /** It is unread because its script's data could not be had. This says why, and what to do. */
  lack?: string;
  /** Its edges are much softer than those of the words around it. */
  blurred?: boolean;
  /** A line is drawn through it. Where it has glyphs, they say through which part. */
  struck?: boolean;
  /** It is known only from pixels, and a line crosses part of it. */
  mayBeStruck?: boolean;
  /** It is no writing, or not only: it stands for a box that blacks text out, or for a line to write an answer on. */
  standsFor?: 'redaction' | 'blank';
}

/** Words on one baseline, with no gap wide enough to part two columns. */
export interface Line {
  /** In reading order. */
  words: Word[];
  box: Box;
  baseline: number;
  size: number;
  /** Radians, clockwise. Only a line that is not level has one. */
  angle?: number;
}

/** A font size in pixels. The letters of smaller type run together when they are drawn. */
export const MIN_DRAWN_SIZE = 6;

/** OCR confidence, on 0..1. A word under it is worth the page model's time. */
export const SURE_WORD = 0.8;
// A line with at least this many words is running text.
const MIN_PROSE_WORDS = 6;
// In font sizes.
const UNREAD_WORD_WIDTH = 3;
// A word counts towards its line's size and baseline once for each character, up to this many.
const MAX_WORD_WEIGHT = 8;
// A word of at most this many characters may also be part of a later one.
const SHORT_WORD = 3;

export const PLAIN = { bold: false, italic: false, monospace: false } as const;

export function lineOf(words: Word[], angle?: number): Line {
  const typical = (value: (word: Word) => number): number =>
    words.every((word) => value(word) === value(words[0]))
      ? value(words[0])
      : median(
          words.flatMap((word) => Array<number>(Math.min(MAX_WORD_WEIGHT, word.text.length || 1)).fill(value(word))),
        );
  return {
    words,
    box: boxAround(words),
    baseline: typical((word) => word.baseline),
    size: typical((word) => word.size),
    angle,
  };
}

export function wordsOf(lines: readonly Line[]): Word[] {
  // This is called for nearly every line of a page, and `flatMap` takes several times as long.
  const all: Word[] = [];
  for (const { words } of lines) for (const word of words) all.push(word);
  return all;
}

/** Replaces each word with none, one or several. A line that loses all its words is dropped. */
export function replaceWords(lines: readonly Line[], replace: (word: Word, line: Line) => Word | Word[]): Line[] {
  return lines.flatMap((line) => {
    const words = line.words.flatMap((word) => replace(word, line));
    if (words.length === line.words.length && words.every((word, at) => word === line.words[at])) return line;
    return words.length > 0 ? lineOf(words, line.angle) : [];
  });
}

export function lineText({ words }: Pick<Line, 'words'>): string {
  return joinWords(words.map(({ text }) => text));
}

/** Where each word stands in a text that was made from them. One that is not there is left out. */
export function placeWords(text: string, words: readonly Word[]): { word: Word; start: number; end: number }[] {
  let cursor = 0;
  return words.flatMap((word) => {
    // A hyphen at the end of a line may have been taken out.
    const spelt = word.text.replace(/(?<=.)[-\u2010\u2011]$/, '');
    const start = spelt === '' ? -1 : text.indexOf(spelt, cursor);
    if (start < 0) return [];
    const skipped = stripMarks(text.slice(cursor, start)).trim();
    if (spelt.length > SHORT_WORD || skipped.length < SHORT_WORD) cursor = start + spelt.length;
    return { word, start, end: start + spelt.length };
  });
}

/** Whether a cell's edge clips the word. What stands after it is then another cell, however near. */
export function isCutOff({ glyphs }: Word): boolean {
  return glyphs?.at(-1)?.cutOff === true;
}

export const isUnread = ({ source }: Word): boolean => source === 'ink';
export const isFromOcr = ({ source }: Word): boolean => source === 'line-reader';
export const isFromTextLayer = ({ source }: Word): boolean => source === 'text-layer';
export const hasScript = ({ script }: Word): boolean => script !== undefined;
export const isLevel = ({ angle }: Line): boolean => angle === undefined;

/** Says, once for each script, why its words among these are unread. */
export function lacksOf(lines: readonly Line[]): string[] {
  return [...new Set(wordsOf(lines).flatMap(({ lack }) => lack ?? []))];
}

/** The source of most of the words that have been read. */
export function textSourceOf(lines: readonly Line[]): TextSource {
  return commonest(wordsOf(lines).flatMap((word) => (isUnread(word) ? [] : word.source))) ?? 'ink';
}

/** The line's text, with subscripts and superscripts as ordinary characters. */
export function plainText(line: Pick<Line, 'words'>): string {
  return flattenScripts(lineText(line));
}

/** Counts the words of two or more letters. Two Chinese characters count as one, and so does unread ink of a word's width. */
export function countWords({ words }: Pick<Line, 'words'>): number {
  return sum(words, (word) => {
    if (isUnread(word)) return widthOf(word.box) / word.size / UNREAD_WORD_WIDTH;
    return UNSPACED.test(word.text) ? word.text.length / 2 : Number(/^[^\uFDD0]*\p{L}{2}/u.test(word.text));
  });
}

export function isProse(line: Line): boolean {
  return countWords(line) >= MIN_PROSE_WORDS;
}

/** Whether the line is a bullet or a number with nothing after it. */
export function isMarker(line: Line): boolean {
  const text = plainText(line);
  return (
    line.words.length === 1 && (ITEM_LABEL.test(text) || SECTION_NUMBER.test(text) || /^[^\p{L}\p{N}]$|^o$/u.test(text))
  );
}
