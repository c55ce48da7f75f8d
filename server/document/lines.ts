import { commonest, median } from './collections';
import type { Glyph } from './drawing';
import { boxAround, type Box } from './geometry';
import { joinWords } from './text';

/** `ink` has seen that there is writing, and can't read it. */
export type Witness = 'text-layer' | 'line-reader' | 'ink';

/** A piece of evidence. Lengths are in pixels of the upright page. */
export interface Word {
  /** Empty where the witness is `ink`. It may hold the marks of text.ts. */
  text: string;
  box: Box;
  baseline: number;
  /** The font's size, or an estimate. */
  size: number;
  witness: Witness;
  /** Of its least sure character, on 0..1. */
  confidence: number;
  bold: boolean;
  italic: boolean;
  monospace: boolean;
  /** The width of its strokes, in font sizes. */
  weight: number;
  /** Words that look alike share it: a font's name and colour. Only the text layer has one. */
  face?: string;
  link?: string;
  /** The text layer's characters. */
  glyphs?: Glyph[];
  /** The PDF has text here that does not match what is drawn. */
  untrusted?: boolean;
  /** Its edges are much softer than those of the words around it. */
  blurred?: boolean;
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

export const PLAIN = { bold: false, italic: false, monospace: false } as const;

export function lineOf(words: Word[], angle?: number): Line {
  const typical = (value: (word: Word) => number): number =>
    words.every((word) => value(word) === value(words[0]))
      ? value(words[0])
      : median(words.flatMap((word) => Array<number>(Math.min(8, word.text.length || 1)).fill(value(word))));
  return {
    words,
    box: boxAround(words),
    baseline: typical((word) => word.baseline),
    size: typical((word) => word.size),
    angle,
  };
}

export function wordsOf(lines: readonly Line[]): Word[] {
  return lines.flatMap(({ words }) => words);
}

export function lineText({ words }: Pick<Line, 'words'>): string {
  return joinWords(words.map(({ text }) => text));
}

export function isUnread({ witness }: Word): boolean {
  return witness === 'ink';
}

/** Who read most of the words. */
export function witnessOf(lines: readonly Line[]): Witness {
  return commonest(wordsOf(lines).flatMap((word) => (isUnread(word) ? [] : word.witness))) ?? 'ink';
}
