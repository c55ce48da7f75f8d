// Says which of OCR's words are likely enough to be wrong to be worth a second reading, or a person's look.
import { flattenScripts } from '../text/text';
import { isEnglishWord } from '../text/vocabulary';
import { isFromOcr, type Word } from './lines';

/** A misreading seldom gives a word of the dictionary, and nothing shows a wrong digit. */
export type WordClass = 'number' | 'listed' | 'other';

/** The confidence under which a word is in doubt. training/flags/main.ts measures the errors that these are fitted to. */
const DOUBTFUL: Record<WordClass, number> = { number: 0.9, listed: 0.5, other: 0.8 };
// Most shorter strings of letters are in the dictionary.
const MIN_LISTED_LETTERS = 2;

export function classOf(text: string): WordClass {
  if (/\d/.test(text)) return 'number';
  const parts =
    flattenScripts(text)
      .replace(/['’]s\b/, '')
      .match(/\p{L}+/gu) ?? [];
  // A capital inside a word is a misreading, such as I for l.
  const isListed = (part: string): boolean =>
    part.length >= MIN_LISTED_LETTERS && !/\p{Ll}\p{Lu}/u.test(part) && isEnglishWord(part.toLowerCase());
  return parts.length > 0 && parts.every(isListed) ? 'listed' : 'other';
}

export function isDoubtful(word: Word): boolean {
  const { text, confidence } = word;
  // The first test spares most words the dictionary.
  return (
    isFromOcr(word) &&
    confidence < DOUBTFUL.number &&
    /[\p{L}\p{N}]/u.test(text) &&
    confidence < DOUBTFUL[classOf(text)]
  );
}
