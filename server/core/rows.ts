import { runsOf } from '../util/collections';
import { centreX, centreY, leftToRight, onOneLine, overlapX, type Box, type Boxed } from './geometry';
import { isCutOff, isLevel, lineOf, wordsOf, type Line } from './lines';
import { indexByOverlap } from './rowIndex';
import { isExact } from './style';

// In font sizes: a line is cut at a wider gap than this, and two lines are joined across a narrower one.
const CUT_GAP = { proportional: 1.15, monospace: 2 };
const JOIN_GAP = { exact: 0.9, byOcr: 0.6 };
// In font sizes: how far a line may overlap its neighbour on the right.
const MAX_OVERLAP = 0.6;
const MAX_SIZE_RATIO = 1.8;
// Pixels by which a rule may reach into the words on its two sides.
const RULE_SLACK = 2;

/** Groups things into rows from the top, and sorts each row from the left. */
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

/** Whether one of the rules, which run down, stands between two boxes in a row. */
export function isPartedBy(rules: readonly Box[], left: Box, right: Box): boolean {
  const y = centreY(left);
  return rules.some(
    (rule) =>
      rule[1] < y && rule[3] > y && centreX(rule) > left[2] - RULE_SLACK && centreX(rule) < right[0] + RULE_SLACK,
  );
}

/** Cuts and joins lines, so that each is as long as it can be without a wide gap or a rule in it. */
export function toFragments(lines: readonly Line[], rules: readonly Box[]): Line[] {
  const cut = lines.flatMap((line) => {
    if (!isLevel(line)) return line;
    return runsOf(line.words, (run, next) => {
      const last = run[run.length - 1];
      return (
        !isCutOff(last) &&
        -overlapX(last.box, next.box) < (next.monospace ? CUT_GAP.monospace : CUT_GAP.proportional) * line.size &&
        (next.box[0] < last.box[0] || !isPartedBy(rules, last.box, next.box))
      );
    }).map((words) => lineOf(words));
  });
  return joinAcross(
    cut,
    (left, right, gap) =>
      gap < (isExact(left) ? JOIN_GAP.exact : JOIN_GAP.byOcr) &&
      haveLikeSizes(left, right) &&
      !isPartedBy(rules, left.box, right.box),
  );
}

export function haveLikeSizes(a: Line, b: Line): boolean {
  return Math.max(a.size, b.size) < MAX_SIZE_RATIO * Math.min(a.size, b.size);
}

/** `joins` is asked about each line and its nearest neighbour on the right, with their gap in font sizes. */
export function joinAcross(lines: readonly Line[], joins: (left: Line, right: Line, gap: number) => boolean): Line[] {
  const level = lines.filter(isLevel).sort(leftToRight);
  const next = new Map<Line, Line>();
  const taken = new Set<Line>();
  const linesNear = indexByOverlap(level);
  level.forEach((left) => {
    const near = linesNear(left.box);
    for (let at = near.indexOf(left) + 1; at < near.length; at++) {
      const right = near[at];
      if (!onOneLine(left.box, right.box) || right.box[0] < left.box[2] - MAX_OVERLAP * left.size) continue;
      const isFree =
        !taken.has(right) && !isCutOff(left.words[left.words.length - 1]) && right.words[0].field !== 'checkbox';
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
