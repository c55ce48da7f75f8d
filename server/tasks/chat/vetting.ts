// Decides whether a model's reply can be the translation of a text. It can't tell whether the meaning is right.
import type { Reply } from '../../api/task';
import { CJK_LETTER } from '../../text/patterns';
import { isNumber, termsOf } from '../terms';
import { ADDRESS, MARK } from './literals';

/** A translation's length lies between these multiples of its source's, give or take `slack` letters. */
const LENGTH = { least: 0.4, most: 2.2, slack: 20 };
/** A Chinese or Japanese letter, or a Korean syllable, says as much as this many Latin letters. */
const DENSE_LETTER_LENGTH = 3;
const DENSE_LETTER = new RegExp(String.raw`${CJK_LETTER}|\p{sc=Hangul}`, 'gu');
/** A shorter number may stand for a word, such as a month, so it counts only if another has taken its place. */
const MIN_DIGITS = 3;

const FENCE = /^\s*```.*$/gm;
/** Models like to wrap their reply. The second group is what is inside. */
const WRAPPED = /^(\*\*|["`])((?:(?!\1).)+)\1$/;
const SPACE_IN_NUMBER = /(?<=\d)[ \u00A0\u2009\u202F'’](?=\d{3}(?!\d))/g;

/** Gives the translation on one line, or nothing if the reply can't be one. `source` has marks in place of its literals. */
export function translationIn({ text, isTruncated }: Reply, source: string): string | undefined {
  const lines = text
    .replace(FENCE, '')
    .split('\n')
    .map((line) => line.replace(/[\s\p{Cc}\uFDD0-\uFDEF]+/gu, ' ').trim())
    .filter(Boolean);
  // The first of two lines may only announce the translation.
  const [line, ...remarks] = lines.length > 1 && /[:：]\**$/.test(lines[0]) ? lines.slice(1) : lines;
  if (isTruncated || line === undefined || remarks.length > 0 || ADDRESS.test(line)) return undefined;
  const translation = /^\s*[\p{Pi}"„*`]/u.test(source) ? line : line.replace(WRAPPED, '$2');
  const [ours, theirs] = [source, translation].map(lengthOf);
  const isAsLong = theirs >= LENGTH.least * (ours - LENGTH.slack) && theirs <= LENGTH.most * ours + LENGTH.slack;
  return isAsLong && /\p{L}/u.test(translation) && marksIn(translation) === marksIn(source) ? translation : undefined;
}

/** Gives the numbers that only one of the two has. With `isStrict`, short ones always count. */
export function changedNumbers(
  source: string,
  translation: string,
  isStrict: boolean,
): { lost: string[]; added: string[] } {
  const [lost, added] = [onlyIn(source, translation), onlyIn(translation, source)];
  const counts = (number: string): boolean =>
    isStrict || (lost.length > 0 && added.length > 0) || number.replace(/\D/g, '').length >= MIN_DIGITS;
  return { lost: lost.filter(counts), added: added.filter(counts) };
}

/** A space between digits may part two numbers, or the thousands of one. */
function onlyIn(text: string, other: string): string[] {
  const spellings = (own: string): string[] => {
    const bare = own.replace(MARK, ' ');
    return [bare, bare.replace(SPACE_IN_NUMBER, '')];
  };
  const known = new Set(spellings(other).flatMap((own) => termsOf(own).map(({ key }) => key)));
  const [apart, together] = spellings(text).map((own) =>
    termsOf(own)
      .filter((term) => isNumber(term) && !known.has(term.key))
      .map(({ start, end }) => own.slice(start, end)),
  );
  return together.length < apart.length ? together : apart;
}

function lengthOf(text: string): number {
  return text.replace(DENSE_LETTER, '.'.repeat(DENSE_LETTER_LENGTH)).trim().length;
}

function marksIn(text: string): string {
  return Array.from(text.matchAll(MARK), ([, number]) => number)
    .sort()
    .join();
}
