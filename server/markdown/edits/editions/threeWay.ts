// Merges one block word by word, as diff3 merges lines. `base` is what was parsed, `mine` the user's text, `theirs` the new reading.
import type { Pair } from '../align';
import { isWordLike, matchWords, type Word, type Worded } from '../words';

/** Puts `text` in the place of a stretch, in UTF-16 units. */
export interface Splice {
  start: number;
  end: number;
  text: string;
}

export interface Theirs extends Worded {
  /** For each word of the base, the index of the word that it became. */
  places: readonly (number | undefined)[];
  /** The indices of the words that only repeat a table's header. */
  repeats: readonly number[];
}

export interface Merged {
  /** The user's changes, as changes of `theirs`. */
  splices: Splice[];
  /** Stretches of `mine` that the source has changed in another way. */
  conflicts: Omit<Splice, 'text'>[];
}

/** What lies between two words, given by their indices, which may be one past either end. */
function between({ text, words }: Worded, after: number, before: number): Splice & { words: readonly Word[] } {
  const [start, end] = [words[after]?.end ?? 0, words[before]?.start ?? text.length];
  return { start, end, text: text.slice(start, end), words: words.slice(after + 1, before) };
}

const spell = (words: readonly Word[], by: 'key' | 'text' = 'key'): string =>
  words.map((word) => `\n${word[by]}\n`).join('');

/** The words that the user has left alone, between a pair for each end. */
function keptWords(base: Worded, mine: Worded): Pair[] {
  return [[-1, -1], ...matchWords(base.words, mine.words, 'text'), [base.words.length, mine.words.length]];
}

/** The user's changes, as changes of the base. */
export function splicesBetween(base: Worded, mine: Worded): Splice[] {
  const kept = keptWords(base, mine);
  return kept.slice(1).flatMap(([inBase, inMine], at) => {
    const [was, { text }] = [between(base, kept[at][0], inBase), between(mine, kept[at][1], inMine)];
    return was.text === text ? [] : { start: was.start, end: was.end, text };
  });
}

export function mergeThreeWay(base: Worded, mine: Worded, theirs: Theirs): Merged {
  const merged: Merged = { splices: [], conflicts: [] };
  if (mine.words.length === 0) {
    // A deletion never hides a word that the source has gained.
    const known = new Set([...theirs.places, ...theirs.repeats]);
    if (theirs.words.some((word, at) => !known.has(at) && isWordLike(word)))
      merged.conflicts.push({ start: 0, end: 0 });
    else merged.splices.push({ start: 0, end: theirs.text.length, text: '' });
    return merged;
  }

  const placeOf = (at: number): number | undefined =>
    at < 0 ? -1 : at === base.words.length ? theirs.words.length : theirs.places[at];
  const kept = keptWords(base, mine);
  // A word is stable where neither side has changed it. A chunk lies between two such words.
  const stable = [...kept.keys()].filter((at) => placeOf(kept[at][0]) !== undefined);
  for (const [index, last] of stable.slice(1).entries()) {
    const chunk = kept.slice(stable[index], last + 1);
    const [from, to] = [chunk[0], kept[last]];
    const [was, own] = [between(base, from[0], to[0]), between(mine, from[1], to[1])];
    if (was.text === own.text) continue;
    const other = between(theirs, placeOf(from[0])!, placeOf(to[0])!);
    const isSpacing = spell(was.words, 'text') === spell(own.words, 'text');
    const isMadeByBoth = spell(other.words) === spell(own.words) && spell(own.words) !== spell(was.words);
    if (spell(other.words) === spell(was.words) && isSameColumn(base, was.start, theirs, other.start))
      merged.splices.push({ start: other.start, end: other.end, text: own.text });
    else if (!isSpacing && !isMadeByBoth) {
      const splices = chunk.slice(1).map((end, at) => spliceHunk(base, mine, theirs, chunk[at], end, other.words));
      if (splices.includes(undefined)) merged.conflicts.push({ start: own.start, end: own.end });
      else merged.splices.push(...splices.flatMap((some) => some!));
    }
  }
  return merged;
}

/** Numbers that shift along a row could take an edit into the next cell. Rows of different lengths are not compared. */
function isSameColumn(base: Worded, inBase: number, theirs: Worded, inTheirs: number): boolean {
  const [was, now] = [cellAt(base.text, inBase), cellAt(theirs.text, inTheirs)];
  return was.count !== now.count || was.column === now.column;
}

function cellAt(text: string, offset: number): { column: number; count: number } {
  const [start, end] = [text.lastIndexOf('\n', offset - 1) + 1, text.indexOf('\n', offset)];
  const cells = (to: number | undefined): number => text.slice(start, to).split(/(?<!\\)\|/).length;
  return text[start] === '|'
    ? { column: cells(offset), count: cells(end < 0 ? undefined : end) }
    : { column: 0, count: 0 };
}

/**
 * One change of the user's, between the kept words `from` and `to`, where the source has changed the words next to it.
 * The two do not clash if the end of a sentence or a line parts them. `nearby` is what the source has there now.
 */
function spliceHunk(
  base: Worded,
  mine: Worded,
  theirs: Theirs,
  from: Pair,
  to: Pair,
  nearby: readonly Word[],
): Splice[] | undefined {
  const [was, own] = [between(base, from[0], to[0]), between(mine, from[1], to[1])];
  if (was.words.length + own.words.length === 0) return [];
  const isBreak = ({ words }: Worded, before: number): boolean => words[before]?.opens ?? true;

  if (was.words.length === 0) {
    const [left, right] = [theirs.places[from[0]], theirs.places[to[0]]];
    if (!isBreak(base, to[0])) return undefined;
    if (spell(nearby).includes(spell(own.words))) return [];
    const insert = (at: number, text: string): Splice[] => [{ start: at, end: at, text }];
    if (left !== undefined && isBreak(theirs, left + 1)) return insert(theirs.words[left].end, own.text.trimEnd());
    if (right !== undefined && isBreak(theirs, right)) return insert(theirs.words[right].start, own.text.trimStart());
    return undefined;
  }
  const first = theirs.places[from[0] + 1];
  if (first === undefined || was.words.some((_, at) => theirs.places[from[0] + 1 + at] !== first + at))
    return undefined;
  const after = first + was.words.length;
  const [start, end] = [theirs.words[first].start, theirs.words[after - 1].end];
  // A cell has a pipe on each side, whichever of them the source has added.
  const isBeside = (inBase: number, inTheirs: number): boolean =>
    base.words[inBase]?.key === theirs.words[inTheirs]?.key;
  const isApart =
    (isBeside(from[0], first - 1) || isBreak(theirs, first)) && (isBeside(to[0], after) || isBreak(theirs, after));
  return isApart && isSameColumn(base, was.words[0].start, theirs, start)
    ? [{ start, end, text: own.text.trim() }]
    : undefined;
}

/** Whether two splices of one text change the same words. They may share the space between words. */
export function clash(text: string, a: Splice, b: Splice): boolean {
  const [start, end] = [Math.max(a.start, b.start), Math.min(a.end, b.end)];
  const isWithin = (inner: Splice, outer: Splice): boolean =>
    inner.start > outer.start && inner.end < outer.end && inner.text.trim() !== '';
  return (start < end && text.slice(start, end).trim() !== '') || isWithin(a, b) || isWithin(b, a);
}

/** Where words are taken out, those on both sides end up one space or one line's end apart. */
export function applySplices(text: string, splices: readonly Splice[]): string {
  let [result, done] = ['', 0];
  for (const splice of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += text.slice(done, Math.max(done, splice.start)) + splice.text;
    done = Math.max(done, splice.end);
    if (splice.text !== '' || /^\s*$/.test(text.slice(splice.start, splice.end))) continue;
    const [before, after] = [result.slice(result.trimEnd().length), /^\s*/.exec(text.slice(done))![0]];
    if (before !== '' && after.includes('\n')) result = result.trimEnd();
    else if (before !== '' || result === '') done += after.length;
    // The rest of a broken word may have gone with the space after it.
    else if (/^\p{Ll} \p{L}$/u.test(result.slice(-1) + text.slice(done - 1, done + 1))) result += ' ';
  }
  return (result + text.slice(done)).trimEnd();
}
