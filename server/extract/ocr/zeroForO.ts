import { isEnglishWord } from '../../text/vocabulary';

const WORD_WITH_ZERO = /^(\p{P}*)([A-Za-z]?[a-z]*)0([a-z]+)(\p{P}*)$/u;
const MIN_LETTERS = 3;
// These spell words too, but may as well be a length or a hexadecimal number.
const NUMBER = /^(0(ft|pt)|[\da-f]+)$/i;

/** Many fonts draw O and 0 nearly alike. A lone zero among letters is an O where that makes an English word. */
export function withOForZero(text: string): string {
  const [, opening, head, tail, closing] = WORD_WITH_ZERO.exec(text) ?? [];
  if (tail === undefined || NUMBER.test(`${head}0${tail}`)) return text;
  const word = head + (head === '' ? 'O' : 'o') + tail;
  return word.length >= MIN_LETTERS && isEnglishWord(word.toLowerCase()) ? opening + word + closing : text;
}
