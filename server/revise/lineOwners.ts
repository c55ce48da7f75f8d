// Works out which region each line of an edited Markdown file stands for. It keeps no state, so undo, a reload and
// edits by other programs need no special care.
import { OWN_NOTE } from '../compose/markdown';
import { commonest, groupBy, runsOf } from '../document/collections';
import type { Region } from '../document/page';
import { matchTokens, tokensOf } from './tokens';

export const LIST_ITEM = /^\s*([-+*]|\d{1,9}[.)])\s/;
// Shares of a line's tokens, or of a region's, that the two must have in common.
const ALIKE = { ofLine: 0.4, ofRegion: 0.6 };

// Characters that are matched at once.
const WINDOW = 8000;

type Range = [first: number, last: number];

export class LineOwners {
  /** Inclusive, and never overlapping. */
  readonly ranges = new Map<Region, Range>();
  readonly #lines: readonly string[];
  readonly #owners: (Region | undefined)[];
  readonly #linesByText: Map<string, number[]>;

  constructor(regions: readonly Region[], lines: readonly string[]) {
    this.#lines = lines;
    this.#owners = new Array<undefined>(lines.length).fill(undefined);
    this.#linesByText = groupBy(lines.keys(), (at) => lines[at]);
    const due = regions.filter(({ leftOut }) => !leftOut);
    const written = due.filter(({ markdown }) => markdown !== '');

    this.#takeUnchanged(written, ({ markdown }) => markdown);
    this.#inGaps(written, (missing, gap) => this.#takeAlike(missing, gap));
    // A deleted region may have been put back.
    this.#takeUnchanged(
      due.filter(({ markdown, original }) => markdown === '' && original),
      ({ original }) => original!,
    );
    this.#takeRunOnLines();
    const placed = due.filter((region) => region.markdown !== '' || this.ranges.has(region));
    this.#inGaps(placed, (missing, gap) => this.#takeInTurn(missing, gap));
    // Text that was typed where nothing could be read.
    const fillable = due.filter((region) => this.ranges.has(region) || (!region.markdown && region.flags.length > 0));
    this.#inGaps(fillable, (missing, gap) => this.#takeInTurn(missing, gap));
  }

  isFree(line: number): boolean {
    return !this.#owners[line] && this.#lines[line].trim() !== '' && !OWN_NOTE.test(this.#lines[line]);
  }

  #take(region: Region, first: number, last: number): void {
    this.ranges.set(region, [first, last]);
    this.#owners.fill(region, first, last + 1);
  }

  /** Wherever they were moved. The longest go first, since a short one may also be a line of a listing. */
  #takeUnchanged(regions: readonly Region[], textOf: (region: Region) => string): void {
    const alike = [...groupBy(regions, textOf)].sort(([a], [b]) => b.length - a.length);
    for (const [markdown, twins] of alike) {
      const own = markdown.split('\n');
      const starts = (this.#linesByText.get(own[0]) ?? []).filter((start) =>
        own.every((line, at) => this.#lines[start + at] === line && !this.#owners[start + at]),
      );
      const areApart = starts.every((start, at) => at === 0 || start >= starts[at - 1] + own.length);
      if (starts.length === twins.length && areApart)
        twins.forEach((region, at) => this.#take(region, starts[at], starts[at] + own.length - 1));
    }
  }

  /** Offers each run of missing regions the free lines after the region before it, and then those before the next. */
  #inGaps(regions: readonly Region[], fill: (missing: Region[], gap: number[]) => void): void {
    const runs = runsOf(
      [...regions.keys()],
      (run, at) => !this.ranges.has(regions[run[0]]) && !this.ranges.has(regions[at]),
    );
    for (const run of runs.filter(([first]) => !this.ranges.has(regions[first]))) {
      const missing = run.map((at) => regions[at]);
      const [before, after] = [regions[run[0] - 1], regions[run[run.length - 1] + 1]].map((next) =>
        this.ranges.get(next),
      );
      fill(missing, this.#gapFrom(before ? before[1] + 1 : 0, 1));
      if (after && !missing.some((region) => this.ranges.has(region)))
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
  #takeAlike(missing: Region[], gap: number[]): void {
    for (let [region, line] = [0, 0]; region < missing.length && line < gap.length;) {
      const regions = windowOf(missing, region, ({ markdown }) => markdown.length);
      const lines = windowOf(gap, line, (at) => this.#lines[at].length);
      const isLast = region + regions.length === missing.length && line + lines.length === gap.length;
      const trusted = isLast ? regions : regions.slice(0, Math.ceil(regions.length / 2));
      this.#takeMatches(regions, lines, new Set(trusted));
      region += trusted.length;
      while (line < gap.length && trusted.some((one) => (this.ranges.get(one)?.[1] ?? -1) >= gap[line])) line++;
    }
  }

  #takeMatches(regions: Region[], lines: number[], trusted: ReadonlySet<Region>): void {
    const wanted = regions.flatMap((region) =>
      tokensOf(region.markdown).map(({ text }, _, all) => ({ text, region, of: all.length })),
    );
    const found = lines.flatMap((line) =>
      tokensOf(this.#lines[line]).map(({ text }, _, all) => ({ text, line, of: all.length })),
    );
    for (const [line, pairs] of groupBy(matchTokens(wanted, found), ([, inFound]) => found[inFound].line)) {
      const region = commonest(pairs.map(([inWanted]) => wanted[inWanted].region))!;
      const [inWanted, inFound] = pairs.find(([at]) => wanted[at].region === region)!;
      const between = this.#lines.slice(this.ranges.get(region)?.[1] ?? line, line);
      if (between.some((text) => OWN_NOTE.test(text))) continue;
      if (
        trusted.has(region) &&
        pairs.length >= Math.min(ALIKE.ofLine * found[inFound].of, ALIKE.ofRegion * wanted[inWanted].of)
      )
        this.#take(region, this.ranges.get(region)?.[0] ?? line, line);
    }
  }

  /** With no blank line before it, a line goes on with the block above, as a new row does with its table. */
  #takeRunOnLines(): void {
    for (const [line, text] of this.#lines.entries()) {
      const above = this.#owners[line - 1];
      if (above && this.isFree(line) && !LIST_ITEM.test(text)) this.#take(above, this.ranges.get(above)![0], line);
    }
  }

  /** What stands in a region's place is its new text, even with no word in common. */
  #takeInTurn(missing: Region[], gap: number[]): void {
    const blocks = runsOf(gap, (run, line) => line === run[run.length - 1] + 1 && !LIST_ITEM.test(this.#lines[line]));
    blocks.slice(0, missing.length).forEach((block, at) => this.#take(missing[at], block[0], block[block.length - 1]));
  }
}

function windowOf<T>(items: readonly T[], from: number, lengthOf: (item: T) => number): T[] {
  let to = from;
  for (let length = 0; to < items.length && length < WINDOW; to++) length += lengthOf(items[to]);
  return items.slice(from, to);
}
