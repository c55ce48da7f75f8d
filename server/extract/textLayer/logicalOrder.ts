// A PDF gives where its glyphs lie. Where some writing runs from right to left, the order of reading is worked out from that.
import { partition, runsOf, sum } from '../../util/collections';
import type { Glyph } from '../../core/drawing';
import { leftToRight, overlapX, overlapY, type Box } from '../../core/geometry';
import { isLevel, lineOf, wordsOf, type Line, type Word } from '../../core/lines';
import { toFragments } from '../../core/rows';
import { RIGHT_TO_LEFT } from '../../text/patterns';
import { isAlphanumeric, spelling } from '../words';

const OPENERS = '([{«‹';
const CLOSERS = ')]}»›';
// Inner punctuation stays inside a number or a Latin word, and a sign stays on its number's side.
const INNER = /^[\p{P}\p{Sm}]$/u;
const SIGN = /^[%‰°#\p{Sc}]$/u;

const isBackwards = ({ text }: { text: string }): boolean => RIGHT_TO_LEFT.test(text);
const isLatin = (word: Word): boolean => /\p{L}/u.test(word.text) && !isBackwards(word);

const isForwards = (glyph: Glyph): boolean => isAlphanumeric(glyph) && !isBackwards(glyph);

/** Whether more letters run from right to left than the other way. */
export function readsLeftwards(words: readonly Word[]): boolean {
  return sum(words, (word) => word.text.length * (isBackwards(word) ? 1 : isLatin(word) ? -1 : 0)) > 0;
}

/** Puts words and glyphs in reading order. `rules` are the page's vertical ones. */
export function inLogicalOrder(lines: Line[], rules: readonly Box[]): Line[] {
  if (!wordsOf(lines).some(isBackwards)) return lines;
  const [level, sloping] = partition(lines, isLevel);
  const fragments = toFragments(
    level.map(({ words }) => lineOf(words.toSorted(leftToRight))),
    rules,
  );
  const ordered = [...fragments, ...sloping].map((line) => {
    if (!line.words.some(isBackwards)) return line;
    // A line that is mostly a Latin name still runs as its paragraph does.
    const near = fragments.filter(({ box }) => overlapX(box, line.box) > 0 && overlapY(box, line.box) > -line.size);
    const isLeftwards = readsLeftwards(line.words) || readsLeftwards(wordsOf(near));
    return lineOf(isLeftwards ? fromTheRight(line.words) : fromTheLeft(line.words), line.angle);
  });
  return withBracketsFacing(ordered, new Set(wordsOf(lines)));
}

/** Latin words keep their order, with any numbers and signs between them, and the numbers that follow them. */
function fromTheRight(words: readonly Word[]): Word[] {
  return runsOf(words, (run, next) => !isBackwards(run[0]) && !isBackwards(next))
    .flatMap((run) => {
      const first = run.findIndex(isLatin);
      const last = first < 0 ? -1 : run.findLastIndex(isAlphanumeric);
      if (last <= first) return run.map((word) => [reversed(word)]);
      const before = run.slice(0, first);
      const latin = run.slice(first, last + 1);
      const after = run.slice(last + 1);
      return [
        ...before.map((word) => [reversed(word)]),
        withEndsSwapped(latin),
        ...after.map((word) => [reversed(word)]),
      ];
    })
    .reverse()
    .flat();
}

function fromTheLeft(words: readonly Word[]): Word[] {
  return runsOf(words, (run, next) => !isLatin(run[0]) && !isLatin(next)).flatMap((run) => {
    const first = run.findIndex(isBackwards);
    const last = run.findLastIndex(isBackwards);
    if (first < 0) return run;
    // The marks at the two ends are the sentence's, and so were in their places.
    const inner = run.slice(first, last + 1).map(reversed);
    return [...run.slice(0, first), ...withEndsSwapped(inner.reverse()), ...run.slice(last + 1)];
  });
}

/** Spells the word from its right end. A number or a Latin word inside it keeps its order. */
function reversed(word: Word): Word {
  const glyphs = word.glyphs ?? [];
  const staysForwards = (glyph: Glyph, at: number): boolean => {
    const beside = [glyphs[at - 1], glyphs[at + 1]].filter(Boolean);
    if (SIGN.test(glyph.text)) return beside.some(({ text }) => /\p{N}/u.test(text));
    return isForwards(glyph) || (INNER.test(glyph.text) && isEnclosed(glyphs, at));
  };
  const units = runsOf(
    glyphs.map((glyph, at) => ({ glyph, stays: staysForwards(glyph, at) })),
    ([first], next) => first.stays && next.stays,
  );
  const glyphsInOrder = units.reverse().flatMap((unit) => unit.map(({ glyph }) => glyph));
  return units.length > 1 ? respelt(word, glyphsInOrder) : word;
}

function isEnclosed(glyphs: readonly Glyph[], at: number): boolean {
  return [glyphs.slice(0, at).findLast(isAlphanumeric), glyphs.slice(at + 1).find(isAlphanumeric)].every(
    (glyph) => glyph && isForwards(glyph),
  );
}

/** The punctuation before a run of words goes after it, and that after it goes before. */
function withEndsSwapped(run: readonly Word[]): Word[] {
  const parts = run.map(({ glyphs = [] }) => [...glyphs]);
  const isMark = ({ text }: Glyph): boolean => /^\p{P}$/u.test(text) && !SIGN.test(text);
  const head = parts[0];
  const tail = parts.at(-1)!;
  const start = head.findIndex((glyph) => !isMark(glyph));
  const leading = head.splice(0, start);
  const trailing = tail.splice(tail.findLastIndex((glyph) => !isMark(glyph)) + 1);
  head.unshift(...trailing.reverse());
  tail.push(...leading.reverse());
  return run.map((word, at) =>
    parts[at].length === word.glyphs?.length && parts[at].every((glyph, index) => glyph === word.glyphs![index])
      ? word
      : respelt(word, parts[at]),
  );
}

function respelt(word: Word, glyphs: Glyph[]): Word {
  if (word.text === '' || glyphs.length === 0) return word;
  return { ...word, glyphs, text: spelling(glyphs).normalize('NFC') };
}

/** Some files name a mirrored bracket by its meaning, and some by its shape. One at a word's start opens. */
function withBracketsFacing(lines: Line[], untouched: ReadonlySet<Word>): Line[] {
  const faced = (text: string, from: string, to: string): string =>
    (text.length === 1 && to[from.indexOf(text)]) || text;
  const mend = (word: Word): Word => {
    const glyphs = untouched.has(word) ? [] : (word.glyphs ?? []);
    const first = glyphs.findIndex(isAlphanumeric);
    const last = glyphs.findLastIndex(isAlphanumeric);
    const mended = glyphs.map((glyph, at) => {
      if (at < first) return { ...glyph, text: faced(glyph.text, CLOSERS, OPENERS) };
      return at > last && last >= 0 ? { ...glyph, text: faced(glyph.text, OPENERS, CLOSERS) } : glyph;
    });
    return spelling(mended) === spelling(glyphs) ? word : respelt(word, mended);
  };
  return lines.map((line) => ({ ...line, words: line.words.map(mend) }));
}
