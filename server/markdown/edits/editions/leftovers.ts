// A leftover is a region with changes of the user's that the new edition has no place for. Like the rejected hunk of a
// patch it is kept aside: it stays in the result, flagged, as a region of its own.
import { isItem, type Flag, type Page, type Region } from '../../../core/page';
import { freeId } from '../regionIds';

type MergeReason = NonNullable<Flag['mergeReason']>;

export const MERGE_MESSAGES: Record<MergeReason, string> = {
  conflict: 'Your version is kept, but the source has changed here since. The new reading is beside it.',
  dropped: 'Your version is kept, but the source no longer has this text.',
  waiting: 'This is from before the source changed. It is merged when the rest of the pages are parsed again.',
  restored: 'You had deleted this text, but the source has changed it since.',
};

/** The new flag replaces any that an earlier merge gave. */
export function withMergeFlag(flags: readonly Flag[], mergeReason: MergeReason, span?: Flag['span']): Flag[] {
  const flag: Flag = { code: 'disagreement', message: MERGE_MESSAGES[mergeReason], mergeReason, ...(span && { span }) };
  return [...flags.filter((other) => !other.mergeReason), flag];
}

/** A leftover loses its layout features, so that nothing is joined to it. */
export function leftoverOf(region: Region, formerId: string): Region {
  const leftover = { ...region, formerId };
  for (const field of ['content', 'features', 'continues', 'joint', 'trim'] as const) delete leftover[field];
  return leftover;
}

export interface PlacedLeftover {
  leftover: Region;
  /** The leftover goes after this region, or with `isBefore`, before it. Without it, the leftover goes to the top. */
  beside?: Region;
  isBefore?: boolean;
  /** The regions of the new edition that stand for the same text. */
  rivals: Region[];
}

/** Call this once the regions have their final ids. */
export function nameRivals({ leftover, rivals }: PlacedLeftover): void {
  const ids = rivals.map(({ id }) => id);
  leftover.flags = leftover.flags.map((flag) => (flag.mergeReason === 'conflict' ? { ...flag, rivals: ids } : flag));
}

/** Puts the leftovers into the pages, outside every joined paragraph and table, and gives each an id of its page. */
export function insertLeftovers(pages: readonly Page[], leftovers: readonly PlacedLeftover[]): void {
  const all = pages.flatMap((page) => page.regions.map((region) => ({ region, page })));
  const indices = new Map(all.map(({ region }, at) => [region.id, at]));
  // This tells for each region whether a join passes over the gap before it.
  const isSpanned = all.map(() => false);
  for (const [at, { region }] of all.entries())
    if (region.continues && !isItem(region)) isSpanned.fill(true, (indices.get(region.continues) ?? at) + 1, at + 1);

  const inserted = new Set<Region>();
  for (const { leftover, beside, isBefore } of leftovers) {
    const gapOffset = isBefore ? 0 : 1;
    let at = beside ? indices.get(beside.id)! : -1;
    while (at >= 0 && isSpanned[at + gapOffset]) at += isBefore ? -1 : 1;
    const page = at < 0 ? pages[0] : all[at].page;
    let index = at < 0 ? 0 : page.regions.indexOf(all[at].region) + gapOffset;
    while (inserted.has(page.regions[index])) index++;
    leftover.id = freeId(page);
    // The leftover's box shows other text in this edition, unless the user drew it where nothing was read.
    if (all.length > 0 && leftover.parsed !== '') leftover.box = all[Math.max(0, at)].region.box;
    page.regions.splice(index, 0, leftover);
    inserted.add(leftover);
  }
}
