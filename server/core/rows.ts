import { runsOf } from '../util/collections';
import { centreX, centreY, leftToRight, onOneLine, overlapX, overlapY, type Box, type Boxed } from './geometry';
import { isCutOff, isMarker, lineOf, plainText, wordsOf, type Line } from './lines';
import { hasLeader } from '../text/text';
import { PAGE_NUMBER } from '../text/patterns';
import { isExact } from './style';

// In font sizes.
const WORD_GAP = 0.9;
const LOOSE_GAP = 3;
const MARKER_GAP = 4;
const NEXT_LINE = 0.9;
const MIN_CONTENTS_ENTRIES = 3;

/** Things at one height, from the top, each row from the left. */
export function rowsOf<T extends Boxed>(items: readonly T[]): T[][] {
  const sorted = items.toSorted((a, b) => centreY(a.box) - centreY(b.box));
  return runsOf(
    sorted,
    (row, next) => onOneLine(row[0].box, next.box) && onOneLine(row[row.length - 1].box, next.box),
  ).map((row) => row.sort(leftToRight));
}

/** Sorts lines that have no order of their own, such as a chart's labels, into rows from the top. */
export function inRowOrder(lines: readonly Line[]): Line[] {
  return rowsOf(lines).flat();
}

export function isPartedBy(rules: readonly Box[], left: Box, right: Box): boolean {
  const y = centreY(left);
  return rules.some(
    (rule) => rule[1] < y && rule[3] > y && centreX(rule) > left[2] - 2 && centreX(rule) < right[0] + 2,
  );
}

/** Cuts and joins lines, so that each is as long as it can be without a wide gap or a rule in it. */
export function toFragments(lines: readonly Line[], rules: readonly Box[]): Line[] {
  const cut = lines.flatMap((line) => {
    if (line.angle !== undefined) return line;
    return runsOf(line.words, (run, next) => {
      const last = run[run.length - 1];
      return (
        !isCutOff(last) &&
        -overlapX(last.box, next.box) < (next.monospace ? 2 : 1.15) * line.size &&
        (next.box[0] < last.box[0] || !isPartedBy(rules, last.box, next.box))
      );
    }).map((words) => lineOf(words));
  });
  return joinAcross(
    cut,
    (left, right, gap) =>
      gap < (isExact(left) ? WORD_GAP : 0.6) && isAlike(left, right) && !isPartedBy(rules, left.box, right.box),
  );
}

/** Joins what is one line of text in spite of a gap: a marker and its item, loose justified words, an entry and its page. */
export function joinFragments(fragments: readonly Line[], rules: readonly Box[]): Line[] {
  const numbers = fragments.filter((line) => PAGE_NUMBER.test(plainText(line).replace(/^[. ]+/, '')));
  const isFollowed = ({ box, size }: Line): boolean =>
    fragments.some(
      (other) => other.box[0] > box[2] && other.box[0] < box[2] + MARKER_GAP * size && onOneLine(other.box, box),
    );
  const isPageOfEntry = (left: Line, right: Line): boolean =>
    numbers.includes(right) &&
    (hasLeader(plainText(left)) ||
      (/\p{L}{2}/u.test(plainText(left)) &&
        numbers.filter(({ box }) => Math.abs(box[2] - right.box[2]) < right.size).length >= MIN_CONTENTS_ENTRIES &&
        !isFollowed(right)));

  let lines = [...fragments];
  for (let count = Infinity; lines.length < count;) {
    count = lines.length;
    const known = lines;
    lines = joinAcross(known, (left, right, gap) => {
      if (isPartedBy(rules, left.box, right.box)) return false;
      if (isMarker(left) && gap < MARKER_GAP && left.size < 1.6 * right.size) return !isMarker(right) || gap < 1.5;
      if (isPageOfEntry(left, right)) return true;
      if (gap > LOOSE_GAP || !isAlike(left, right) || (isMarker(right) && isFollowed(right))) return false;
      const touching = known.filter(
        ({ box }) => !onOneLine(box, left.box) && overlapY(box, left.box) > -NEXT_LINE * left.size,
      );
      const across = touching.filter(({ box }) => box[0] < left.box[2] && box[2] > right.box[0]);
      const aligned = known.filter(
        ({ box }) => Math.abs(box[0] - right.box[0]) < 0.2 * right.size && overlapY(box, right.box) > -5 * right.size,
      );
      // The right one is aligned with itself.
      return (
        aligned.length <= (across.length > 0 ? 2 : 1) &&
        (across.length > 0 || (gap < 1.6 && left.words.length + right.words.length < 14))
      );
    });
  }
  return lines;
}

function isAlike(a: Line, b: Line): boolean {
  return Math.max(a.size, b.size) < 1.8 * Math.min(a.size, b.size);
}

/** `joins` is asked about each line and its nearest neighbour on the right, with their gap in font sizes. */
function joinAcross(lines: readonly Line[], joins: (left: Line, right: Line, gap: number) => boolean): Line[] {
  const level = lines.filter(({ angle }) => angle === undefined).sort(leftToRight);
  const next = new Map<Line, Line>();
  const taken = new Set<Line>();
  level.forEach((left, index) => {
    for (let at = index + 1; at < level.length; at++) {
      const right = level[at];
      if (!onOneLine(left.box, right.box) || right.box[0] < left.box[2] - 0.6 * left.size) continue;
      const isFree =
        !taken.has(right) && !isCutOff(left.words[left.words.length - 1]) && right.words[0].field !== 'tick';
      if (isFree && joins(left, right, (right.box[0] - left.box[2]) / Math.max(left.size, right.size))) {
        next.set(left, right);
        taken.add(right);
      }
      return;
    }
  });
  return lines
    .filter((line) => !taken.has(line))
    .map((first) => {
      const parts = [first];
      for (let part = next.get(first); part; part = next.get(part)) parts.push(part);
      return parts.length > 1 ? lineOf(wordsOf(parts)) : first;
    });
}
