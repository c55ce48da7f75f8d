// Links the blocks of two editions, wherever they stand, by shingles (runs of words) that the earlier edition has only once.
import { groupBy } from '../../../util/collections';
import { isContentWord } from '../diff/words';
import type { DiffBlock } from './blocks';

const SHINGLE_WORDS = 3;
/** Linked blocks have at least this many shingles in common, and at least this share of the shorter block's. */
const MIN_SHARED = { count: 2, share: 0.3 };

export interface BlockLink {
  earlier: DiffBlock;
  later: DiffBlock;
  shared: number;
}

function shinglesOf({ words }: DiffBlock): Set<string> {
  const keys = words.filter(isContentWord).map(({ key }) => key);
  return new Set(keys.slice(SHINGLE_WORDS - 1).map((_, at) => keys.slice(at, at + SHINGLE_WORDS).join(' ')));
}

/** `earlier` must be a whole edition, since boilerplate is known by coming twice in it. The strongest links come first. */
export function linksBetween(earlier: readonly DiffBlock[], later: readonly DiffBlock[]): BlockLink[] {
  if (later.length === 0) return [];
  const wanted = later.map(shinglesOf);
  const sources = new Map(wanted.flatMap((shingles) => [...shingles].map((shingle) => [shingle, [] as DiffBlock[]])));
  const sizes = new Map<DiffBlock, number>();
  for (const block of earlier) {
    const shingles = shinglesOf(block);
    sizes.set(block, shingles.size);
    for (const shingle of shingles) sources.get(shingle)?.push(block);
  }
  const links = wanted.flatMap((shingles, at) => {
    const votes = [...shingles].map((shingle) => sources.get(shingle)!).filter(({ length }) => length === 1);
    return [...groupBy(votes, ([source]) => source)].flatMap(([source, { length: shared }]) => {
      const needed = Math.max(MIN_SHARED.count, MIN_SHARED.share * Math.min(shingles.size, sizes.get(source)!));
      return shared >= needed ? { earlier: source, later: later[at], shared } : [];
    });
  });
  return links.sort((a, b) => b.shared - a.shared);
}
