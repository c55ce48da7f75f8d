import { isItem, isTight, type Written } from '../compose/markdown';
import type { Page } from '../document/page';
import { LIST_ITEM } from './lineOwners';
import type { Piece, SourceMap } from './sourceMap';

/** A part of the Markdown to be. `piece` is where it stands now. */
export interface Part extends Written {
  piece?: Piece;
}

export function partOf(map: SourceMap, piece: Piece): Part {
  const markdown = map.slice(piece);
  const isOneItem = LIST_ITEM.test(markdown) && !markdown.includes('\n\n');
  return { markdown, kind: isOneItem ? 'list' : 'text', piece };
}

/** Parts that were neighbours keep the lines between them as they were. */
export function writeParts(map: SourceMap, parts: readonly Part[]): string {
  const following = new Map(map.pieces.map((piece, at) => [piece, map.pieces.at(at + 1)]));
  const gap = (last: Part, next: Part): string => {
    if (last.piece && next.piece && following.get(last.piece) === next.piece) {
      const old = map.text.slice(last.piece.end, next.piece.start);
      const isSameSort = (part: Part): boolean =>
        isItem(part) === isItem(partOf(map, part.piece!)) || part.markdown === map.slice(part.piece!);
      if (old !== '\n' || (isSameSort(last) && isSameSort(next))) return old;
    }
    return isTight(last, next) ? '\n' : '\n\n';
  };
  return parts
    .filter(({ markdown }) => markdown !== '')
    .map((part, at, all) => part.markdown + (at + 1 < all.length ? gap(part, all[at + 1]) : '\n'))
    .join('');
}

/** An id that none of these versions of a page has. */
export function freeId(...versions: readonly Pick<Page, 'number' | 'regions'>[]): string {
  const taken = versions.flatMap(({ regions }) => regions.map(({ id }) => Number(/\d+$/.exec(id)?.[0] ?? 0)));
  return `p${versions[0].number}r${Math.max(0, ...taken) + 1}`;
}
