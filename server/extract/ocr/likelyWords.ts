// Where OCR wavered between a known word and a string that is none, the word is far more likely what is printed.
import { heightOf, overlapX } from '../../core/geometry';
import { isFromOcr, replaceWords, wordsOf, type Line, type Rival, type Word } from '../../core/lines';
import { SURE_OCR } from '../../image/ocr';
import { isCommonEnglishWord, isEnglishWord } from '../../text/vocabulary';
import { groupBy, shareOf } from '../../util/collections';
import { coreIn } from './rivals';
import { withPunctuationClosed } from './spacedPunctuation';

// The least odds of a rival. Many names are one letter from a word, and so are nearly all short strings.
const LEAST_ODDS = { word: 0.04, name: 0.06, short: 0.3, number: 0.3 };
// A respelt name or number keeps at most this confidence, which leaves it in doubt.
const GUESSED = 0.45;
const MAX_SHORT = 3;
// A page is English if the dictionary has this share of its sure words, and there are this many.
const ENGLISH = { share: 0.6, words: 5 };
// In heights of a line: how far under the line that ends in a hyphen the rest of its word stands.
const MAX_DROP = 2.5;

const WELL_FORMED = /^(\p{Lu}?\p{Ll}+|\p{Lu}{2,})$/u;
// This leaves out acronyms, names in code, and a dictionary's pronunciations. OCR takes the dot of an i for an accent.
const PLAIN_WORD = /^[("'“‘]*([A-Za-z][a-zíì]+|[A-Z]{6,})[)"'”’.,;:!?]*$/;
// In English, a lone accent inside a word is often a speck.
const WITH_ACCENT = /^[a-z]{2,}[áàäąéèóòöúùü][a-z]{2,}$/;
const NUMBER_WITH_LETTER = /^(?=.*\d\d)\d*[lIOo]\d*$/;
const BROKEN = /\p{L}[-‐¬]$/u;

const keyOf = (text: string): string => coreIn(text).toLowerCase();

/**
 * Respells each unknown word as the likeliest of its rivals that is known, from the dictionary or from the page. No rival is kept.
 * On an English page, punctuation is also joined to its words.
 */
export function withLikelyWords(lines: readonly Line[]): Line[] {
  if (!wordsOf(lines).some(isFromOcr)) return [...lines];
  const sure = wordsOf(lines).filter(({ text, confidence }) => confidence > SURE_OCR && WELL_FORMED.test(coreIn(text)));
  const seen = groupBy(sure, ({ text }) => keyOf(text));
  const long = [...seen.keys()].filter((key) => key.length > MAX_SHORT);
  const isEnglish = long.length >= ENGLISH.words && shareOf(long, isEnglishWord) >= ENGLISH.share;
  const broken = lines.filter(({ words }) => BROKEN.test(words.at(-1)!.text));

  function likelyRival(word: Word, rivals: readonly Rival[]): Rival | undefined {
    const ours = coreIn(word.text);
    if (NUMBER_WITH_LETTER.test(ours))
      return rivals.find(
        ({ text, odds }) => odds >= LEAST_ODDS.number && text === ours.replace(/[lI]/, '1').replace(/[Oo]/, '0'),
      );
    const timesSeen = (text: string): number => seen.get(keyOf(text))?.filter((other) => other !== word).length ?? 0;
    const isPlain = PLAIN_WORD.test(word.text) || (isEnglish && WITH_ACCENT.test(ours));
    if (!isPlain || isEnglishWord(ours.toLowerCase()) || timesSeen(ours) > 0) return undefined;
    const isName = /^\p{Lu}/u.test(ours);
    const least = LEAST_ODDS[ours.length <= MAX_SHORT ? 'short' : isName ? 'name' : 'word'];
    const isListed = isName || ours.length <= MAX_SHORT ? isCommonEnglishWord : isEnglishWord;
    return rivals.find(
      ({ text, odds }) =>
        odds >= least && WELL_FORMED.test(text) && (timesSeen(text) > 0 || (isEnglish && isListed(keyOf(text)))),
    );
  }

  const respelt = replaceWords(lines, (word, line) => {
    if (!word.rivals) return word;
    const { rivals, ...bare } = word;
    const isHalf = BROKEN.test(word.text) || (word === line.words[0] && broken.some((one) => isNextLine(one, line)));
    const rival = isFromOcr(word) && word.confidence < SURE_OCR && !isHalf ? likelyRival(word, rivals) : undefined;
    if (!rival) return bare;
    const confidence = /[\p{Lu}\d]/u.test(rival.text) ? Math.min(word.confidence, GUESSED) : word.confidence;
    return { ...bare, text: word.text.replace(coreIn(word.text), rival.text), confidence };
  });
  return isEnglish ? respelt.map(withPunctuationClosed) : respelt;
}

function isNextLine({ box }: Line, next: Line): boolean {
  const drop = next.box[1] - box[1];
  return drop > 0 && drop < MAX_DROP * heightOf(box) && overlapX(box, next.box) > 0;
}
