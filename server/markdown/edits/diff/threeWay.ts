// Merges one block word by word, as diff3 merges lines.
// `base` is what was parsed, `ours` is the user's text, and `theirs` is the reading of the changed source.
import type { IndexPair } from '../../../text/similarity';
import { runsOf } from '../../../util/collections';
import type { Extent } from '../sourceMap';
import { isContentWord, matchWords, type DiffText, type DiffWord } from './words';

/** Replaces an extent with `text`. */
export interface Splice extends Extent {
  text: string;
}

export interface Theirs extends DiffText {
  /** For each word of the base, this holds the index of the same word here, unless the source has changed it. */
  matches: readonly (number | undefined)[];
  /** The indices of the words that only repeat a table's header. */
  repeats: readonly number[];
}

export interface ThreeWayResult {
  /** The user's changes, as changes of `theirs`. */
  splices: Splice[];
  /** The extents of `ours` that the source has changed in another way. */
  conflicts: Extent[];
}

type Stretch = Splice & { words: readonly DiffWord[] };

/** What the base and the user's text hold between two words that the user kept. `from` and `to` are those words. */
interface Hunk {
  from: IndexPair;
  to: IndexPair;
  base: Stretch;
  ours: Stretch;
}

/** Returns what lies between two words. Their indices may be one past either end. */
function between({ text, words }: DiffText, after: number, before: number): Stretch {
  const start = words[after]?.end ?? 0;
  const end = words[before]?.start ?? text.length;
  return { start, end, text: text.slice(start, end), words: words.slice(after + 1, before) };
}

function hunkBetween(base: DiffText, ours: DiffText, from: IndexPair, to: IndexPair): Hunk {
  return { from, to, base: between(base, from[0], to[0]), ours: between(ours, from[1], to[1]) };
}

/** There is one hunk between each two kept words, and one at each end. Most hold only unchanged space. */
function hunksOf(base: DiffText, ours: DiffText): Hunk[] {
  const kept: IndexPair[] = [...matchWords(base.words, ours.words, 'text'), [base.words.length, ours.words.length]];
  return kept.map((to, at) => hunkBetween(base, ours, kept[at - 1] ?? [-1, -1], to));
}

const spell = ({ words }: Stretch, by: 'key' | 'text' = 'key'): string =>
  words.map((word) => `\n${word[by]}\n`).join('');

const isSentenceStart = ({ words }: DiffText, at: number): boolean => words[at]?.startsSentence ?? true;

/** Returns the user's changes, as changes of the base. */
export function splicesBetween(base: DiffText, ours: DiffText): Splice[] {
  return hunksOf(base, ours).flatMap(({ base: { start, end, text: was }, ours: { text } }) =>
    was === text ? [] : { start, end, text },
  );
}

export function mergeThreeWay(base: DiffText, ours: DiffText, theirs: Theirs): ThreeWayResult {
  if (ours.words.length === 0) return mergeDeletion(theirs);
  const result: ThreeWayResult = { splices: [], conflicts: [] };
  const inTheirs = (at: number): number | undefined =>
    at < 0 ? -1 : at === base.words.length ? theirs.words.length : theirs.matches[at];
  // A word is stable if neither side has changed it. As in diff3, a chunk lies between two stable words.
  for (const hunks of runsOf(hunksOf(base, ours), (_, { from }) => inTheirs(from[0]) === undefined)) {
    const chunk = hunkBetween(base, ours, hunks[0].from, hunks[hunks.length - 1].to);
    if (chunk.base.text === chunk.ours.text) continue;
    const other = between(theirs, inTheirs(chunk.from[0])!, inTheirs(chunk.to[0])!);
    const splices = mergeChunk(base, theirs, chunk, hunks, other);
    if (splices) result.splices.push(...splices);
    else result.conflicts.push({ start: chunk.ours.start, end: chunk.ours.end });
  }
  return result;
}

/** A deletion never hides a word that the source has gained. */
function mergeDeletion({ text, words, matches, repeats }: Theirs): ThreeWayResult {
  const known = new Set([...matches, ...repeats]);
  return words.some((word, at) => !known.has(at) && isContentWord(word))
    ? { splices: [], conflicts: [{ start: 0, end: 0 }] }
    : { splices: [{ start: 0, end: text.length, text: '' }], conflicts: [] };
}

/** `other` is what the source has in the chunk's place. A conflict gives undefined. */
function mergeChunk(base: DiffText, theirs: Theirs, chunk: Hunk, hunks: Hunk[], other: Stretch): Splice[] | undefined {
  if (spell(other) === spell(chunk.base) && isSameColumn(base, chunk.base.start, theirs, other.start))
    return [{ start: other.start, end: other.end, text: chunk.ours.text }];
  const isOnlySpacing = spell(chunk.base, 'text') === spell(chunk.ours, 'text');
  const isMadeByBoth = spell(other) === spell(chunk.ours) && spell(chunk.ours) !== spell(chunk.base);
  if (isOnlySpacing || isMadeByBoth) return [];
  // The source has changed the words next to the user's. The two don't clash if a sentence or a line ends between them.
  const splices = hunks.map((hunk) =>
    hunk.base.words.length === 0 ? mergeInsertion(base, theirs, hunk, other) : mergeReplacement(base, theirs, hunk),
  );
  return splices.includes(undefined) ? undefined : splices.flatMap((some) => some!);
}

function mergeInsertion(
  base: DiffText,
  theirs: Theirs,
  { from, to, ours }: Hunk,
  other: Stretch,
): Splice[] | undefined {
  if (ours.words.length === 0) return [];
  if (!isSentenceStart(base, to[0])) return undefined;
  if (spell(other).includes(spell(ours))) return [];
  const insert = (at: number, text: string): Splice[] => [{ start: at, end: at, text }];
  const left = theirs.matches[from[0]];
  if (left !== undefined && isSentenceStart(theirs, left + 1))
    return insert(theirs.words[left].end, ours.text.trimEnd());
  const right = theirs.matches[to[0]];
  if (right !== undefined && isSentenceStart(theirs, right))
    return insert(theirs.words[right].start, ours.text.trimStart());
  return undefined;
}

function mergeReplacement(base: DiffText, theirs: Theirs, hunk: Hunk): Splice[] | undefined {
  const [before] = hunk.from;
  const replaced = hunk.base.words;
  const first = theirs.matches[before + 1];
  if (first === undefined || replaced.some((_, at) => theirs.matches[before + 1 + at] !== first + at)) return undefined;
  const next = first + replaced.length;
  // Neighbours are compared by key, since a cell has a pipe on each side whichever of them the source has added.
  const isSame = (inBase: number, inTheirs: number): boolean => base.words[inBase]?.key === theirs.words[inTheirs]?.key;
  const isStartSafe = isSame(before, first - 1) || isSentenceStart(theirs, first);
  const isEndSafe = isSame(hunk.to[0], next) || isSentenceStart(theirs, next);
  const { start } = theirs.words[first];
  if (!isStartSafe || !isEndSafe || !isSameColumn(base, replaced[0].start, theirs, start)) return undefined;
  return [{ start, end: theirs.words[next - 1].end, text: hunk.ours.text.trim() }];
}

/** Numbers that shift along a row could take an edit into the next cell. Rows of different lengths are not compared. */
function isSameColumn(base: DiffText, inBase: number, theirs: DiffText, inTheirs: number): boolean {
  const was = cellAt(base.text, inBase);
  const now = cellAt(theirs.text, inTheirs);
  return was.count !== now.count || was.column === now.column;
}

export const countPipes = (row: string): number => row.split(/(?<!\\)\|/).length - 1;

function cellAt(text: string, offset: number): { column: number; count: number } {
  const start = text.lastIndexOf('\n', offset - 1) + 1;
  if (text[start] !== '|') return { column: 0, count: 0 };
  return { column: countPipes(text.slice(start, offset)), count: countPipes(text.slice(start).split('\n', 1)[0]) };
}

/** Tells whether two splices of one text change the same words. They may share the space between words. */
export function clash(text: string, a: Splice, b: Splice): boolean {
  const overlap = text.slice(Math.max(a.start, b.start), Math.min(a.end, b.end));
  const isWithin = (inner: Splice, outer: Splice): boolean =>
    inner.start > outer.start && inner.end < outer.end && inner.text.trim() !== '';
  return overlap.trim() !== '' || isWithin(a, b) || isWithin(b, a);
}

/** Where words are deleted, their neighbours end up one space or one line break apart. */
export function applySplices(text: string, splices: readonly Splice[]): string {
  let result = '';
  let done = 0;
  for (const splice of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += text.slice(done, splice.start) + splice.text;
    done = Math.max(done, splice.end);
    if (splice.text !== '' || text.slice(splice.start, splice.end).trim() === '') continue;
    const hasSpaceBefore = result !== result.trimEnd();
    const [spaceAfter] = /^\s*/.exec(text.slice(done))!;
    if (hasSpaceBefore && spaceAfter.includes('\n')) result = result.trimEnd();
    else if (hasSpaceBefore || result === '') done += spaceAfter.length;
    // The second part of a broken word may have been deleted with the space after it.
    else if (/^\p{Ll} \p{L}$/u.test(result.slice(-1) + text.slice(done - 1, done + 1))) result += ' ';
  }
  return (result + text.slice(done)).trimEnd();
}
