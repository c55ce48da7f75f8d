// Finds a model's words on the page, however it spells spaces, case, punctuation and numbers.
import { minBy } from '../util/collections';
import { similarity } from '../text/similarity';
import { spaceBefore, type Letter, type Phrase } from './phrase';

const TERM =
  /(?:(?<![\p{L}\p{N}])[-−]\p{Sc}?)?\d+(?:[.,]\d+)*|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{M}])+/gu;
// With marks between its thousands, and without. The groups are its whole part and its decimals.
const GROUPED = /^(?<whole>[1-9]\d{0,2}([.,])(?:\d{2,3}\2)*\d{3})(?:(?!\2)[.,](?<decimals>\d+))?$/;
const UNGROUPED = /^(?<whole>\d+)[.,](?<decimals>\d+)$/;
// Of the letters of the two.
const NEAR = 0.8;

/** A word, a number, or one letter of writing without spaces. `start` and `end` are its place in the text. */
export interface Term {
  key: string;
  start: number;
  end: number;
}

export const isNumber = ({ key }: Term): boolean => /\d/.test(key);

export function termsOf(text: string): Term[] {
  // Full-width digits are digits. The text keeps its length.
  const narrow = text.replace(/[０-９]/g, (digit) => digit.normalize('NFKC'));
  return [...narrow.matchAll(TERM)].map(({ 0: term, index }) => ({
    key: /\d/.test(term) ? numberKey(term) : term.normalize('NFKC').toLowerCase(),
    start: index,
    end: index + term.length,
  }));
}

/** `1,386.50`, `1.386,5` and `1386.5` are one number. What is no number, such as `1.2.2024`, stays as it is. */
function numberKey(term: string): string {
  const [, sign, digits] = /^([-−]?)\D*(.*)/.exec(term)!;
  const parts = (GROUPED.exec(digits) ?? UNGROUPED.exec(digits))?.groups;
  const plain = parts ? parts.whole.replace(/\D/g, '') + `.${parts.decimals ?? ''}`.replace(/\.?0*$/, '') : digits;
  return (sign && '-') + plain;
}

export function areAlike(a: string, b: string): boolean {
  return keysOf(termsOf(a)) === keysOf(termsOf(b));
}

function keysOf(terms: readonly Term[]): string {
  return terms.map(({ key }) => key).join(' ');
}

/** Printed text, to be searched. */
export class Printed {
  readonly terms: Term[];
  /** For each UTF-16 unit of the text. */
  readonly #letters: Letter[] = [];

  constructor(phrase: Phrase) {
    let text = '';
    phrase.forEach((letter, at) => {
      text += spaceBefore(phrase, at) + letter.text;
      while (this.#letters.length < text.length) this.#letters.push(letter);
    });
    this.terms = termsOf(text);
  }

  /** The letters of `count` terms. */
  at(first: number, count: number): Phrase {
    return [...new Set(this.#letters.slice(this.terms[first].start, this.terms[first + count - 1].end))];
  }

  /** The longest start of `wanted` that is printed, at its first place. */
  longest(wanted: readonly Term[]): { first: number; count: number } {
    const best = { first: 0, count: 0 };
    for (const first of this.terms.keys()) {
      let count = 0;
      while (count < wanted.length && this.terms[first + count]?.key === wanted[count].key) count++;
      if (count > best.count) Object.assign(best, { first, count });
    }
    return best;
  }

  find(text: string): Phrase | undefined {
    const wanted = termsOf(text);
    const { first, count } = this.longest(wanted);
    return count > 0 && count === wanted.length ? this.at(first, count) : undefined;
  }

  /** What is printed that differs by a few letters. */
  findNear(text: string): Phrase | undefined {
    const wanted = termsOf(text);
    const letters = (terms: readonly Term[]): string => terms.map(({ key }) => key).join('');
    const goal = letters(wanted);
    const windows = this.terms.map((_, first) => {
      let [count, length] = [0, 0];
      while (first + count < this.terms.length && length < goal.length - 1)
        length += this.terms[first + count++].key.length;
      return {
        first,
        count,
        likeness: count > 0 ? similarity(goal, letters(this.terms.slice(first, first + count))) : 0,
      };
    });
    const best = minBy(windows, ({ likeness }) => -likeness);
    return best && best.likeness >= NEAR ? this.at(best.first, best.count) : undefined;
  }
}
