// Whether a hyphen at a line's end is the typesetter's or the word's own. In doubt it stays, since the reader can then still tell.

/** Files spell the same stroke as a hyphen-minus, a hyphen or a non-breaking hyphen. This goes inside a pattern. */
export const HYPHEN = '[-\u2010\u2011]';

/** What is known of the words around a break. Each is asked about in lower case. */
export interface Vocabulary {
  /** It stands whole elsewhere in the text. */
  isSeen(word: string): boolean;
  /** Whether a dictionary has it, or nothing where there is none for the text's language. */
  isListed(word: string): boolean | undefined;
  /** Whether the text's typesetter is seen to break words. */
  hasBrokenWords?(): boolean;
  /** Whether it is seen not to: many lines wrap, and none in a word. */
  keepsWordsWhole?(): boolean;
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
  /** The typesetter is likely to have broken words, as in justified text. */
  breaksWords: boolean;
}

const setOf = (words: string): ReadonlySet<string> => new Set(words.split(' '));

// Dictionaries list many pairs of letters that are more often syllables. These are the ones that compounds have.
const SHORT_HEADS = setOf('no on in up by go so to do');
const SHORT_TAILS = setOf('up in on by to go do of');
// A hyphen is right after these, before any word.
const PREFIXES = setOf('re co de ex pre post anti multi semi mid eco neo pro');
// After these it may tell two words apart: to "re-sign" is not to resign, and a "co-op" is no coop.
const TELLING_PREFIXES = setOf('re co non');
// It is right after these, before anything.
const SURE_HEADS = setOf('non self quasi cross well half');
// The same for what comes before these.
const SURE_TAILS = setOf(
  'based like free related specific driven dependent independent induced mediated oriented level type style only aware',
);
// These are words, but more often the endings of words and names.
const ENDINGS = setOf(
  'able ability ably ally ant ants age ate ion ions less ness ship hood let ling ting ding ring king ping ted red led ties tic son ton',
);
// Where there is no dictionary: the pronouns and particles that French, Portuguese and Russian join with a hyphen.
const CLITICS = setOf(
  'il ils elle elles nous vous moi même mêmes être là dessus dessous lhe lhes feira либо нибудь таки',
);
// Letters. Shorter words are often syllables.
const MIN_WORD = 3;
const MIN_SURE_WORD = 5;

/** Whether the hyphen is the typesetter's. */
export function isBroken(hyphen: HyphenAtBreak, vocabulary: Vocabulary): boolean {
  const { isCompound, isCode, isSuspended, breaksWords } = hyphen;
  const [head, tail] = [hyphen.head.toLowerCase(), hyphen.tail.toLowerCase()];
  const isWord = (word: string): boolean => vocabulary.isSeen(word) || vocabulary.isListed(word) === true;
  if (head.length < 2 || tail.length < 2 || vocabulary.isSeen(`${head}-${tail}`)) return false;
  // Typesetters don't break a compound at a second place: "day-to-day" holds no "today".
  if (isCompound && isWord(head) && isWord(tail)) return false;
  if (vocabulary.isSeen(head + tail)) return true;
  const isCapitals = !/\p{Ll}/u.test(hyphen.head + hyphen.tail);
  if (/^[\p{Lu}\p{Lt}]/u.test(hyphen.tail) && !isCapitals) return false;

  const headStands = PREFIXES.has(head) || SHORT_HEADS.has(head) || (head.length >= MIN_WORD && isWord(head));
  const tailStands = SHORT_TAILS.has(tail) || (tail.length >= MIN_WORD && isWord(tail) && !ENDINGS.has(tail));
  const keepsWordsWhole = vocabulary.keepsWordsWhole?.() === true;
  if (vocabulary.isListed(head + tail)) return !(keepsWordsWhole && TELLING_PREFIXES.has(head) && tailStands);
  // Such as "PDF", "mRNA" and "iPhone".
  const isAcronym = /\p{Lu}$|^\p{Ll}\p{Lu}/u.test(hyphen.head);
  if (isCapitals || isSuspended || isCode || (isAcronym && (tailStands || !/\p{Ll}/u.test(hyphen.head)))) return false;

  if (vocabulary.isListed(tail) === undefined) {
    const areWords = [head, tail].every((part) => part.length >= MIN_WORD && isWord(part));
    return breaksWords && !areWords && !CLITICS.has(tail);
  }
  if ((headStands && tailStands) || SURE_HEADS.has(head) || SURE_TAILS.has(tail)) return false;
  if (tailStands && tail.length >= MIN_SURE_WORD && !vocabulary.hasBrokenWords?.()) return false;
  if (keepsWordsWhole && (headStands || tailStands)) return false;
  return breaksWords || !tailStands;
}
