// Regions that are joined inside a line are looked for as one, and then told apart again.
import { carriesOn, drawnTogether, writtenRegions, type Written } from '../markdown';
import { runsOf } from '../../util/collections';
import type { Page, Region } from '../../core/page';
import { matchWords, wordsOf } from './words';

export type Member = Written & { region: Region; page: number };

/** Whole lines of the Markdown, as Pagefork wrote them. */
export interface Passage {
  members: Member[];
  markdown: string;
  /** What it was before the user deleted it. */
  original?: string;
  isFlagged: boolean;
}

/** In the order of the file. */
export function membersOf(pages: readonly Page[]): Member[] {
  return drawnTogether(
    pages.flatMap((page) =>
      writtenRegions(page).map((written, at) => ({ ...written, region: page.regions[at], page: page.number })),
    ),
  );
}

export function passagesOf(members: readonly Member[]): Passage[] {
  const runs = runsOf(
    members.filter(({ region }) => !region.leftOut),
    (run, next) => carriesOn(run.at(-1), next) && !next.joint!.endsWith('\n'),
  );
  return runs.map((run) => ({
    members: run,
    markdown: run.map(({ joint, markdown }, at) => (at === 0 ? '' : joint) + markdown).join(''),
    original: run[0].region.original,
    isFlagged: run[0].region.flags.length > 0,
  }));
}

/** Where each member lies in `text`, which is the passage as the user has it. */
export function splitPassage({ members, markdown }: Passage, text: string): [start: number, end: number][] {
  const starts = [0];
  let written = 0;
  for (const [at, { joint }] of members.entries()) {
    if (at === 0) continue;
    written += members[at - 1].markdown.length + joint!.length;
    const place = movedPlace(markdown, text, written);
    // Parts that a space joins are not told apart inside a word, where a later join would put one.
    const rest = joint === ' ' && /\S/.test(text.charAt(place - 1)) ? /^\S*/.exec(text.slice(place))![0] : '';
    starts.push(Math.max(starts[at - 1], place + rest.length));
  }
  return starts.map((from, at) => {
    let own = text.slice(from, starts[at + 1]);
    const marker = members[at + 1]?.joint!.trim();
    if (at + 1 < starts.length) own = own.trimEnd();
    if (marker && own.endsWith(marker)) own = own.slice(0, -marker.length).trimEnd();
    return [at === 0 ? from : from + own.length - own.trimStart().length, from + own.length];
  });
}

function movedPlace(before: string, after: string, place: number): number {
  if (after.startsWith(before.slice(0, place))) return place;
  if (after.endsWith(before.slice(place))) return after.length - (before.length - place);
  const [old, now] = [wordsOf(before), wordsOf(after)];
  const pair = matchWords(old, now, 'text').find(([at]) => old[at].end > place);
  return pair ? now[pair[1]].start + Math.max(0, place - old[pair[0]].start) : after.length;
}
