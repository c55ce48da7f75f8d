// The units of a merge. A number is one word, so that no merge makes a new number from the halves of two.
import { runsOf } from '../../util/collections';
import { align, gapsAround, type Pair } from './align';

const IDEOGRAPH = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]`;
const FIGURE_FILE = /\]\(\S*p\d+r\d+\.png\)/g;
const WORD = new RegExp(
  [
    FIGURE_FILE.source,
    String.raw`\[\^[\w-]+\]|</?[a-z][^<>\n]*>|#+|-{3,}`,
    String.raw`(?:[-+−](?:\\?\p{Sc})?)?\d+(?:[.,:/]\d+)*`,
    IDEOGRAPH,
    String.raw`(?:(?!${IDEOGRAPH})[\p{L}\p{N}\p{M}])+`,
    String.raw`\\?\S`,
  ].join('|'),
  'gu',
);
const OPENING_NUMBER = /^\s*\d+(?=[.)] )/;
const STOP = /^[.!?;]$/;
const UNSPACED_STOP = /^[。！？；]$/;
// In words, with its stop. A shorter one is a label or an abbreviation.
const MIN_SENTENCE = 3;

export interface Word {
  text: string;
  /** The same for two spellings that only the layout of an edition tells apart. */
  key: string;
  /** In UTF-16 units of its text. */
  start: number;
  end: number;
  /** It is the first of a sentence or a line. */
  opens: boolean;
}

export interface Worded {
  text: string;
  words: readonly Word[];
}

/** For each word that the end of a page or a column breaks in either edition, the length of its first part. */
export type BrokenWords = ReadonlyMap<string, number>;

/** Without what moves with the layout: a figure's file, a footnote's number, a heading's level, padding and escapes. */
function plain(text: string): string {
  return text
    .replace(FIGURE_FILE, ']()')
    .replace(/\[\^[\w-]+\]/g, '[^]')
    .replace(/^#+/, '#')
    .replace(/-{3,}/g, '---')
    .replace(/\\(?=[$~])/g, '');
}

/** Equal for two regions that have the same words. */
export function keyOf(text: string): string {
  return plain(text.replace(OPENING_NUMBER, '1')).replace(/\s+/g, ' ').trim();
}

/** A broken word is two words wherever it stands, so that it matches its parts. */
export function wordsOf(text: string, broken?: BrokenWords): Word[] {
  const words: Word[] = [];
  let sentenceStart = 0;
  const add = (own: string, start: number): void => {
    const last = words.at(-1);
    const space = text.slice(last?.end ?? 0, start);
    const isAfterStop = last && (UNSPACED_STOP.test(last.text) || (space !== '' && STOP.test(last.text)));
    const opens = !last || space.includes('\n') || (!!isAfterStop && words.length - sentenceStart >= MIN_SENTENCE);
    if (opens) sentenceStart = words.length;
    const key = !last && OPENING_NUMBER.test(text) ? '1' : /^[\w.,]+$/.test(own) ? own : plain(own);
    words.push({ text: own, key, start, end: start + own.length, opens });
  };
  for (const { 0: found, index } of text.matchAll(WORD)) {
    const cut = broken?.get(found) ?? found.length;
    add(found.slice(0, cut), index);
    if (cut < found.length) add(found.slice(cut), index + cut);
  }
  return words;
}

/** Not a mark, a tag or a link. */
export function isWordLike({ key }: Word): boolean {
  return /[\p{L}\p{N}]/u.test(key) && !key.startsWith('<');
}

/** The indices of the words, by sentence or line. */
export function sentencesOf(words: readonly Word[]): number[][] {
  return runsOf([...words.keys()], (_, at) => !words[at].opens);
}

/** Whole sentences and lines are matched first, so that a change starts and ends with them where it can. */
export function matchWords(a: readonly Word[], b: readonly Word[], by: 'key' | 'text' = 'key'): Pair[] {
  const [keysA, keysB] = [a, b].map((words) => words.map((word) => word[by]));
  const [inA, inB] = [a, b].map(sentencesOf);
  const spelt = (sentences: number[][], keys: string[]): string[] =>
    sentences.map((sentence) => sentence.map((at) => keys[at]).join('\n'));
  const whole = align(spelt(inA, keysA), spelt(inB, keysB)).flatMap(([one, other]) =>
    inA[one].map((at, index): Pair => [at, inB[other][index]]),
  );
  return gapsAround(whole, a.length, b.length).flatMap(({ start: [fromA, fromB], end: [toA, toB] }, at) => {
    const opens = (index: number): boolean => a[fromA + index].opens;
    const found = fromA < toA && fromB < toB ? align(keysA.slice(fromA, toA), keysB.slice(fromB, toB), opens) : [];
    return [...found.map(([one, other]): Pair => [fromA + one, fromB + other]), ...whole.slice(at, at + 1)];
  });
}
