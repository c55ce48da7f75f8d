// The typed form in which structure/ sees a page. Each step reads what the page gave, and fills in what it decides.
import { textOf, type Content } from '../core/block';
import type { PageFeatures, RegionFeatures } from '../core/features';
import type { PageBox } from '../core/geometry';
import { isFurniture, isTouched, type Region, type RegionKind } from '../core/page';
import { raised } from '../text/footnotes';
import { PRINTED_BULLET } from '../text/patterns';
import { flattenScripts, ODD_SPACE } from '../text/text';
import { memoizeWeakly } from '../util/collections';

/** The share by which two font sizes may differ and count as the same. */
const SIZE_TOLERANCE = { exact: 0.04, rough: 0.13 };

export interface PageNode {
  readonly number: number;
  readonly features?: PageFeatures;
  /** Nothing is joined to the page before. */
  readonly startsAnew?: true;
  readonly nodes: readonly RegionNode[];
  /** The printed page number. */
  label?: string;
  /** The label of each footnote, such as `p7-1`, by the name of its mark. */
  readonly noteLabels: Map<string, string>;
}

export interface RegionNode {
  /** The stored region. Its Markdown is for the writer alone. */
  readonly region: Region;
  /** What the page gave. The steps judge by it, and not by the user's edits. */
  readonly content: Content;
  readonly features?: RegionFeatures;
  /** The box is on 0..1 of the upright page. */
  readonly box: PageBox;
  /** The region writes nothing, as when the user has deleted its text. */
  readonly isBlank: boolean;
  /** A node has this if its text is kept as it is. It names the footnotes that the text refers to, and the one that it is. */
  readonly opaque?: { references: string[]; defines?: string };

  kind: RegionKind;
  isLeftOut: boolean;
  /** A section has the level 1. */
  level?: number;
  /** How many items this list item is nested in. */
  depth: number;
  /** The parts of a joined table are all HTML if one of them is. */
  isHtml: boolean;
  /** How this node continues an earlier one. */
  join?: Join;
  /** How a later node continues this one. */
  nextJoin?: Join;
  /** The footnote marks in the text, in units of `textOf(content)`. */
  references: { start: number; end: number; label: string }[];
  /** A footnote has this once its mark is found. `textStart` is the offset after its own printed mark. */
  definition?: { label: string; textStart: number };
}

/** A node of the page's own layout. Only these take part in furniture, joins, the outline and as footnotes. */
export type LayoutNode = RegionNode & { features: RegionFeatures };

/** `from` is the id of the earlier part. `passed` counts the regions that lie between all the parts so far. */
export type Join = Seam & { from: string; passed: number };

/** How two parts meet. */
export type Seam =
  | { kind: 'item' }
  | { kind: 'paragraph'; dropsHyphen: boolean; hasSpace: boolean }
  | { kind: 'table'; repeatedRows: number }
  // `indent` is the number of spaces that the later part's lines lack, and `language` is what that part shows.
  | { kind: 'listing'; indent: number; language: string };

/** Two regions that follow each other in the running text, across the end of a page or a column, or a float. */
export interface Break {
  first: LayoutNode;
  second: LayoutNode;
  between: RegionNode[];
  /** The second's page, after the one before it if that was read. */
  pages: PageNode[];
  across: 'page' | 'column' | 'float';
  /** The first ends a column that is full. */
  isAtFoot: boolean;
}

export function isInLayout(node: RegionNode): node is LayoutNode {
  return node.features !== undefined;
}

/** Whether the node keeps its kind, because the user has worked on it or its content is not known. */
export function isPinned({ region, opaque }: Pick<RegionNode, 'region' | 'opaque'>): boolean {
  return opaque !== undefined || isTouched(region);
}

export function setKind(node: RegionNode, kind: RegionKind, { features }: PageNode): void {
  if (isPinned(node)) return;
  node.kind = kind;
  node.isLeftOut = isFurniture(node) && !features?.keepsFurniture;
}

/** The node's text on one line, much as a reader sees it. */
export function plainText({ content }: RegionNode): string {
  return plainTextOf(content);
}

const plainTextOf = memoizeWeakly((content: Content): string =>
  flattened(content.kind === 'list' ? content.text.replace(PRINTED_BULLET, '') : textOf(content)),
);

/** A raised number stays raised, so that it is not taken for a part of the word or the number before it. */
export function flattened(text: string): string {
  return flattenScripts(text.replace(/\$\^\{(\d+)\}\$/g, (_, digits: string) => raised(digits)))
    .replace(/[\uFDD0\uFDD1]/g, '$')
    .replace(ODD_SPACE, ' ')
    .trim();
}

export function isSmaller(a: RegionFeatures, b: RegionFeatures): boolean {
  return a.size * (1 + SIZE_TOLERANCE[a.rough || b.rough ? 'rough' : 'exact']) < b.size;
}

export function isSameSize(a: RegionFeatures, b: RegionFeatures): boolean {
  return !isSmaller(a, b) && !isSmaller(b, a);
}
