// A phrase is text that knows where each of its letters is. Boxes are in pixels of the upright page.
import { commonest, sum } from '../util/collections';
import { widthOf, type Box } from '../core/geometry';
import type { Word } from '../core/lines';
import type { Reader } from '../core/page';
import type { TaskFlag } from '../api/taskResult';
import { flattenScripts, isInlineMaths, stripMarks, UNSPACED } from '../text/text';
import { RIGHT_TO_LEFT } from '../text/patterns';

/** Letters are this wide, compared with an ordinary one. */
const WIDTHS = { unspaced: 2, narrow: 0.55 };

/** A word with its flags. If its source is `ink` and it has a text, the model read it. */
export type CheckedWord = Word & { flags?: TaskFlag[] };

export interface Letter {
  text: string;
  box: Box;
  word: CheckedWord;
}

export type Phrase = readonly Letter[];

/** Readers give a box only to a word, so its letters share that out by their usual widths. */
export function lettersOf(word: CheckedWord): Letter[] {
  const spelt = isInlineMaths(word.text) && word.glyphs ? word.glyphs.map(({ text }) => text).join('') : word.text;
  const characters = [...stripMarks(flattenScripts(spelt))];
  const relativeWidth = (text: string): number =>
    UNSPACED.test(text) ? WIDTHS.unspaced : !word.monospace && /[.,:;'|!iljI1]/.test(text) ? WIDTHS.narrow : 1;
  const [left, top, right, bottom] = word.box;
  const total = sum(characters, relativeWidth);
  const isReversed = RIGHT_TO_LEFT.test(spelt);
  let done = 0;
  return characters.map((text) => {
    const [from, to] = [done, (done += relativeWidth(text))].map((share) => (share / total) * widthOf(word.box));
    return {
      text,
      word,
      box: isReversed ? [right - to, top, right - from, bottom] : [left + from, top, left + to, bottom],
    };
  });
}

export function phraseOf(words: readonly CheckedWord[]): Phrase {
  return words.flatMap(lettersOf);
}

/** Returns the space, if any, between a letter and the one before it. */
export function spaceBefore(phrase: Phrase, at: number): string {
  const [last, next] = [phrase[at - 1], phrase[at]];
  return at === 0 || last.word === next.word || (UNSPACED.test(last.text) && UNSPACED.test(next.text)) ? '' : ' ';
}

export function spell(phrase: Phrase): string {
  return phrase.map(({ text }, at) => spaceBefore(phrase, at) + text).join('');
}

export function wordsIn(phrase: Phrase): CheckedWord[] {
  return [...new Set(phrase.map(({ word }) => word))];
}

export function readerOf(phrase: Phrase): Reader {
  const source = commonest(phrase.map(({ word }) => word.source)) ?? 'ink';
  return source === 'ink' ? 'model' : source;
}

export function flagsOf(phrase: Phrase): TaskFlag[] {
  return [...new Set(wordsIn(phrase).flatMap(({ flags = [] }) => flags))];
}
