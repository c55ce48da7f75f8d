// Finds a model's words on the page, however it spells spaces, case, punctuation and numbers.
import { minBy } from '../util/collections';
import { CJK_LETTER } from '../text/patterns';
import { similarity } from '../text/similarity';
import { spaceBefore, type Letter, type Phrase } from './phrase';

const NUMBER = String.raw`(?:(?<![\p{L}\p{N}])[-−]\p{Sc}?)?\d+(?:[.,]\d+)*`;
const TERM = new RegExp(String.raw`${NUMBER}|${CJK_LETTER}|(?:(?!${CJK_LETTER})[\p{L}\p{M}])+`, 'gu');
// These match a number with separators between its thousands, and one without.
const GROUPED = /^(?<whole>[1-9]\d{0,2}([.,])(?:\d{2,3}\2)*\d{3})(?:(?!\2)[.,](?<decimals>\d+))?$/;
const UNGROUPED = /^(?<whole>\d+)[.,](?<decimals>\d+)$/;
/** Two texts nearly match if they have this share of their letters in common. */
const MIN_SIMILARITY = 0.8;

/** A word, a number, or one letter of a script without spaces. `start` and `end` are its offsets in the text. */
export interface Term {
  key: string;
  start: number;
  end: number;
}

export const isNumber = ({ key }: Term): boolean => /\d/.test(key);

export function termsOf(text: string): Term[] {
  // Full-width digits become ordinary ones, which does not change the offsets.
  const narrow = text.replace(/[０-９]/g, (digit) => digit.normalize('NFKC'));
  return [...narrow.matchAll(TERM)].map(({ 0: term, index }) => ({
    key: /\d/.test(term) ? numberKey(term) : term.normalize('NFKC').toLowerCase(),
    start: index,
    end: index + term.length,
  }));
}

/** `1,386.50`, `1.386,5` and `1386.5` are one number. Anything else, such as `1.2.2024`, stays as it is. */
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

/** Finds the first occurrence of the longest prefix of `wanted` among the terms. */
export function longestRun(terms: readonly Term[], wanted: readonly Term[]): { first: number; count: number } {
  const best = { first: 0, count: 0 };
  for (const first of terms.keys()) {
    let count = 0;
    while (count < wanted.length && terms[first + count]?.key === wanted[count].key) count++;
    if (count > best.count) Object.assign(best, { first, count });
  }
  return best;
}

/** Makes a page's printed text searchable by terms. */
export class PrintedText {
  readonly terms: Term[];
  /** There is one entry for each UTF-16 unit of the text. */
  readonly #letters: Letter[] = [];

  constructor(phrase: Phrase) {
    let text = '';
    phrase.forEach((letter, at) => {
      text += spaceBefore(phrase, at) + letter.text;
      while (this.#letters.length < text.length) this.#letters.push(letter);
    });
    this.terms = termsOf(text);
  }

  /** Returns the letters of `count` terms, starting with the term `first`. */
  at(first: number, count: number): Phrase {
    return [...new Set(this.#letters.slice(this.terms[first].start, this.terms[first + count - 1].end))];
  }

  find(text: string): Phrase | undefined {
    const wanted = termsOf(text);
    const { first, count } = longestRun(this.terms, wanted);
    return count > 0 && count === wanted.length ? this.at(first, count) : undefined;
  }

  /** Finds printed text that differs from this one by a few letters at most. */
  findNear(text: string): Phrase | undefined {
    const wanted = termsOf(text);
    const letters = (terms: readonly Term[]): string => terms.map(({ key }) => key).join('');
    const goal = letters(wanted);
    const windows = this.terms.map((_, first) => {
      let count = 0;
      for (let length = 0; first + count < this.terms.length && length < goal.length - 1; count++)
        length += this.terms[first + count].key.length;
      return {
        first,
        count,
        likeness: count > 0 ? similarity(goal, letters(this.terms.slice(first, first + count))) : 0,
      };
    });
    const best = minBy(windows, ({ likeness }) => -likeness);
    return best && best.likeness >= MIN_SIMILARITY ? this.at(best.first, best.count) : undefined;
  }
}
