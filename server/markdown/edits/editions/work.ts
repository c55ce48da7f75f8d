import { isTouched, type FormerRegion, type Region } from '../../../core/page';
import { versionsOf, type Versions } from './blocks';
import type { Guest } from './guests';

/** A region of the earlier edition that is still in the result. */
export interface Work extends Versions {
  /** With the user's text. */
  region: Region;
  /** It is edited, deleted or corrected. */
  isWorkedOn: boolean;
  isHost: boolean;
  isMoved: boolean;
  /** Its copy on a page that has not been read again. */
  onOldPage?: Region;
}

/** One entry for each region of the `outline`. `live` has those that are still in the result, by their ids in the outline. */
export function worksOf(
  outline: readonly FormerRegion[],
  live: ReadonlyMap<string, Region>,
  guests: readonly Guest[],
  onOldPage: (id: string) => Region | undefined,
): (Work | undefined)[] {
  const hosts = new Set(guests.map(({ host }) => host));
  const moved = new Set(guests.map(({ piece }) => piece.region?.id));
  return outline.map(({ id, text }) => {
    const region = live.get(id);
    if (!region) return undefined;
    const versions = versionsOf(region, text);
    const { base, mine } = versions;
    return {
      ...versions,
      region,
      isWorkedOn: region.corrected ? mine !== '' || base !== '' : isTouched(region) && mine !== base,
      isHost: hosts.has(region.id),
      isMoved: moved.has(region.id),
      onOldPage: onOldPage(region.id),
    };
  });
}
