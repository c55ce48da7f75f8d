// Decides whether a hyphen at a line's end is the typesetter's or part of the word. In doubt it stays, which loses nothing.

/** Files spell the same stroke as a hyphen-minus, a hyphen or a non-breaking hyphen. This goes inside a pattern. */
export const HYPHEN = '[-\u2010\u2011]';

/** What is known of the words around a break. Each is asked about in lower case. */
export interface Vocabulary {
  /** Whether it stands unbroken elsewhere in the text. */
  isSeen(word: string): boolean;
  /** Whether a dictionary has it, or nothing where there is none for the text's language. */
  isListed(word: string): boolean | undefined;
  /** Whether English has it, whatever the text's language. */
  isEnglish(word: string): boolean;
  /** Whether the text's typesetter is seen to break words. */
  hasBrokenWords(): boolean;
  /** Whether the typesetter is seen not to break words: many lines wrap, and none of them inside a word. */
  keepsWordsWhole(): boolean;
}

/** The letters on the two sides of a hyphen, as printed, and what else is known of it. */
export interface HyphenAtBreak {
  head: string;
  tail: string;
  /** The word has another hyphen. */
  isCompound: boolean;
  /** The word has digits, or the signs of a path. */
  isCode: boolean;
  /** A conjunction follows, as in "pre- and post-war". */
  isSuspended: boolean;
  /** The words around it are English, as in a title that a text in another language cites. */
  isAmidEnglish: boolean;
  /** The typesetter is likely to have broken words, as in justified text. */
  breaksWords: boolean;
}

const setOf = (words: string): ReadonlySet<string> => new Set(words.split(' '));

// A dictionary lists many two-letter words that are more often syllables. These are the ones that compounds have.
const SHORT_HEADS = setOf('no on in up by go so to do');
const SHORT_TAILS = setOf('up in on by to go do of');
// A hyphen is right after these, before any word.
const PREFIXES = setOf('re co de ex pre post anti multi semi mid eco neo pro');
// After these it may tell two words apart: to "re-sign" is not to resign, and a "co-op" is no coop.
const TELLING_PREFIXES = setOf('re co non');
// A hyphen is right after these, even before what is no word.
const SURE_HEADS = setOf('non self quasi cross well half');
// A hyphen is right before these, even after what is no word.
const SURE_TAILS = setOf(
  'based like free related specific driven dependent independent induced mediated oriented level type style only aware',
);
// These are words, but more often the endings of words and names.
const ENDINGS = setOf(
  'able ability ably ally ant ants age ate ion ions less ness ship hood let ling ting ding ring king ping ted red led ties tic son ton',
);
// French, Portuguese and Russian, which have no dictionary here, join these pronouns and particles with a hyphen.
const CLITICS = setOf(
  'il ils elle elles nous vous moi même mêmes être là dessus dessous lhe lhes feira либо нибудь таки',
);
// Letters. Shorter words are often syllables.
const MIN_WORD = 3;
const MIN_SURE_WORD = 5;

/** Whether the hyphen is the typesetter's. */
export function isBroken(hyphen: HyphenAtBreak, vocabulary: Vocabulary): boolean {
  const head = hyphen.head.toLowerCase();
  const tail = hyphen.tail.toLowerCase();
  if (head.length < 2 || tail.length < 2 || vocabulary.isSeen(`${head}-${tail}`)) return false;
  // Typesetters don't break a compound at a second place: "day-to-day" holds no "today".
  if (hyphen.isCompound && isWord(head, vocabulary) && isWord(tail, vocabulary)) return false;
  if (vocabulary.isSeen(head + tail)) return true;
  const isCapitals = !/\p{Ll}/u.test(hyphen.head + hyphen.tail);
  if (/^[\p{Lu}\p{Lt}]/u.test(hyphen.tail) && !isCapitals) return false;

  const tailStands = SHORT_TAILS.has(tail) || (isLongWord(tail, vocabulary) && !ENDINGS.has(tail));
  if (vocabulary.isListed(head + tail))
    return !(vocabulary.keepsWordsWhole() && TELLING_PREFIXES.has(head) && tailStands);
  // An acronym is such as "PDF", "mRNA" or "iPhone".
  const isAcronym = /\p{Lu}$|^\p{Ll}\p{Lu}/u.test(hyphen.head) && (tailStands || !/\p{Ll}/u.test(hyphen.head));
  if (isCapitals || isAcronym || hyphen.isSuspended || hyphen.isCode) return false;
  return isBrokenUnknownWord({ ...hyphen, head, tail }, tailStands, vocabulary);
}

/** Judges a word that is neither seen nor listed, by whether its two parts could stand alone. They are in lower case. */
function isBrokenUnknownWord(
  { head, tail, breaksWords, isAmidEnglish }: HyphenAtBreak,
  tailStands: boolean,
  vocabulary: Vocabulary,
): boolean {
  const hasDictionary = vocabulary.isListed(tail) !== undefined;
  if (!hasDictionary) {
    const stands = (part: string): boolean =>
      isLongWord(part, vocabulary) || (isAmidEnglish && part.length >= MIN_WORD && vocabulary.isEnglish(part));
    const isEnglishWord = isAmidEnglish && vocabulary.isEnglish(head + tail);
    return isEnglishWord || (breaksWords && !CLITICS.has(tail) && !(stands(head) && stands(tail)));
  }
  const headStands = PREFIXES.has(head) || SHORT_HEADS.has(head) || isLongWord(head, vocabulary);
  if ((headStands && tailStands) || SURE_HEADS.has(head) || SURE_TAILS.has(tail)) return false;
  if (tailStands && tail.length >= MIN_SURE_WORD && !vocabulary.hasBrokenWords()) return false;
  if ((headStands || tailStands) && vocabulary.keepsWordsWhole()) return false;
  return breaksWords || !tailStands;
}

export function isWord(word: string, vocabulary: Vocabulary): boolean {
  return vocabulary.isSeen(word) || vocabulary.isListed(word) === true;
}

function isLongWord(word: string, vocabulary: Vocabulary): boolean {
  return word.length >= MIN_WORD && isWord(word, vocabulary);
}
