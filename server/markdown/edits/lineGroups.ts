// Regions that are joined inside a line are looked for in the file as one group, which is then split again.
import { carriesOn, drawnTogether, writtenRegions, type Written } from '../markdown';
import { runsOf } from '../../util/collections';
import type { Page, Region } from '../../core/page';
import { matchWords, wordsOf } from './diff/words';

export type WrittenRegion = Written & { region: Region; page: number };

/** One or more regions that fill whole lines of the Markdown, as Pagefork wrote them. */
export interface LineGroup {
  regions: WrittenRegion[];
  markdown: string;
  /** The text from before the user edited or deleted it. */
  original?: string;
  isFlagged: boolean;
}

export function regionsInFileOrder(pages: readonly Page[]): WrittenRegion[] {
  return drawnTogether(
    pages.flatMap((page) =>
      writtenRegions(page).map((written, at) => ({ ...written, region: page.regions[at], page: page.number })),
    ),
  );
}

export function lineGroupsOf(regions: readonly WrittenRegion[]): LineGroup[] {
  const runs = runsOf(
    regions.filter(({ region }) => !region.leftOut),
    (run, next) => carriesOn(run.at(-1), next) && !next.joint!.endsWith('\n'),
  );
  return runs.map((run) => ({
    regions: run,
    markdown: run.map(({ joint, markdown }, at) => (at === 0 ? '' : joint) + markdown).join(''),
    original: run[0].region.original,
    isFlagged: run[0].region.flags.length > 0,
  }));
}

/** Returns where each of the group's regions lies in `text`, which is the group as the user has it. */
export function splitLineGroup({ regions, markdown }: LineGroup, text: string): [start: number, end: number][] {
  const starts = [0];
  let writtenLength = 0;
  for (const [at, { joint }] of regions.slice(1).entries()) {
    writtenLength += regions[at].markdown.length + joint!.length;
    const offset = mapOffset(markdown, text, writtenLength);
    // Regions that a space joins are never split inside a word, since a later join would put a space there.
    const restOfWord = joint === ' ' && /\S/.test(text.charAt(offset - 1)) ? /^\S*/.exec(text.slice(offset))![0] : '';
    starts.push(Math.max(starts[at], offset + restOfWord.length));
  }
  return starts.map((start, at) => {
    let part = text.slice(start, starts[at + 1]);
    const marker = regions[at + 1]?.joint!.trim();
    if (at + 1 < starts.length) part = part.trimEnd();
    if (marker && part.endsWith(marker)) part = part.slice(0, -marker.length).trimEnd();
    return [at === 0 ? start : start + part.length - part.trimStart().length, start + part.length];
  });
}

/** Maps an offset in a text to the matching offset in its edited version. */
function mapOffset(before: string, after: string, offset: number): number {
  if (after.startsWith(before.slice(0, offset))) return offset;
  if (after.endsWith(before.slice(offset))) return after.length - (before.length - offset);
  const [old, now] = [before, after].map((text) => wordsOf(text));
  const pair = matchWords(old, now, 'text').find(([at]) => old[at].end > offset);
  return pair ? now[pair[1]].start + Math.max(0, offset - old[pair[0]].start) : after.length;
}
