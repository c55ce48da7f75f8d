// What the network says of a page. training/layout/model/ reads these lists from its data.

/** `decoration` is a shape that is part of no figure. */
export const NODE_KINDS = [
  'title',
  'heading',
  'text',
  'list',
  'caption',
  'footnote',
  'code',
  'formula',
  'table',
  'figure',
  'furniture',
  'lineNumber',
  'decoration',
] as const;
export type NodeKind = (typeof NODE_KINDS)[number];

/** These follow the kinds among a node's outputs. */
export const CELL_TRAITS = ['header', 'spansColumns', 'spansRows'] as const;
export const NODE_OUTPUTS = NODE_KINDS.length + CELL_TRAITS.length;

/** What two neighbours may share. The last three count only within a table. */
export const RELATIONS = ['region', 'cell', 'row', 'column'] as const;
export type Relation = (typeof RELATIONS)[number];

export interface Prediction {
  /** The logarithm of the probability. */
  kind(node: number, kind: NodeKind): number;
  /** These give logits. A link is an index into the graph's `neighbours`. */
  trait(node: number, trait: (typeof CELL_TRAITS)[number]): number;
  shares(link: number, relation: Relation): number;
  /**
   * For each pair of regions, gives a score for reading its first before its second. A region is given as its nodes, and
   * `features` has a row for each pair. The logit is a pair's score less that of the reverse pair.
   */
  precedence(regions: readonly number[][], pairs: readonly [number, number][], features: Float32Array): number[];
}

export const sigmoid = (logit: number): number => 1 / (1 + Math.exp(-logit));
