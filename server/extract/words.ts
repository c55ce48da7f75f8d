// Small helpers for making and changing words. Lengths are in pixels of the deskewed page.
import { median, minBy } from '../util/collections';
import { marksBy, type PagePrimitives } from '../core/analysis';
import { ASCENT, DESCENT } from '../core/drawing';
import { overlapX, type Box } from '../core/geometry';
import { isLevel, PLAIN, wordsOf, type Line, type Word } from '../core/lines';
import { hasLetterOrDigit } from '../text/text';

export const levelWords = (lines: readonly Line[]): Word[] => wordsOf(lines.filter(isLevel));
export const usualSize = (words: readonly Word[]): number => median(words.map(({ size }) => size));

/** Joins the texts of glyphs or characters, with nothing between them. */
export const spelling = (items: readonly { text: string }[]): string => items.map(({ text }) => text).join('');

/** Whether the glyphs have no more than this many different texts. */
export function showsAtMost(glyphs: readonly { text: string }[], count: number): boolean {
  const texts = new Set<string>();
  return glyphs.every(({ text }) => texts.add(text).size <= count);
}

/** A word's box is as high as its font, whatever letters it has. */
export function wordBox(left: number, right: number, baseline: number, size: number): Box {
  return [left, baseline - ASCENT * size, right, baseline + DESCENT * size];
}

/** Returns the baseline of text whose box is centred on `y`. */
export const baselineAt = (y: number, size: number): number => y + (ASCENT - 0.5) * size;

export function unreadWord(box: Box, { baseline, size, weight }: Pick<Word, 'baseline' | 'size' | 'weight'>): Word {
  return { ...PLAIN, text: '', box, baseline, size, source: 'ink', confidence: 0, weight };
}

/** Returns the word that is nearest to the box along the x axis. */
export function nearestAcross(box: Box, words: readonly Word[]): Word | undefined {
  return minBy(words, (word) => -overlapX(word.box, box));
}

/** Keeps the rules, bars, fills and graphics that pass. */
export function keepMarks(primitives: PagePrimitives, passes: (box: Box) => boolean): PagePrimitives {
  return { ...primitives, ...marksBy((boxesOf) => boxesOf(primitives).filter(passes)), pictures: primitives.pictures };
}

export const isAlphanumeric = ({ text }: { text: string }): boolean => hasLetterOrDigit(text);
export const isInked = ({ text }: { text: string }): boolean => text.trim() !== '';

/** Makes a word at the size and on the baseline of a line. */
export function wordAt({ words: [first], size, baseline }: Line, [left, , right]: Box, reading: Partial<Word>): Word {
  const box = wordBox(left, right, baseline, size);
  return { ...first, box, size, baseline, glyphs: first.glyphs && [], link: undefined, untrusted: false, ...reading };
}
