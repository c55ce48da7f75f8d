// An edition is diffed as a sequence of blocks: each region's text as it was parsed, in the order of the Markdown file.
import { carriesOn, drawnTogether } from '../../markdown';
import { runsOf } from '../../../util/collections';
import {
  asParsed,
  isFurniture,
  isItem,
  isLeftover,
  type FormerRegion,
  type Page,
  type Region,
} from '../../../core/page';
import { keyOf, wordsOf, type BrokenWords, type DiffWord } from '../diff/words';
import { isCutOff } from '../repairs/replace';

/** A join gives this header to the later part of a table that has none. */
export const EMPTY_HEADER = /^[| ]+\n[-:| ]+\n/;
const HEADER = /^\|.*\n[-:| ]+\n|^<table>[^]*?<\/tr>/;

export interface DiffBlock extends FormerRegion {
  /** Its position in its edition. */
  index: number;
  /** The length of its table header, if that repeats the previous table's and no join has trimmed it. Otherwise 0. */
  repeatedHeaderLength: number;
  /** The words are found when they are first needed, since most blocks are unchanged. */
  readonly words: readonly DiffWord[];
}

/** The blocks that are joined into one paragraph or table. Its key does not depend on where the pages cut it. */
export interface Flow {
  blocks: DiffBlock[];
  index: number;
  key: string;
}

/** Two versions of a region's Markdown, both without the `head` and the `tail` that a join trims from the file. */
export interface Versions {
  head: string;
  tail: string;
  /** The text as it was parsed. */
  base: string;
  /** The text as the user has it. */
  ours: string;
}

/** Furniture and footnotes stand where the page's layout puts them, so they say nothing about the order of the text. */
export const isFloating = (block: FormerRegion): boolean => isFurniture(block) || block.kind === 'footnote';

/** `written` is what the file held of the region when the source changed. The region's join may have been undone since. */
export function versionsOf(region: Region, written?: string): Versions {
  const { markdown, trim = [0, 0] } = region;
  // A box that was drawn where nothing was parsed has only its own reading as a base.
  const stored = asParsed(region) || (region.corrected && !isCutOff(region) ? (region.original ?? markdown) : '');
  const isJoined = written ? !stored.includes(written) : trim[0] > 0;
  const parsed = isJoined ? withHeaderOf(markdown, stored) : stored;
  const at = written ? parsed.lastIndexOf(written) : -1;
  const [headLength, tailLength] = at < 0 ? trim : [at, parsed.length - at - written!.length];
  const latest = markdown || parsed;
  const head = latest.slice(0, headLength);
  const tail = latest.slice(latest.length - tailLength);
  if (!parsed.startsWith(head) || !parsed.endsWith(tail)) return { head: '', tail: '', base: parsed, ours: markdown };
  const trimmed = (text: string): string => text.slice(headLength, Math.max(headLength, text.length - tailLength));
  return { head, tail, base: trimmed(parsed), ours: trimmed(markdown) };
}

/** A table that was joined after it was edited has gained an empty header, which its earlier text lacks. */
function withHeaderOf(table: string, earlier: string): string {
  const header = EMPTY_HEADER.exec(table)?.[0];
  return header && !EMPTY_HEADER.test(earlier) ? header + earlier.replace(/\n[-:| ]+$/m, '') : earlier;
}

/** Lists the parsed text of each region that the Markdown holds, or that the user has deleted from it. */
export function baseTextsOf(pages: readonly Page[]): FormerRegion[] {
  const regions = pages.flatMap(({ number, regions }) => regions.map((region) => ({ ...region, page: number })));
  return drawnTogether(regions.filter(({ leftOut }) => !leftOut)).map((region, at, all) => ({
    id: region.id,
    kind: region.kind,
    page: region.page,
    text: versionsOf(region).base,
    ...(carriesOn(all[at - 1], region) && !isItem(region) && { joint: region.joint }),
    ...(isLeftover(region) && { isLeftover: true }),
  }));
}

export function brokenWordsIn(editions: readonly (readonly FormerRegion[])[]): BrokenWords {
  const broken = new Map<string, number>();
  for (const regions of editions)
    for (const [at, { text, joint }] of regions.entries()) {
      if (joint !== '' || at === 0) continue;
      const first = /(?<!\p{L})\p{L}+$/u.exec(regions[at - 1].text)?.[0];
      const rest = /^\p{L}+/u.exec(text)?.[0];
      if (first && rest) broken.set(first + rest, first.length);
    }
  return broken;
}

export function blocksOf(regions: readonly FormerRegion[], broken: BrokenWords): DiffBlock[] {
  let lastHeader: string | undefined;
  return regions.map((region, index) => {
    const header = HEADER.exec(region.text)?.[0];
    const repeatedHeaderLength = header !== undefined && header === lastHeader ? header.length : 0;
    if (region.joint === undefined && !isFloating(region)) lastHeader = header;
    let words: DiffWord[] | undefined;
    return {
      ...region,
      index,
      repeatedHeaderLength,
      get words() {
        return (words ??= wordsOf(region.text, broken));
      },
    };
  });
}

export function flowsOf(blocks: readonly DiffBlock[]): Flow[] {
  return runsOf(blocks, (_, { joint }) => joint !== undefined).map((run, index) => {
    const key = keyOf(run.map(({ joint = '', text }) => joint + text).join(''));
    // A running header is the same on every page, so its key includes the page's number.
    return { blocks: run, index, key: key && isFurniture(run[0]) ? `${run[0].page}\n${key}` : key };
  });
}
