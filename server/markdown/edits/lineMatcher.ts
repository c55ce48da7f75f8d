// Finds the lines of an edited Markdown file that stand for each group of lines that Pagefork wrote.
import { commonest, groupBy, runsOf } from '../../util/collections';
import { matchTokens, tokensOf } from './diff/words';
import type { LineGroup } from './lineGroups';

export const LIST_ITEM = /^\s*([-+*]|\d{1,9}[.)])\s/;
/** A line belongs to a group if they have this share of the line's tokens in common, or this share of the group's. */
const MIN_COMMON = { ofLine: 0.4, ofGroup: 0.6 };
/** The diff is quadratic at worst, so it gets about this much text from each side at once. */
const WINDOW_CHARACTERS = 8000;

export class LineMatcher {
  /** The ranges of line numbers are inclusive, and never overlap. */
  readonly ranges = new Map<LineGroup, [first: number, last: number]>();
  readonly #lines: readonly string[];
  readonly #isNote: (line: number) => boolean;
  readonly #groupByLine: (LineGroup | undefined)[];
  readonly #linesByText: Map<string, number[]>;

  /** The steps run from the surest evidence to the weakest, and each takes only lines that are still free. */
  constructor(groups: readonly LineGroup[], lines: readonly string[], isNote: (line: number) => boolean) {
    this.#isNote = isNote;
    this.#lines = lines;
    this.#groupByLine = new Array<undefined>(lines.length).fill(undefined);
    this.#linesByText = groupBy(lines.keys(), (at) => lines[at]);
    const written = groups.filter(({ markdown }) => markdown !== '');

    this.#matchExactly(written, ({ markdown }) => markdown);
    this.#inGaps(written, (missing, gap) => this.#matchSimilar(missing, gap));
    // The user may have put back a group that was deleted.
    const deleted = groups.filter(({ markdown, original }) => markdown === '' && original);
    this.#matchExactly(deleted, ({ original }) => original!);
    this.#matchContinuationLines();
    const expected = groups.filter((group) => group.markdown !== '' || this.ranges.has(group));
    this.#inGaps(expected, (missing, gap) => this.#matchByPosition(missing, gap));
    // The user may have typed text where nothing could be read.
    const fillable = groups.filter((group) => this.ranges.has(group) || (!group.markdown && group.isFlagged));
    this.#inGaps(fillable, (missing, gap) => this.#matchByPosition(missing, gap));
  }

  isFree(line: number): boolean {
    return !this.#groupByLine[line] && this.#lines[line].trim() !== '' && !this.#isNote(line);
  }

  #assign(group: LineGroup, first: number, last: number): void {
    this.ranges.set(group, [first, last]);
    this.#groupByLine.fill(group, first, last + 1);
  }

  /** Finds unchanged groups wherever they were moved. The longest go first, since a short one may be a line of a listing too. */
  #matchExactly(groups: readonly LineGroup[], textOf: (group: LineGroup) => string): void {
    for (const [markdown, equals] of [...groupBy(groups, textOf)].sort(([a], [b]) => b.length - a.length)) {
      const wanted = markdown.split('\n');
      const starts = (this.#linesByText.get(wanted[0]) ?? []).filter((start) =>
        wanted.every((line, at) => this.#lines[start + at] === line && !this.#groupByLine[start + at]),
      );
      const areApart = starts.every((start, at) => at === 0 || start >= starts[at - 1] + wanted.length);
      if (starts.length === equals.length && areApart)
        equals.forEach((group, at) => this.#assign(group, starts[at], starts[at] + wanted.length - 1));
    }
  }

  /** Offers each run of missing groups the free lines after the group before it, and then those before the next group. */
  #inGaps(groups: readonly LineGroup[], fill: (missing: LineGroup[], gap: number[]) => void): void {
    const isMissing = (at: number): boolean => !this.ranges.has(groups[at]);
    const runs = runsOf([...groups.keys()], ([first], at) => isMissing(first) && isMissing(at));
    for (const run of runs.filter(([first]) => isMissing(first))) {
      const missing = run.map((at) => groups[at]);
      const before = this.ranges.get(groups[run[0] - 1]);
      const after = this.ranges.get(groups[run[0] + run.length]);
      fill(missing, this.#gapFrom(before ? before[1] + 1 : 0, 1));
      if (after && run.every(isMissing)) fill(missing, this.#gapFrom(after[0] - 1, -1).reverse());
    }
  }

  #gapFrom(line: number, step: 1 | -1): number[] {
    const gap: number[] = [];
    for (let at = line; at >= 0 && at < this.#lines.length && !this.#groupByLine[at]; at += step)
      if (this.isFree(at)) gap.push(at);
    return gap;
  }

  /** A long gap is matched a window at a time. Only a window's first half is trusted, since the rest may belong past it. */
  #matchSimilar(missing: LineGroup[], gap: number[]): void {
    for (let nextGroup = 0, nextLine = 0; nextGroup < missing.length && nextLine < gap.length;) {
      const groups = windowOf(missing, nextGroup, ({ markdown }) => markdown.length);
      const lines = windowOf(gap, nextLine, (at) => this.#lines[at].length);
      const isLast = nextGroup + groups.length === missing.length && nextLine + lines.length === gap.length;
      const trusted = isLast ? groups : groups.slice(0, Math.ceil(groups.length / 2));
      this.#matchWindow(groups, lines, new Set(trusted));
      nextGroup += trusted.length;
      const lastTaken = Math.max(...trusted.map((group) => this.ranges.get(group)?.[1] ?? -1));
      while (gap[nextLine] <= lastTaken) nextLine++;
    }
  }

  #matchWindow(groups: LineGroup[], lines: number[], trusted: ReadonlySet<LineGroup>): void {
    const wanted = groups.flatMap((group) =>
      tokensOf(group.markdown).map(({ text }, _, all) => ({ text, group, total: all.length })),
    );
    const found = lines.flatMap((line) =>
      tokensOf(this.#lines[line]).map(({ text }, _, all) => ({ text, line, total: all.length })),
    );
    for (const [line, pairs] of groupBy(matchTokens(wanted, found), ([, inFound]) => found[inFound].line)) {
      const group = commonest(pairs.map(([inWanted]) => wanted[inWanted].group))!;
      const [inWanted, inFound] = pairs.find(([at]) => wanted[at].group === group)!;
      const needed = Math.min(MIN_COMMON.ofLine * found[inFound].total, MIN_COMMON.ofGroup * wanted[inWanted].total);
      const [first, last] = this.ranges.get(group) ?? [line, line];
      const crossesNote = this.#lines.slice(last, line).some((_, at) => this.#isNote(last + at));
      if (trusted.has(group) && pairs.length >= needed && !crossesNote) this.#assign(group, first, line);
    }
  }

  /** A line with no blank line before it continues the block above, as a new row continues its table. */
  #matchContinuationLines(): void {
    for (const [line, text] of this.#lines.entries()) {
      const above = this.#groupByLine[line - 1];
      if (above && this.isFree(line) && !LIST_ITEM.test(text)) this.#assign(above, this.ranges.get(above)![0], line);
    }
  }

  /** What stands in a group's place is its new text, even with no word in common. */
  #matchByPosition(missing: LineGroup[], gap: number[]): void {
    const blocks = runsOf(gap, (run, line) => line === run[run.length - 1] + 1 && !LIST_ITEM.test(this.#lines[line]));
    blocks
      .slice(0, missing.length)
      .forEach((block, at) => this.#assign(missing[at], block[0], block[block.length - 1]));
  }
}

function windowOf<T>(items: readonly T[], from: number, lengthOf: (item: T) => number): T[] {
  let to = from;
  for (let length = 0; to < items.length && length < WINDOW_CHARACTERS; to++) length += lengthOf(items[to]);
  return items.slice(from, to);
}
