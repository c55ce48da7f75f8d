// olmOCR-bench's pass-or-fail tests of one page.
import { minBy, runsOf } from '../../server/util/collections';
import { indelSimilarity } from './overlap';
import { FORMULA, normalised, shownText } from './rendered';

/** A line of tests.jsonl. `max_diffs` is how many edits a match may be off by. */
export interface PageTest {
  pdf: string;
  type: 'present' | 'absent' | 'order' | 'math';
  checked?: string | null;
  text: string;
  before: string;
  after: string;
  max_diffs?: number;
  case_sensitive?: boolean;
  first_n?: number | null;
  last_n?: number | null;
}

const UNDRAWN =
  /\\(left|right|[bB]igg?[lr]?|math\w+|text\w*|operatorname|displaystyle|q?quad|limits)(?![a-zA-Z])|\\(begin|end)\{\w+\*?\}|\\[\\,;:! ]|[\s{}&~]/g;
const SAME_SYMBOLS: [spelling: RegExp, symbol: string][] = [
  [/\\[dt]frac/g, '\\frac'],
  [/\\le(?![a-z])/g, '\\leq'],
  [/\\ge(?![a-z])/g, '\\geq'],
  [/\\[cl]?dots/g, '...'],
  [/\\cdot/g, '.'],
  [/\^\{?\\prime\}?/g, "'"],
  [/\\to(?![a-z])/g, '\\rightarrow'],
];

export function passes(test: PageTest, markdown: string): boolean {
  if (test.type === 'math')
    return [...markdown.matchAll(FORMULA)].some(([, ...groups]) =>
      drawnSymbols(groups.join('')).includes(drawnSymbols(test.text)),
    );
  const slack = test.max_diffs ?? 0;
  const shown = shownText(markdown);
  if (test.type === 'order') {
    const [before, after] = [test.before, test.after].map((side) =>
      nearStarts([...normalised(side)], [...shown], slack),
    );
    return Math.min(...before) < Math.max(...after);
  }
  const lettersOf = (text: string): string[] => [...(test.case_sensitive === false ? text.toLowerCase() : text)];
  const all = lettersOf(shown);
  const { first_n: first, last_n: last } = test;
  const text = first || last ? [...all.slice(0, first ?? 0), ...(last ? all.slice(-last) : [])] : all;
  return holdsNearly(text, lettersOf(normalised(test.text)), slack) === (test.type === 'present');
}

function drawnSymbols(latex: string): string {
  const respelt = SAME_SYMBOLS.reduce((text, [spelling, symbol]) => text.replace(spelling, symbol), latex);
  return respelt.replace(UNDRAWN, '').replace(/[.,;]+$/, '');
}

/** Where a stretch of `text` starts that is within `slack` edits of `wanted`. It is Sellers' algorithm, run backwards. */
function nearStarts(wanted: readonly string[], text: readonly string[], slack: number): number[] {
  const costs = Int32Array.from({ length: wanted.length + 1 }, (_, length) => length);
  const matches: { start: number; cost: number }[] = [];
  for (let start = text.length - 1; start >= 0; start--) {
    for (let length = 1, diagonal = 0; length <= wanted.length; length++) {
      const replaced = diagonal + Number(wanted[wanted.length - length] !== text[start]);
      diagonal = costs[length];
      costs[length] = Math.min(replaced, diagonal + 1, costs[length - 1] + 1);
    }
    if (costs[wanted.length] <= slack) matches.push({ start, cost: costs[wanted.length] });
  }
  // Matches that overlap count as one, the closest.
  const groups = runsOf(matches, (group, next) => group[group.length - 1].start - next.start < wanted.length);
  return groups.map((group) => minBy(group, ({ cost }) => cost)!.start);
}

/** RapidFuzz's partial ratio, as the benchmark uses it: the shorter text slides over the longer, and past both its ends. */
function holdsNearly(text: readonly string[], wanted: readonly string[], slack: number): boolean {
  if (text.length < wanted.length - slack) return false;
  const least = 1 - slack / wanted.length;
  const [short, long] = wanted.length <= text.length ? [wanted, text] : [text, wanted];
  // The letters that a window shares with `short`, in any order, bound its similarity and rule out nearly all windows.
  const lacking = new Map<string, number>();
  for (const letter of short) lacking.set(letter, (lacking.get(letter) ?? 0) + 1);
  const change = (letter: string, by: number): number =>
    lacking.set(letter, (lacking.get(letter) ?? 0) + by).get(letter)!;
  for (let end = 1, shared = 0; end < long.length + short.length; end++) {
    const start = end - short.length;
    if (end <= long.length && change(long[end - 1], -1) >= 0) shared++;
    if (start > 0 && change(long[start - 1], 1) > 0) shared--;
    if (shared < short.length - 2 * slack) continue;
    // The ratio is a percentage there, and its rounding decides a match that is exactly at the limit.
    if ((100 * indelSimilarity(short, long.slice(Math.max(0, start), end))) / 100 >= least) return true;
  }
  return least <= 0;
}
