// Turns a join into offsets. Each part's Markdown stays whole, and the file leaves out its ends where the two meet.
import { isItem } from '../core/page';
import { isKeptJoin } from '../structure/joins';
import { plainText, type RegionNode } from '../structure/nodes';
import { UNSPACED } from '../text/text';
import { hasMarkupInAddress } from './escape';
import { isTight } from './markdown';
import { HTML_TABLE_END, unpadded } from './table';
import { writeTable } from './writeNode';

const OPENING_EMPHASIS = /^(?:~~|\*{1,3})(?=\S)/;
const CLOSING_EMPHASIS = /(?<!\\)~~$|(?<![\\*])\*+$/;

/** The file has the first part less `cut` units at its end, then `joint`, then the second less `skip` units at its start. */
export interface WrittenSeam {
  cut: number;
  joint: string;
  skip: number;
}

export interface WrittenNode {
  node: RegionNode;
  markdown: string;
}

/** Gives nothing where the user has changed the end of a table that the join would leave out. */
export function writeSeam(first: WrittenNode, second: WrittenNode): WrittenSeam | undefined {
  const join = second.node.join!;
  if (join.kind === 'item') {
    // The first may be the rest of an item's text, which has no marker to compare with.
    const [last, item] = [isItem(first.node) ? first : second, second].map(
      ({ markdown }) => ({ kind: 'list', markdown }) as const,
    );
    return { cut: 0, joint: isTight(last, item) ? '\n' : '\n\n', skip: 0 };
  }
  if (join.kind === 'listing') return keptSeam(first, second) ?? listingSeam(first, second);
  return (
    keptSeam(first, second) ?? (join.kind === 'table' ? tableSeam(first, second) : paragraphSeam(first, second, join))
  );
}

/** The user's text was fitted to the stored seam. A part that was read again has no joint, and gets a new seam. */
function keptSeam(first: WrittenNode, second: WrittenNode): WrittenSeam | undefined {
  const [earlier, later] = [first.node.region, second.node.region];
  if (!isKeptJoin(first.node, second.node) || later.joint === undefined) return undefined;
  const seam = { cut: earlier.trim?.[1] ?? 0, joint: later.joint, skip: later.trim?.[0] ?? 0 };
  const hasSameEnds =
    first.markdown.endsWith(earlier.markdown.slice(earlier.markdown.length - seam.cut)) &&
    second.markdown.startsWith(later.markdown.slice(0, seam.skip));
  return hasSameEnds ? seam : undefined;
}

/** One fence can hold both parts only if they have fences of one length. */
function listingSeam(first: WrittenNode, second: WrittenNode): WrittenSeam | undefined {
  const [opening, fence] = /^(`{3,}).*\n/.exec(second.markdown) ?? [];
  const closing = `\n${fence}`;
  if (!opening || !first.markdown.endsWith(closing) || !second.markdown.endsWith(closing)) return undefined;
  return { cut: closing.length, joint: '\n', skip: opening.length };
}

function tableSeam(first: WrittenNode, { node, markdown }: WrittenNode): WrittenSeam | undefined {
  const { head } = writeTable(node);
  const start = `${markdown.split('\n', head.split('\n').length - 1).join('\n')}\n`;
  if (unpadded(start) !== unpadded(head) || node.isHtml !== first.markdown.endsWith(HTML_TABLE_END)) return undefined;
  return { cut: node.isHtml ? HTML_TABLE_END.length : 0, joint: '\n', skip: start.length };
}

function paragraphSeam(
  first: WrittenNode,
  second: WrittenNode,
  { dropsHyphen, hasSpace }: { dropsHyphen: boolean; hasSpace: boolean },
): WrittenSeam {
  // Emphasis that goes on is not closed and opened again, which inside a word would show its marks.
  const opening = OPENING_EMPHASIS.exec(second.markdown)?.[0] ?? '';
  const shared = CLOSING_EMPHASIS.exec(first.markdown)?.[0] === opening ? opening.length : 0;
  const meeting = first.markdown.charAt(first.markdown.length - shared - 1) + second.markdown.charAt(shared);
  // Where markup or the user's text stands at the seam, no word is mended across it.
  const isAsRead = meeting === plainText(first.node).slice(-1) + plainText(second.node).charAt(0);
  const isClose = !hasSpace && (isAsRead || UNSPACED.test(meeting));
  const cut = shared + Number(dropsHyphen && isAsRead);
  const lastWord = first.markdown.slice(first.markdown.lastIndexOf(' ') + 1, first.markdown.length - cut);
  const [firstWord] = second.markdown.slice(shared).split(' ', 1);
  if (isClose && hasMarkupInAddress(lastWord + firstWord)) return { cut: shared, joint: ' ', skip: shared };
  return { cut, joint: isClose ? '' : ' ', skip: shared };
}
