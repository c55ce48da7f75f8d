// Finds the paragraphs, lists, tables, listings and notes that continue past the end of a column or a page. Each part stays a node.
import { centreY, heightOf, overlapX, overlapY } from '../core/geometry';
import { isFurniture, isItem, isTouched } from '../core/page';
import { opensWithMark } from './footnotes';
import { isOneListing, listingSeam } from './listingJoins';
import { nestAcrossPages } from './lists';
import { isInLayout, isSmaller, plainText, setKind } from './nodes';
import type { Break, LayoutNode, PageNode, RegionNode, Seam } from './nodes';
import { isOneParagraph, paragraphSeam, startsInLowerCase } from './paragraphJoins';
import { isOneTable, repeatedTitles, saysContinued, tableSeam } from './tableJoins';

/** The writer holds back what a join passes over. After this many regions a long table starts anew, to bound the memory. */
const MAX_PASSED = 300;
/** A column that ends above this share of the page's height is not full. */
const FOOT = 0.7;
/** A lone line within this share of the page's height from the top or the bottom is no running text. */
const MARGIN = 0.075;
/** The space that such a line has around it, in its own heights. */
const MARGIN_CLEARANCE = 1.2;
/** The largest gap between two lines of a caption, in font sizes. */
const CAPTION_LINE_GAP = 0.6;
/** The label of a figure's panel is one short word. */
const PANEL_LABEL = /^\S{1,12}$/;

/** Joins the page's nodes to each other, and to those of the page before. */
export function joinPage(before: PageNode | undefined, page: PageNode): void {
  const pages = before?.number === page.number - 1 && !page.startsAnew ? [before, page] : [page];
  const nodes = pages.flatMap((one) => one.nodes).filter(({ isLeftOut }) => !isLeftOut);
  const asides = new Set(pages.flatMap(asidesOf));
  const firstTable = page.nodes.find(({ kind }) => kind === 'table');
  /** The latest node of the running text, if it is a part of a joined list. */
  let listEnd: RegionNode | undefined;

  for (const [at, second] of nodes.entries()) {
    const isNote = second.kind === 'footnote';
    if (!page.nodes.includes(second) || (asides.has(second) && !isNote && !mayHaveCaption(second))) continue;
    const titles = second.kind === 'table' && second === firstTable ? repeatedTitles(pages) : [];
    const from = nodes
      .slice(0, at)
      .findLastIndex((other) => !titles.includes(other) && mayPrecede(other, second, asides));
    const first = nodes[from] as RegionNode | undefined;
    const between = nodes.slice(from + 1, at);
    const passed = (first?.join?.passed ?? 0) + between.length;

    if (first && isInLayout(first) && isInLayout(second) && !first.nextJoin && passed <= MAX_PASSED) {
      const where = breakBetween(first, second, between, pages, asides);
      // The rest of a joined list follows its first item, ahead of what that passed over.
      const seam = where ? seamAt(where) : first === listEnd && isItem(second) && ITEM_SEAM;
      if (seam) first.nextJoin = second.join = { ...seam, from: first.region.id, passed };
    }
    const isRepeated = (node: RegionNode): boolean =>
      saysContinued(node) || (titles.includes(node) && page.nodes.includes(node));
    if (second.join?.kind === 'table') for (const node of between.filter(isRepeated)) setKind(node, 'header', page);
    if (!isNote) listEnd = second.join && (isItem(first!) || isItem(second)) ? second : undefined;
  }
}

const ITEM_SEAM: Seam = { kind: 'item' };
const isFloat = ({ kind }: RegionNode): boolean => kind === 'figure' || kind === 'caption';
const mayHaveCaption = ({ kind }: RegionNode): boolean => kind === 'table' || kind === 'code';
const wasOrIsFurniture = (node: RegionNode): boolean => isFurniture(node.content) || isFurniture(node);

function seamAt(where: Break): Seam | undefined {
  const { first, second, between, across } = where;
  if (first.isBlank || second.isBlank || second.region.detached) return undefined;
  if (isItem(first) && isItem(second)) {
    // A figure belongs to the item above it, and the list starts again under it.
    if (between.some(isFloat)) return undefined;
    nestAcrossPages(where);
    return ITEM_SEAM;
  }
  const isKept = isKeptJoin(first, second);
  if (first.kind === 'table' && second.kind === 'table')
    return isKept || isOneTable(where) ? tableSeam(where) : undefined;
  if (first.kind === 'code' && second.kind === 'code')
    return isKept || isOneListing(where) ? listingSeam(where) : undefined;
  const isProse =
    second.kind === 'footnote'
      ? across === 'page' && !opensWithMark(second)
      : second.kind === 'text' && (first.kind === 'text' || isItem(first));
  return isProse && (isKept || isOneParagraph(where)) ? paragraphSeam(where) : undefined;
}

/** The user's work on either part of a stored join leaves that join in place. */
export function isKeptJoin({ region: first }: RegionNode, { region: second }: RegionNode): boolean {
  return second.continues === first.id && (isTouched(first) || isTouched(second));
}

/** The nodes that are no part of the running text. */
function asidesOf({ nodes }: PageNode): RegionNode[] {
  return nodes.filter((node, at) => {
    const before = nodes[at - 1] as RegionNode | undefined;
    const neighbours = [before?.kind, nodes.at(at + 1)?.kind];
    if (isFloat(node) || node.kind === 'footnote' || wasOrIsFurniture(node)) return true;
    if (mayHaveCaption(node)) return neighbours.includes('caption');
    if (node.kind === 'text' && (continuesCaption(node, before) || isAloneInMargin(node, nodes))) return true;
    const mayBeLabel = (node.kind === 'text' || node.kind === 'list') && neighbours.includes('figure');
    return (mayBeLabel && PANEL_LABEL.test(plainText(node))) || saysContinued(node);
  });
}

/** Whether the node is a line that looks like furniture, though no other page repeats it. */
function isAloneInMargin({ box, features }: RegionNode, nodes: readonly RegionNode[]): boolean {
  const [, top, , bottom] = box;
  const isApart = (other: RegionNode): boolean => {
    const overlap = overlapY(other.box, box);
    return overlap < -MARGIN_CLEARANCE * heightOf(box) || (overlap > 0 && other.features?.lines === 1);
  };
  return features?.lines === 1 && (bottom < MARGIN || top > 1 - MARGIN) && nodes.every(isApart);
}

function continuesCaption({ box, features }: RegionNode, above: RegionNode | undefined): boolean {
  if (above?.kind !== 'caption' || overlapX(box, above.box) <= 0) return false;
  return Math.abs(box[1] - above.box[3]) < (CAPTION_LINE_GAP * (features?.size ?? 0)) / 1000;
}

/**
 * A join passes over asides, over small print such as a notice at the foot of a column, and in mid-sentence over large type
 * such as a pull quote. A note only continues a note.
 */
function mayPrecede(other: RegionNode, second: RegionNode, asides: ReadonlySet<RegionNode>): boolean {
  if (second.kind === 'footnote') return other.kind === 'footnote';
  if (mayHaveCaption(second)) return other.kind === second.kind || !asides.has(other);
  const isSmall = isInLayout(other) && isInLayout(second) && isSmaller(other.features, second.features);
  const isQuote =
    isInLayout(other) && isInLayout(second) && isSmaller(second.features, other.features) && startsInLowerCase(second);
  return !asides.has(other) && !((isSmall || isQuote) && other.kind === 'text' && !other.isBlank);
}

/** Gives nothing where the second simply stands under the first. */
function breakBetween(
  first: LayoutNode,
  second: LayoutNode,
  between: RegionNode[],
  pages: PageNode[],
  asides: ReadonlySet<RegionNode>,
): Break | undefined {
  const { nodes } = pages.find((page) => page.nodes.includes(first))!;
  const isBeside = overlapX(first.box, second.box) <= 0 && second.box[1] < first.box[3] + heightOf(second.box);
  // A figure that the text flows around may come elsewhere in the page's order.
  const liesBetween = ({ kind, box }: RegionNode): boolean =>
    kind === 'figure' && overlapX(box, first.box) > 0 && centreY(box) > first.box[3] && centreY(box) < second.box[1];
  const isAround = second.kind === 'text' && nodes.some(liesBetween);
  const across = !nodes.includes(second)
    ? 'page'
    : isBeside
      ? 'column'
      : isAround || between.some(isFloat)
        ? 'float'
        : undefined;
  if (!across) return undefined;
  const under = nodes.filter(
    (other) => !wasOrIsFurniture(other) && other.box[1] > first.box[1] && overlapX(other.box, first.box) > 0,
  );
  const isAtFoot =
    under.every((other) => asides.has(other) || between.includes(other)) &&
    [first, ...under].some(({ box }) => box[3] > FOOT);
  return { first, second, between, pages, across, isAtFoot };
}
