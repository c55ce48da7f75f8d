// Cuts Markdown into the units that are diffed: tokens for the source map, and larger words for the three-way merge.
import { CJK_LETTER } from '../../../text/patterns';
import type { IndexPair } from '../../../text/similarity';
import { runsOf } from '../../../util/collections';
import { gapsAround, patienceDiff, plainDiff } from './patience';

const LETTERS = String.raw`${CJK_LETTER}|(?:(?!${CJK_LETTER})[\p{L}\p{N}\p{M}])+`;
const TOKEN = new RegExp(String.raw`${LETTERS}|\S`, 'gu');
const FIGURE_FILE = /\]\(\S*p\d+r\d+\.png\)/g;
const MARKUP = String.raw`\[\^[\w-]+\]|</?[a-z][^<>\n]*>|#+|-{3,}`;
/** A number is one word, so that no merge makes a new number from the halves of two. */
const NUMBER = String.raw`(?:[-+−](?:\\?\p{Sc})?)?\d+(?:[.,:/]\d+)*`;
const WORD = new RegExp([FIGURE_FILE.source, MARKUP, NUMBER, LETTERS, String.raw`\\?\S`].join('|'), 'gu');
const LIST_NUMBER = /^\s*\d+(?=[.)] )/;
const STOP = /^[.!?;]$/;
const UNSPACED_STOP = /^[。！？；]$/;
/** This counts the stop. Anything shorter is a label or an abbreviation. */
const MIN_SENTENCE_WORDS = 3;

export interface DiffToken {
  text: string;
  /** The offset in its text, in UTF-16 units. */
  start: number;
}

export interface DiffWord extends DiffToken {
  end: number;
  /** Two spellings have the same key if only the layout of an edition tells them apart. */
  key: string;
  /** The start of a line counts as the start of a sentence. */
  startsSentence: boolean;
}

export interface DiffText {
  text: string;
  words: readonly DiffWord[];
}

/** Maps each word that a page or a column breaks, in either edition, to the length of its first part. */
export type BrokenWords = ReadonlyMap<string, number>;

export function tokensOf(text: string): DiffToken[] {
  return Array.from(text.matchAll(TOKEN), ({ 0: token, index }) => ({ text: token, start: index }));
}

export function matchTokens(a: readonly { text: string }[], b: readonly { text: string }[]): IndexPair[] {
  const [textsA, textsB] = [a, b].map((tokens) => tokens.map(({ text }) => text));
  return plainDiff(textsA, textsB);
}

/** Removes what depends on the layout: a figure's file, a footnote's number, a heading's level, padding and escapes. */
function withoutLayout(text: string): string {
  return text
    .replace(FIGURE_FILE, ']()')
    .replace(/\[\^[\w-]+\]/g, '[^]')
    .replace(/^#+/, '#')
    .replace(/-{3,}/g, '---')
    .replace(/\\(?=[$~])/g, '');
}

/** Two texts that have the same words get the same key. */
export function keyOf(text: string): string {
  return withoutLayout(text.replace(LIST_NUMBER, '1')).replace(/\s+/g, ' ').trim();
}

/** A broken word becomes two words wherever it stands, so that it matches its parts. */
export function wordsOf(text: string, broken?: BrokenWords): DiffWord[] {
  const words: DiffWord[] = [];
  let sentenceStart = 0;
  const add = (word: string, start: number): void => {
    const last = words.at(-1);
    const startsSentence = !last || endsSentence(last, text.slice(last.end, start), words.length - sentenceStart);
    if (startsSentence) sentenceStart = words.length;
    const key = !last && LIST_NUMBER.test(text) ? '1' : /^[\w.,]+$/.test(word) ? word : withoutLayout(word);
    words.push({ text: word, key, start, end: start + word.length, startsSentence });
  };
  for (const { 0: found, index } of text.matchAll(WORD)) {
    const cut = broken?.get(found) ?? found.length;
    add(found.slice(0, cut), index);
    if (cut < found.length) add(found.slice(cut), index + cut);
  }
  return words;
}

function endsSentence({ text }: DiffWord, spaceAfter: string, wordCount: number): boolean {
  const isStop = UNSPACED_STOP.test(text) || (spaceAfter !== '' && STOP.test(text));
  return spaceAfter.includes('\n') || (isStop && wordCount >= MIN_SENTENCE_WORDS);
}

/** Punctuation, tags and links are not content. */
export function isContentWord({ key }: DiffWord): boolean {
  return /[\p{L}\p{N}]/u.test(key) && !key.startsWith('<');
}

/** Groups the indices of the words by sentence or line. */
export function sentencesOf(words: readonly DiffWord[]): number[][] {
  return runsOf([...words.keys()], (_, at) => !words[at].startsSentence);
}

/** Whole sentences and lines are matched first, so that a change starts and ends with them where it can. */
export function matchWords(a: readonly DiffWord[], b: readonly DiffWord[], by: 'key' | 'text' = 'key'): IndexPair[] {
  const [keysA, keysB] = [a, b].map((words) => words.map((word) => word[by]));
  const [sentencesA, sentencesB] = [a, b].map(sentencesOf);
  const spell = (sentences: number[][], keys: string[]): string[] =>
    sentences.map((sentence) => sentence.map((at) => keys[at]).join('\n'));
  const whole = patienceDiff(spell(sentencesA, keysA), spell(sentencesB, keysB)).flatMap(([inA, inB]) =>
    sentencesA[inA].map((at, index): IndexPair => [at, sentencesB[inB][index]]),
  );
  return gapsAround(whole, a.length, b.length).flatMap(({ start: [fromA, fromB], end: [toA, toB] }, at) => {
    const startsSentence = (index: number): boolean => a[fromA + index].startsSentence;
    const found =
      fromA < toA && fromB < toB ? patienceDiff(keysA.slice(fromA, toA), keysB.slice(fromB, toB), startsSentence) : [];
    return [...found.map(([inA, inB]): IndexPair => [fromA + inA, fromB + inB]), ...whole.slice(at, at + 1)];
  });
}
