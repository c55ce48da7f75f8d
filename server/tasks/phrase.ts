// Text that remembers where each of its letters is. Boxes are in pixels of the upright page.
import { commonest, sum } from '../util/collections';
import { widthOf, type Box } from '../core/geometry';
import type { Word } from '../core/lines';
import type { Reader } from '../core/page';
import type { TaskFlag } from '../api/taskResult';
import { flattenScripts, isInlineMaths, stripMarks, UNSPACED } from '../text/text';
import { RIGHT_TO_LEFT } from '../text/patterns';

/** With the doubts about it. Ink that has a text was read by the model. */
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
  const shareOf = (text: string): number =>
    UNSPACED.test(text) ? 2 : !word.monospace && /[.,:;'|!iljI1]/.test(text) ? 0.55 : 1;
  const [left, top, right, bottom] = word.box;
  const [total, isReversed] = [sum(characters, shareOf), RIGHT_TO_LEFT.test(spelt)];
  let done = 0;
  return characters.map((text) => {
    const [from, to] = [done, (done += shareOf(text))].map((share) => (share / total) * widthOf(word.box));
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

/** What stands between a letter and the one before it. */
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

export function doubtsAbout(phrase: Phrase): TaskFlag[] {
  return [...new Set(wordsIn(phrase).flatMap(({ flags = [] }) => flags))];
}
