// Says which of OCR's words are likely enough to be wrong to be worth a second reading, or a person's look.
import { flattenScripts, hasLetterOrDigit } from '../text/text';
import { isEnglishWord } from '../text/vocabulary';
import { sum } from '../util/collections';
import { widthOf } from './geometry';
import { hasScript, isFromOcr, isUnread, SURE_WORD, wordsOf, type Line, type Word } from './lines';

/** A misreading seldom gives a word of the dictionary, and nothing shows a wrong digit. */
export type WordClass = 'number' | 'listed' | 'unlisted' | 'otherScript';

/**
 * The confidence under which a word is in doubt. There, about one number or listed word in ten is wrong, and over half of the unlisted words.
 * training/flags/main.ts measures this, for the Latin script.
 */
const DOUBTFUL: Record<WordClass, number> = { number: 0.8, listed: 0.5, unlisted: 0.7, otherScript: SURE_WORD };
const HIGHEST = Math.max(...Object.values(DOUBTFUL));
// Most shorter strings of letters are in the dictionary.
const MIN_LISTED_LETTERS = 2;
// On a handwritten page OCR is unsure of this many words at least, and they and the unread ink are this share of the writing.
const HANDWRITTEN = { words: 6, share: 0.55 };
// OCR is unsure of most mathematics too, so only words of prose count.
const PROSE_WORD = /^\p{P}*\p{sc=Latin}{3,}\p{P}*$/u;

export function classOf(word: Word): WordClass {
  const text = flattenScripts(word.text);
  if (/\d/.test(text)) return 'number';
  if (hasScript(word) || /(?!\p{sc=Latin})\p{L}/u.test(text)) return 'otherScript';
  const parts = text.replace(/['’]s\b/, '').match(/\p{L}+/gu) ?? [];
  // A capital inside a word is a misreading, such as I for l.
  const isListed = (part: string): boolean =>
    part.length >= MIN_LISTED_LETTERS && !/\p{Ll}\p{Lu}/u.test(part) && isEnglishWord(part.toLowerCase());
  return parts.length > 0 && parts.every(isListed) ? 'listed' : 'unlisted';
}

export function isDoubtful(word: Word): boolean {
  // Most words are spared the dictionary.
  if (!isFromOcr(word) || word.confidence >= HIGHEST || !hasLetterOrDigit(word.text)) return false;
  return word.confidence < DOUBTFUL[classOf(word)];
}

/** Whether OCR has tried these lines, and is as unsure of them as it is of handwriting. */
export function looksHandwritten(lines: readonly Line[]): boolean {
  const words = wordsOf(lines).filter((word) => !hasScript(word) && (isUnread(word) || PROSE_WORD.test(word.text)));
  const weak = words.filter(({ confidence }) => confidence < SURE_WORD);
  const lengthOf = (some: readonly Word[]): number => sum(some, ({ box }) => widthOf(box));
  return weak.filter(isFromOcr).length >= HANDWRITTEN.words && lengthOf(weak) > HANDWRITTEN.share * lengthOf(words);
}
