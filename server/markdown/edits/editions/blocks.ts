// The two editions as sequences of blocks: each region's text as it was parsed, in the order of the Markdown file.
import { carriesOn, drawnTogether, isItem } from '../../markdown';
import { runsOf } from '../../../util/collections';
import { asParsed, isFurniture, isLeftover, type FormerRegion, type Page, type Region } from '../../../core/page';
import { keyOf, wordsOf, type BrokenWords, type Word } from '../words';

/** What a join gives a table that goes on with no header of its own. */
export const EMPTY_HEADER = /^[| ]+\n[-:| ]+\n/;
const HEADER = /^\|.*\n[-:| ]+\n|^<table>[^]*?<\/tr>/;

export interface Block extends FormerRegion {
  /** Its place in its edition. */
  index: number;
  /** The length of the header at its start, where that repeats the one of the table before and no join has left it out. */
  repeated: number;
  /** They are worked out when they are first needed. */
  readonly words: readonly Word[];
}

/** Blocks that are joined into one paragraph or table. Where the pages cut it does not change its key. */
export interface Flow {
  blocks: Block[];
  index: number;
  key: string;
}

/** A region's Markdown, without what a join leaves out at its `head` and its `tail`. */
export interface Versions {
  head: string;
  tail: string;
  /** As it was parsed. */
  base: string;
  /** As the user has it. */
  mine: string;
}

/** It stands where the page's layout puts it, so it says nothing about the order of the text. */
export const isFloating = (block: FormerRegion): boolean => isFurniture(block) || block.kind === 'footnote';

/** `written` is what the file held of the region when the source changed. The join may have been undone since. */
export function versionsOf(region: Region, written?: string): Versions {
  const { markdown, trim } = region;
  // A box that was drawn where nothing was parsed has only its own reading to go by.
  const stored = asParsed(region) || (region.corrected ? (region.original ?? markdown) : '');
  const isJoined = written ? !stored.includes(written) : !!trim?.[0];
  const parsed = isJoined ? withHeaderOf(markdown, stored) : stored;
  const at = written ? parsed.lastIndexOf(written) : -1;
  const [start, end] = at < 0 ? (trim ?? [0, 0]) : [at, parsed.length - at - written!.length];
  const model = markdown || parsed;
  const [head, tail] = [model.slice(0, start), model.slice(model.length - end)];
  if (!parsed.startsWith(head) || !parsed.endsWith(tail)) return { head: '', tail: '', base: parsed, mine: markdown };
  const inner = (text: string): string => text.slice(start, Math.max(start, text.length - end));
  return { head, tail, base: inner(parsed), mine: inner(markdown) };
}

/** A table that was joined after it was edited has got its empty header, and its earlier text has not. */
function withHeaderOf(table: string, earlier: string): string {
  const header = EMPTY_HEADER.exec(table)?.[0];
  return header && !EMPTY_HEADER.test(earlier) ? header + earlier.replace(/\n[-:| ]+$/m, '') : earlier;
}

/** Of the regions that the Markdown holds, or that the user has deleted from it. */
export function outlineOf(pages: readonly Page[]): FormerRegion[] {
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

export function brokenWordsIn(...outlines: readonly (readonly FormerRegion[])[]): BrokenWords {
  const broken = new Map<string, number>();
  for (const outline of outlines)
    for (const [at, { text, joint }] of outline.entries()) {
      if (joint !== '' || at === 0) continue;
      const [first, rest] = [/(?<!\p{L})\p{L}+$/u.exec(outline[at - 1].text), /^\p{L}+/u.exec(text)];
      if (first && rest) broken.set(first[0] + rest[0], first[0].length);
    }
  return broken;
}

export function blocksOf(outline: readonly FormerRegion[], broken: BrokenWords): Block[] {
  let lastHeader: string | undefined;
  return outline.map((region, index) => {
    const header = HEADER.exec(region.text)?.[0];
    const repeated = header !== undefined && header === lastHeader ? header.length : 0;
    if (region.joint === undefined && !isFloating(region)) lastHeader = header;
    let words: Word[] | undefined;
    return {
      ...region,
      index,
      repeated,
      get words() {
        return (words ??= wordsOf(region.text, broken));
      },
    };
  });
}

export function flowsOf(blocks: readonly Block[]): Flow[] {
  return runsOf(blocks, (_, { joint }) => joint !== undefined).map((run, index) => {
    const key = keyOf(run.map(({ joint = '', text }) => joint + text).join(''));
    // A running header is the same on every page, and belongs to its own.
    return { blocks: run, index, key: key && isFurniture(run[0]) ? `${run[0].page}\n${key}` : key };
  });
}
