// Where two readings of one region differ. Readers spell spaces, quotes and dashes in their own ways, so only words and numbers count.
import { groupBy, minBy } from '../util/collections';
import type { Span } from '../core/page';
import { longestCommonSubsequence, similarity } from '../text/similarity';

/** Stands in a text for ink that nothing has read. */
export const HOLE = '\uFFFC';

const UNSPACED_LETTER = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]`;
// Beside a number, these change what it says. A dollar may also mark a superscript.
const SIGN = String.raw`[-−–](?=\p{Sc}\d)|(?<!\})[\p{Sc}<>≤≥±](?= ?\.?\d)|(?<=\d ?)(?:[%‰]|(?!\$)\p{Sc})`;
// A number keeps its sign and its separators.
const UNIT = new RegExp(
  String.raw`${HOLE}|${UNSPACED_LETTER}|${SIGN}|(?:(?<![\p{L}\p{N}.)\]”’"])[-−–.](?=\d))?(?:(?!${UNSPACED_LETTER})[\p{L}\p{N}\p{M}]|(?<=\d)[-−–.,:/，．：](?=\d))+`,
  'gu',
);
const UNIT_OR_SIGN = new RegExp(String.raw`${UNIT.source}|[\p{Sc}%‰<>≤≥±]`, 'gu');
const MIN_LIKENESS = 0.5;
// How many gaps may cancel out, and within how many characters.
const MAX_OFF = 4;
const NEAR = 60;
// With more words astray than this, a word's partner is sought only where it stood.
const MAX_CANDIDATES = 100;

/** One side may be empty, and then both spans reach to the words on either side. */
export interface Difference {
  ours: Span;
  theirs: Span;
}

interface Gap {
  ours: Span[];
  theirs: Span[];
  between: Difference;
}

export function unitsOf(text: string): Span[] {
  return [...text.matchAll(UNIT)].map(({ 0: unit, index }) => ({ text: unit, start: index, end: index + unit.length }));
}

const keyOf = ({ text }: Pick<Span, 'text'>): string => text.normalize('NFKC').replace(/[−–]/g, '-');

/** Equal for two spellings of the same words and numbers. */
export function fingerprint(text: string): string {
  // The text may be a piece that ends inside a superscript, or before the number that its sign belongs to.
  const parts = text.replace(/\$[_^]\{|\}\$|\s/g, '').match(UNIT_OR_SIGN) ?? [];
  return parts.map((part) => keyOf({ text: part })).join('');
}

export function spanOf(text: string, start: number, end: number): Span {
  return { text: text.slice(start, end), start, end };
}

function gapsBetween(ours: string, theirs: string): Gap[] {
  const [a, b] = [unitsOf(ours), unitsOf(theirs)];
  const matches = [[-1, -1], ...longestCommonSubsequence(a.map(keyOf), b.map(keyOf)), [a.length, b.length]];
  const gaps = matches.slice(1).flatMap(([endA, endB], index) => {
    const [startA, startB] = matches[index];
    const between = {
      ours: spanOf(ours, a[startA]?.end ?? 0, a[endA]?.start ?? ours.length),
      theirs: spanOf(theirs, b[startB]?.end ?? 0, b[endB]?.start ?? theirs.length),
    };
    const gap = { ours: a.slice(startA + 1, endA), theirs: b.slice(startB + 1, endB), between };
    const isAlike = gap.ours.map(keyOf).join('') === gap.theirs.map(keyOf).join('') && !/\d/.test(between.ours.text);
    return isAlike || fingerprint(between.ours.text) === fingerprint(between.theirs.text) ? [] : gap;
  });
  // Where spacing differs, short words may be matched one off, which makes several gaps out of none.
  return gaps.filter((_, index) => {
    for (let first = Math.max(0, index - MAX_OFF + 1); first <= index; first++) {
      for (let last = Math.max(index, first + 1); last < Math.min(gaps.length, first + MAX_OFF); last++) {
        const [from, to] = [gaps[first].between, gaps[last].between];
        if (to.ours.start - from.ours.end > NEAR) break;
        if (
          fingerprint(ours.slice(from.ours.start, to.ours.end)) ===
          fingerprint(theirs.slice(from.theirs.start, to.theirs.end))
        )
          return false;
      }
    }
    return true;
  });
}

/** In the order of both texts. */
export function differences(ours: string, theirs: string): Difference[] {
  const around = (text: string, units: Span[]): Span => spanOf(text, units[0].start, units[units.length - 1].end);
  return gapsBetween(ours, theirs).flatMap((gap) => {
    if (gap.ours.length === 0 || gap.theirs.length === 0 || gap.between.theirs.text.includes(HOLE)) return gap.between;
    const pairs = gap.ours.map((unit, index) => ({ ours: unit, theirs: gap.theirs[index] }));
    const isWordForWord =
      gap.ours.length === gap.theirs.length &&
      pairs.every((pair) => similarity(pair.ours.text, pair.theirs.text) >= MIN_LIKENESS);
    return isWordForWord ? pairs : { ours: around(ours, gap.ours), theirs: around(theirs, gap.theirs) };
  });
}

/** For a table, whose words two readers may take in different orders. `extra` is only ours, and `missing` only theirs. */
export function differencesInAnyOrder(
  ours: string,
  theirs: string,
): { pairs: Difference[]; extra: Span[]; missing: Span[] } {
  const gaps = gapsBetween(ours, theirs);
  const missing = new Set(gaps.flatMap((gap) => gap.theirs));
  const byKey = groupBy(missing, keyOf);
  const unmatched = gaps.flatMap((gap) =>
    gap.ours.flatMap((unit) => {
      const same = byKey.get(keyOf(unit))?.shift();
      return same && missing.delete(same) ? [] : { unit, gap };
    }),
  );
  const pairs: Difference[] = [];
  const extra: Span[] = [];
  for (const { unit, gap } of unmatched) {
    const likeness = (other: Span): number =>
      similarity(unit.text, other.text) +
      (gap.theirs.length === gap.ours.length && other === gap.theirs[gap.ours.indexOf(unit)] ? MIN_LIKENESS : -0.2);
    const other = minBy(
      missing.size > MAX_CANDIDATES ? gap.theirs.slice(0, MAX_CANDIDATES) : missing,
      (candidate) => -likeness(candidate),
    );
    if (other && likeness(other) >= MIN_LIKENESS && missing.delete(other)) pairs.push({ ours: unit, theirs: other });
    else extra.push(unit);
  }
  return { pairs, extra, missing: [...missing] };
}
