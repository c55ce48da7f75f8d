// Settles a conflict between the user's version of a region and the changed source's.
import { Failure } from '../../../util/failure';
import { isLeftover, type Region } from '../../../core/page';
import { withText, type Snapshot, type SourceMap } from '../sourceMap';
import { regionOf, reviseRegions } from './replace';

/** Returns the stored regions that hold the source's version, or undefined if the region is in no conflict. */
export function rivalsOf(map: SourceMap, region: Region): Region[] | undefined {
  // A conflict outlasts typing, which may have removed its flag from the current region.
  const flag = region.flags.find(({ mergeReason }) => mergeReason === 'conflict');
  if (!flag) return undefined;
  if (flag.rivals) return flag.rivals.flatMap((id) => map.find(id)?.region ?? []);
  // A record of release 0.1.0 names none. There the source's version is the next region, with its later parts.
  const all = map.pages.flatMap(({ regions }) => regions);
  const rivals: Region[] = [];
  let next = all.slice(all.findIndex(({ id }) => id === region.id) + 1).find((one) => !isLeftover(one) && !one.leftOut);
  for (; next && !rivals.includes(next); next = all.find((one) => one.continues === next!.id && one.kind !== 'list'))
    rivals.push(next);
  return rivals;
}

/** The user's version becomes an edit of the source's, so that the next change of the source is merged with it. */
export function resolveConflict(map: SourceMap, id: string, keep: 'mine' | 'new'): Snapshot {
  const { region } = regionOf(map, id);
  const rivals = rivalsOf(map, region);
  if (!rivals) throw new Failure('usage', 'this region has no conflict');
  const mine = map.current(region);
  const flags = mine.flags.filter(({ mergeReason }) => !mergeReason);
  const versions = new Map<Region, Region | undefined>([[region, undefined]]);
  if (keep === 'mine' && rivals.length === 0) versions.set(region, { ...mine, flags });
  for (const [at, rival] of keep === 'mine' ? rivals.entries() : []) {
    const edited = withText(map.current(rival), at === 0 ? mine.markdown : '');
    versions.set(rival, { ...edited, joint: undefined, ...(at === 0 && { kind: mine.kind, flags }) });
  }
  return reviseRegions(map, versions);
}
