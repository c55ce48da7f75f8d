// Finds the blocks of two editions that share wording which the earlier edition has nowhere else, wherever they stand.
import { groupBy } from '../../../util/collections';
import type { Block } from './blocks';
import { isWordLike } from '../words';

// In words.
const SHINGLE = 3;
// How many shingles two blocks must share: at least so many, and this share of the shorter block's.
const SHARED = { least: 2, share: 0.3 };

export interface Link {
  earlier: Block;
  later: Block;
  shared: number;
}

function shinglesOf({ words }: Block): string[] {
  const keys = words.filter(isWordLike).map(({ key }) => key);
  return keys.slice(SHINGLE - 1).map((_, at) => keys.slice(at, at + SHINGLE).join(' '));
}

/** `earlier` is a whole edition, since boilerplate is known by coming twice in it. The strongest links come first. */
export function linksBetween(earlier: readonly Block[], later: readonly Block[]): Link[] {
  const shingles = new Map(later.map((block) => [block, new Set(shinglesOf(block))]));
  if (later.length === 0) return [];
  const owners = new Map<string, Block[]>([...shingles.values()].flatMap((own) => [...own].map((one) => [one, []])));
  const sizes = new Map<Block, number>();
  for (const block of earlier) {
    const own = new Set(shinglesOf(block));
    sizes.set(block, own.size);
    for (const shingle of own) owners.get(shingle)?.push(block);
  }
  return [...shingles]
    .flatMap(([block, own]) => {
      const sources = [...own].flatMap((shingle) => (owners.get(shingle)!.length === 1 ? owners.get(shingle)! : []));
      return [...groupBy(sources, (source) => source)]
        .map(([source, { length }]) => ({ earlier: source, later: block, shared: length }))
        .filter(
          ({ earlier, shared }) =>
            shared >= Math.max(SHARED.least, SHARED.share * Math.min(own.size, sizes.get(earlier)!)),
        );
    })
    .sort((a, b) => b.shared - a.shared);
}
