import { openingOf } from '../structure/lists';
import type { RegionNode } from '../structure/nodes';
import { sum } from '../util/collections';

/** What is written before a list item's text. */
export interface ItemMarker {
  /** It counts spaces. */
  indent: number;
  number?: number;
  /** A bullet, or the delimiter after the number. */
  sign: string;
}

export const spellMarker = ({ number, sign }: ItemMarker): string => `${number ?? ''}${sign} `;

/**
 * Chooses the marker of each item on a page. `inherited` and `open` are the markers of the items that are open at the
 * page's start and at its end, outermost first.
 */
export function listMarkers(
  nodes: readonly RegionNode[],
  inherited: readonly ItemMarker[],
): { markers: Map<RegionNode, ItemMarker>; open: ItemMarker[] } {
  const markers = new Map<RegionNode, ItemMarker>();
  const open = [...inherited];
  /** The markers of the present list on this page. */
  let list = new Set<ItemMarker>();
  for (const node of nodes) {
    const { content } = node;
    if (node.kind !== 'list') list = new Set();
    if (content.kind !== 'checkbox' && (content.kind !== 'list' || content.text === '')) continue;
    const [before] = open.splice(node.depth);
    const { number, delimiter = '' } = content.kind === 'list' ? openingOf(content) : {};
    const sign = number === undefined ? '-' : delimiterAfter(list.has(before) ? before : undefined, number, delimiter);
    const marker = { indent: sum(open, (outer) => spellMarker(outer).length), number, sign };
    open.push(marker);
    list.add(marker);
    markers.set(node, marker);
  }
  return { markers, open };
}

/** A viewer counts on from a list's first number. The other delimiter starts a new list, so a jump is shown as printed. */
function delimiterAfter(before: ItemMarker | undefined, number: number, printed: string): string {
  if (before?.number === undefined) return printed;
  if (number === before.number + 1) return before.sign;
  return before.sign === '.' ? ')' : '.';
}
