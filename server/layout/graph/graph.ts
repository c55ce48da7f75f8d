// A page as the network reads it.
import type { PagePrimitives } from '../../core/analysis';
import { rowsOf } from '../../core/rows';
import { bodyOf, type Body } from '../../core/style';
import { commonest, groupBy, runsOf } from '../../util/collections';
import { rulingOf, type Ruling } from '../tables/ruling';
import { enclosureOf, gridsOf, type Enclosure } from './enclosure';
import { writeFeatures } from './feature';
import { linkFeatures } from './linkFeatures';
import { neighboursOf, NONE, SLOTS } from './neighbours';
import { shapeNodesOf, textNodesOf, type GraphNode, type TextNode } from './nodes';
import { placeFeatures } from './placeFeatures';
import { textFeatures } from './textFeatures';

/** The features of a node and of a link, with zeros after them up to these counts. */
export const NODE_FEATURES = 128;
export const LINK_FEATURES = 24;
/** Each node is pooled with its page, its row, the nodes at its left edge and those in its style. */
export const POOLS = 4;

// A page with no text is measured as if its mean side were this many font sizes.
const SIZES_PER_SIDE = 70;
// In body sizes: the offset of left edges that are pooled.
const SAME_EDGE = 0.3;
// Sizes are pooled in steps of this ratio.
const SIZE_STEP = 1.06;

export interface PageGraph {
  page: PagePrimitives;
  body: Body;
  ruling: Ruling;
  /** The text in the file's order, and then the shapes. */
  nodes: GraphNode[];
  enclosures: Enclosure[];
  /** Each of these has a row for each node. A pool is named by one of its nodes. */
  neighbours: Int32Array;
  pools: Int32Array;
  nodeFeatures: Float32Array;
  linkFeatures: Float32Array;
}

export function graphOf(page: PagePrimitives): PageGraph {
  const body = bodyOf(page.lines);
  if (page.lines.length === 0) body.size = Math.sqrt(page.width * page.height) / SIZES_PER_SIDE;
  const ruling = rulingOf(page, body.size);
  const texts = textNodesOf(page, ruling);
  const nodes = [...texts, ...shapeNodesOf(page, body.size)];
  const neighbours = neighboursOf(nodes, texts.length);
  const grids = gridsOf(ruling, body.size);
  const enclosures = nodes.map(({ box }) => enclosureOf(box, ruling, page.fills, grids));

  const ofNodes = new Float32Array(nodes.length * NODE_FEATURES);
  const placeOf = placeFeatures(page, texts, body);
  nodes.forEach((node, at) => {
    const next = writeFeatures(textFeatures(node, body), ofNodes, at * NODE_FEATURES);
    writeFeatures(placeOf(node, enclosures[at]), ofNodes, next);
  });
  const ofLinks = new Float32Array(neighbours.length * LINK_FEATURES);
  const linkOf = linkFeatures(nodes, neighbours, enclosures);
  neighbours.forEach((to, link) => {
    if (to !== NONE) writeFeatures(linkOf(Math.floor(link / SLOTS), to), ofLinks, link * LINK_FEATURES);
  });
  const pools = poolsOf(texts, nodes.length, body.size);
  return { page, body, ruling, nodes, enclosures, neighbours, pools, nodeFeatures: ofNodes, linkFeatures: ofLinks };
}

/** A shape is alone in each pool but the page's. */
function poolsOf(texts: readonly TextNode[], count: number, em: number): Int32Array {
  const pools = Int32Array.from({ length: count * POOLS }, (_, at) => (at % POOLS === 0 ? 0 : Math.floor(at / POOLS)));
  const items = texts.map(({ box, size, line }, at) => ({ box, size, line, at }));
  const styleOf = ({ line, size }: TextNode): string =>
    `${commonest(line.words.map(({ face }) => face))} ${Math.round(Math.log(size / em) / Math.log(SIZE_STEP))}`;
  const byLeft = items.toSorted((a, b) => a.box[0] - b.box[0]);
  const groupings = [
    rowsOf(items),
    runsOf(byLeft, ([first], next) => next.box[0] - first.box[0] < SAME_EDGE * em),
    [...groupBy(items, styleOf).values()],
  ];
  for (const [pool, groups] of groupings.entries())
    for (const group of groups) for (const { at } of group) pools[at * POOLS + pool + 1] = group[0].at;
  return pools;
}
