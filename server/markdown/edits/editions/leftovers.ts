// The user's work that the new edition has no place for stays in the result, flagged, as regions of its own.
import { isItem } from '../../markdown';
import type { Flag, Page, Region } from '../../../core/page';
import { freeId } from '../write';

const MESSAGES = {
  changed: 'Your version is kept, but the source has changed here since. The new reading is beside it.',
  dropped: 'Your version is kept, but the source no longer has this text.',
  waiting: 'This is from before the source changed. It is merged when the rest of the pages are parsed again.',
  restored: 'You had deleted this text, but the source has changed it since.',
};

export type Reason = keyof typeof MESSAGES;

export function isFlagged({ flags }: Region, reason: Reason): boolean {
  return flags.some(({ message }) => message === MESSAGES[reason]);
}

/** The flags, with this one in the place of any that an earlier merge gave. */
export function flagged(flags: readonly Flag[], reason: Reason, span?: Flag['span']): Flag[] {
  const others = flags.filter(({ message }) => !Object.values(MESSAGES).includes(message));
  return [...others, { code: 'disagreement', message: MESSAGES[reason], ...(span && { span }) }];
}

/** It has no cues, so nothing is joined to it. */
export function leftoverOf(region: Region, formerId: string): Region {
  const leftover = { ...region, formerId };
  for (const field of ['cues', 'alone', 'continues', 'joint', 'trim'] as const) delete leftover[field];
  return leftover;
}

export interface Lodging {
  leftover: Region;
  /** Without it, the leftover goes to the top. */
  beside?: Region;
  isAhead?: boolean;
}

/** Puts the leftovers into the pages, outside every joined paragraph and table. Each gets an id of its page. */
export function lodge(pages: readonly Page[], lodgings: readonly Lodging[]): void {
  const all = pages.flatMap((page) => page.regions.map((region) => ({ region, page })));
  const places = new Map(all.map(({ region }, at) => [region.id, at]));
  // Whether a join passes over the gap before each region.
  const isSpanned = all.map(() => false);
  for (const [at, { region }] of all.entries())
    if (region.continues && !isItem(region)) isSpanned.fill(true, (places.get(region.continues) ?? at) + 1, at + 1);

  const lodged = new Set<Region>();
  for (const { leftover, beside, isAhead } of lodgings) {
    let at = beside ? places.get(beside.id)! : -1;
    while (at >= 0 && isSpanned[isAhead ? at : at + 1]) at += isAhead ? -1 : 1;
    const page = at < 0 ? pages[0] : all[at].page;
    let index = at < 0 ? 0 : page.regions.indexOf(all[at].region) + (isAhead ? 0 : 1);
    while (lodged.has(page.regions[index])) index++;
    leftover.id = freeId(page);
    // Its own box shows other text by now, unless the user drew it where nothing was read.
    if (all.length > 0 && leftover.parsed !== '') leftover.box = all[Math.max(0, at)].region.box;
    page.regions.splice(index, 0, leftover);
    lodged.add(leftover);
  }
}
