// Finds where two readings of one region differ. Readers spell spaces, quotes and dashes in their own ways, so only
// words and numbers count.
import { difference } from 'es-toolkit';
import type { Span } from '../core/page';
import { CJK_LETTER } from '../text/patterns';
import { longestCommonSubsequence, similarity } from '../text/similarity';
import { groupBy, minBy } from '../util/collections';

/** This stands in a text for ink that nothing has read. */
export const HOLE = '\uFFFC';

// Beside a number, these change what it says. A dollar may also mark a superscript.
const SIGN = String.raw`[-−–](?=\p{Sc}\d)|(?<!\})[\p{Sc}<>≤≥±](?= ?\.?\d)|(?<=\d ?)(?:[%‰]|(?!\$)\p{Sc})`;
// A unit is a word, a number with its sign and separators, a sign beside a number, or an unspaced letter.
const UNIT = new RegExp(
  String.raw`${HOLE}|${CJK_LETTER}|${SIGN}|(?:(?<![\p{L}\p{N}.)\]”’"])[-−–.](?=\d))?(?:(?!${CJK_LETTER})[\p{L}\p{N}\p{M}]|(?<=\d)[-−–.,:/，．：](?=\d))+`,
  'gu',
);
const UNIT_OR_SIGN = new RegExp(String.raw`${UNIT.source}|[\p{Sc}%‰<>≤≥±]`, 'gu');
/** From this similarity on, two units are readings of the same word. */
const MIN_SIMILARITY = 0.5;
/** In a table, a unit's similarity to another is raised if that stands in its place, and lowered otherwise. */
const PLACE_BONUS = { same: MIN_SIMILARITY, other: -0.2 };
/** Up to this many gaps, within this many characters, may cancel out. */
const CANCELLING = { gaps: 4, characters: 60 };
/** With more unmatched words than this, a word's partner is sought only where it stood. */
const MAX_CANDIDATES = 100;

/** One side may be empty, and then both spans reach to the words on either side. */
export interface Difference {
  ours: Span;
  theirs: Span;
}

/** The units that lie between two matches, and all the text between those matches. */
interface Gap {
  ours: Span[];
  theirs: Span[];
  between: Difference;
}

export function unitsOf(text: string): Span[] {
  return [...text.matchAll(UNIT)].map(({ 0: unit, index }) => ({ text: unit, start: index, end: index + unit.length }));
}

const keyOf = ({ text }: Pick<Span, 'text'>): string => text.normalize('NFKC').replace(/[−–]/g, '-');

/** It is the same for two spellings of the same words and numbers. */
export function fingerprint(text: string): string {
  // The text may be a piece that ends inside a superscript, or before the number that its sign belongs to.
  const parts = text.replace(/\$[_^]\{|\}\$|\s/g, '').match(UNIT_OR_SIGN) ?? [];
  return parts.map((part) => keyOf({ text: part })).join('');
}

export function spanOf(text: string, start: number, end: number): Span {
  return { text: text.slice(start, end), start, end };
}

function gapsBetween(ours: string, theirs: string): Gap[] {
  const [a, b] = [ours, theirs].map(unitsOf);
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
  const cancelsOut = ({ between: from }: Gap, { between: to }: Gap): boolean =>
    to.ours.start - from.ours.end <= CANCELLING.characters &&
    fingerprint(ours.slice(from.ours.start, to.ours.end)) ===
      fingerprint(theirs.slice(from.theirs.start, to.theirs.end));
  // Where spacing differs, short words may be matched one off, which makes several gaps out of none.
  const cancelled = gaps.flatMap((first, at) => {
    const near = gaps.slice(at, at + CANCELLING.gaps);
    return near.slice(0, 1 + near.findLastIndex((last) => last !== first && cancelsOut(first, last)));
  });
  return difference(gaps, cancelled);
}

/** Counts the items of `wanted` that `found` lacks, in any order. */
export function countLacking(wanted: readonly string[], found: readonly string[]): number {
  return wanted.length - longestCommonSubsequence(wanted.toSorted(), found.toSorted()).length;
}

/** The differences come in the order of both texts. */
export function differences(ours: string, theirs: string): Difference[] {
  const around = (text: string, units: Span[]): Span => spanOf(text, units[0].start, units[units.length - 1].end);
  return gapsBetween(ours, theirs).flatMap((gap) => {
    if (gap.ours.length === 0 || gap.theirs.length === 0 || gap.between.theirs.text.includes(HOLE)) return gap.between;
    const pairs = gap.ours.map((unit, index) => ({ ours: unit, theirs: gap.theirs[index] }));
    const isWordForWord =
      gap.ours.length === gap.theirs.length &&
      pairs.every((pair) => similarity(pair.ours.text, pair.theirs.text) >= MIN_SIMILARITY);
    return isWordForWord ? pairs : { ours: around(ours, gap.ours), theirs: around(theirs, gap.theirs) };
  });
}

/** Two readers may take a table's words in different orders. `extra` is only ours, and `missing` only theirs. */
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
      (gap.theirs.length === gap.ours.length && other === gap.theirs[gap.ours.indexOf(unit)]
        ? PLACE_BONUS.same
        : PLACE_BONUS.other);
    const other = minBy(
      missing.size > MAX_CANDIDATES ? gap.theirs.slice(0, MAX_CANDIDATES) : missing,
      (candidate) => -likeness(candidate),
    );
    if (other && likeness(other) >= MIN_SIMILARITY && missing.delete(other)) pairs.push({ ours: unit, theirs: other });
    else extra.push(unit);
  }
  return { pairs, extra, missing: [...missing] };
}
