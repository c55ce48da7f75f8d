// Finds the words of an answer in print.
import { UNSPACED } from '../text/text';
import { minBy, sum } from '../util/collections';
import { isNumber, longestRun, termsOf, type Term } from './terms';

/** Fewer terms than this may be on a page by chance. A letter of a script without spaces counts as a part of a term. */
const MIN_QUOTE_TERMS = 3;
const UNSPACED_WEIGHT = 0.75;

/** `count` terms of a printed text, from the term `first`. */
export interface Found<Print> {
  print: Print;
  first: number;
  count: number;
}

/** Finds an answer's passages in the prints, and its numbers that are in none. Terms of the question prove nothing. */
export function findInPrint<Print extends { terms: readonly Term[] }>(
  texts: readonly string[],
  question: string,
  prints: readonly Print[],
): { found: Found<Print>[]; strange: string[] } {
  const asked = new Set(termsOf(question).map(({ key }) => key));
  const found: Found<Print>[] = [];
  const strange: string[] = [];
  for (const text of texts) {
    for (let terms = termsOf(text); terms.length > 0;) {
      const runs = prints.map((print) => ({ print, ...longestRun(print.terms, terms) }));
      const best = minBy(runs, ({ count }) => -count);
      const run = terms.slice(0, best?.count || 1);
      terms = terms.slice(run.length);
      if (run.every(({ key }) => asked.has(key))) continue;
      if (!best?.count) strange.push(...run.filter(isNumber).map(({ start, end }) => text.slice(start, end)));
      else if (isQuotable(text, run)) found.push(best);
    }
  }
  return { found, strange };
}

/** A run is worth quoting if it has several words, a number or a name, or if it is the whole text. */
function isQuotable(text: string, run: readonly Term[]): boolean {
  const isName = ({ start }: Term): boolean =>
    /^\p{Lu}/u.test(text.slice(start)) && /[^\s.!?]\s*$/.test(text.slice(0, start));
  const length = sum(run, ({ key }) => (UNSPACED.test(key) ? UNSPACED_WEIGHT : 1));
  return length >= MIN_QUOTE_TERMS || run.some(isNumber) || run.some(isName) || run.length === termsOf(text).length;
}
