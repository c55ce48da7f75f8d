// Works out which passage each line of an edited Markdown file stands for. It keeps no state, so undo, a reload and
// edits by other programs need no special care.
import { commonest, groupBy, runsOf } from '../../util/collections';
import type { Passage } from './passages';
import { matchTokens, tokensOf } from './tokens';

export const LIST_ITEM = /^\s*([-+*]|\d{1,9}[.)])\s/;
// Shares of a line's tokens, or of a passage's, that the two must have in common.
const ALIKE = { ofLine: 0.4, ofPassage: 0.6 };

// Characters that are matched at once.
const WINDOW = 8000;

type Range = [first: number, last: number];

export class LineOwners {
  /** Inclusive, and never overlapping. */
  readonly ranges = new Map<Passage, Range>();
  readonly #lines: readonly string[];
  readonly #isNote: (line: string) => boolean;
  readonly #owners: (Passage | undefined)[];
  readonly #linesByText: Map<string, number[]>;

  constructor(due: readonly Passage[], lines: readonly string[], isNote: (line: string) => boolean) {
    this.#isNote = isNote;
    this.#lines = lines;
    this.#owners = new Array<undefined>(lines.length).fill(undefined);
    this.#linesByText = groupBy(lines.keys(), (at) => lines[at]);
    const written = due.filter(({ markdown }) => markdown !== '');

    this.#takeUnchanged(written, ({ markdown }) => markdown);
    this.#inGaps(written, (missing, gap) => this.#takeAlike(missing, gap));
    // A deleted passage may have been put back.
    this.#takeUnchanged(
      due.filter(({ markdown, original }) => markdown === '' && original),
      ({ original }) => original!,
    );
    this.#takeRunOnLines();
    const placed = due.filter((passage) => passage.markdown !== '' || this.ranges.has(passage));
    this.#inGaps(placed, (missing, gap) => this.#takeInTurn(missing, gap));
    // Text that was typed where nothing could be read.
    const fillable = due.filter((passage) => this.ranges.has(passage) || (!passage.markdown && passage.isFlagged));
    this.#inGaps(fillable, (missing, gap) => this.#takeInTurn(missing, gap));
  }

  isFree(line: number): boolean {
    return !this.#owners[line] && this.#lines[line].trim() !== '' && !this.#isNote(this.#lines[line]);
  }

  #take(passage: Passage, first: number, last: number): void {
    this.ranges.set(passage, [first, last]);
    this.#owners.fill(passage, first, last + 1);
  }

  /** Wherever they were moved. The longest go first, since a short one may also be a line of a listing. */
  #takeUnchanged(passages: readonly Passage[], textOf: (passage: Passage) => string): void {
    const alike = [...groupBy(passages, textOf)].sort(([a], [b]) => b.length - a.length);
    for (const [markdown, twins] of alike) {
      const own = markdown.split('\n');
      const starts = (this.#linesByText.get(own[0]) ?? []).filter((start) =>
        own.every((line, at) => this.#lines[start + at] === line && !this.#owners[start + at]),
      );
      const areApart = starts.every((start, at) => at === 0 || start >= starts[at - 1] + own.length);
      if (starts.length === twins.length && areApart)
        twins.forEach((passage, at) => this.#take(passage, starts[at], starts[at] + own.length - 1));
    }
  }

  /** Offers each run of missing passages the free lines after the passage before it, and then those before the next. */
  #inGaps(passages: readonly Passage[], fill: (missing: Passage[], gap: number[]) => void): void {
    const runs = runsOf(
      [...passages.keys()],
      (run, at) => !this.ranges.has(passages[run[0]]) && !this.ranges.has(passages[at]),
    );
    for (const run of runs.filter(([first]) => !this.ranges.has(passages[first]))) {
      const missing = run.map((at) => passages[at]);
      const [before, after] = [passages[run[0] - 1], passages[run[run.length - 1] + 1]].map((next) =>
        this.ranges.get(next),
      );
      fill(missing, this.#gapFrom(before ? before[1] + 1 : 0, 1));
      if (after && !missing.some((passage) => this.ranges.has(passage)))
        fill(missing, this.#gapFrom(after[0] - 1, -1).reverse());
    }
  }

  #gapFrom(line: number, step: 1 | -1): number[] {
    const gap: number[] = [];
    for (let at = line; at >= 0 && at < this.#lines.length && !this.#owners[at]; at += step)
      if (this.isFree(at)) gap.push(at);
    return gap;
  }

  /** A long stretch is matched a window at a time. Only a window's first half is trusted, since the rest may belong past it. */
  #takeAlike(missing: Passage[], gap: number[]): void {
    for (let [passage, line] = [0, 0]; passage < missing.length && line < gap.length;) {
      const passages = windowOf(missing, passage, ({ markdown }) => markdown.length);
      const lines = windowOf(gap, line, (at) => this.#lines[at].length);
      const isLast = passage + passages.length === missing.length && line + lines.length === gap.length;
      const trusted = isLast ? passages : passages.slice(0, Math.ceil(passages.length / 2));
      this.#takeMatches(passages, lines, new Set(trusted));
      passage += trusted.length;
      while (line < gap.length && trusted.some((one) => (this.ranges.get(one)?.[1] ?? -1) >= gap[line])) line++;
    }
  }

  #takeMatches(passages: Passage[], lines: number[], trusted: ReadonlySet<Passage>): void {
    const wanted = passages.flatMap((passage) =>
      tokensOf(passage.markdown).map(({ text }, _, all) => ({ text, passage, of: all.length })),
    );
    const found = lines.flatMap((line) =>
      tokensOf(this.#lines[line]).map(({ text }, _, all) => ({ text, line, of: all.length })),
    );
    for (const [line, pairs] of groupBy(matchTokens(wanted, found), ([, inFound]) => found[inFound].line)) {
      const passage = commonest(pairs.map(([inWanted]) => wanted[inWanted].passage))!;
      const [inWanted, inFound] = pairs.find(([at]) => wanted[at].passage === passage)!;
      const between = this.#lines.slice(this.ranges.get(passage)?.[1] ?? line, line);
      if (between.some(this.#isNote)) continue;
      if (
        trusted.has(passage) &&
        pairs.length >= Math.min(ALIKE.ofLine * found[inFound].of, ALIKE.ofPassage * wanted[inWanted].of)
      )
        this.#take(passage, this.ranges.get(passage)?.[0] ?? line, line);
    }
  }

  /** With no blank line before it, a line goes on with the block above, as a new row does with its table. */
  #takeRunOnLines(): void {
    for (const [line, text] of this.#lines.entries()) {
      const above = this.#owners[line - 1];
      if (above && this.isFree(line) && !LIST_ITEM.test(text)) this.#take(above, this.ranges.get(above)![0], line);
    }
  }

  /** What stands in a passage's place is its new text, even with no word in common. */
  #takeInTurn(missing: Passage[], gap: number[]): void {
    const blocks = runsOf(gap, (run, line) => line === run[run.length - 1] + 1 && !LIST_ITEM.test(this.#lines[line]));
    blocks.slice(0, missing.length).forEach((block, at) => this.#take(missing[at], block[0], block[block.length - 1]));
  }
}

function windowOf<T>(items: readonly T[], from: number, lengthOf: (item: T) => number): T[] {
  let to = from;
  for (let length = 0; to < items.length && length < WINDOW; to++) length += lengthOf(items[to]);
  return items.slice(from, to);
}
