// Makes regions of the graph's nodes, and gives each its kind.
import { difference } from 'es-toolkit';
import { boxAround, grow, shareInside, shorterSide, widthOf } from '../../core/geometry';
import { sum } from '../../util/collections';
import { NODE_KINDS, sigmoid, type NodeKind } from '../network/outputs';
import { agglomerate } from './agglomerate';
import { isFurnitureAtEdge, isWatermark, mayBe } from './allowedKinds';
import { fitObjects } from './fitObjects';
import { withPixelLettering } from './pixelLettering';
import { withTypedAsCode } from './typedKinds';
import { votesAmong, type Grouped, type JudgedPage, type Regroup } from './votes';

// A picture with a shorter side of this many body sizes is kept as a figure, unless text covers more than this share of it.
const KEPT_PICTURE = { minSide: 6, maxText: 0.01 };
// In body sizes: how near a band comes to the page's edge. Any other shape has this share of its area further in.
const EDGE = 0.5;
const WHOLLY = 0.999;
// In body sizes: the shorter side of the smallest figure with no lettering.
const MIN_FIGURE_SIDE = 2;

export function groupsOf(judged: JudgedPage): Grouped[] {
  const members = [...judged.graph.nodes.keys()].filter((at) => !isDecoration(at, judged));
  const { nodes, body } = judged.graph;
  // A watermark lies over the text, and is no part of it, whatever the network says.
  const isMark = nodes.map((node) => isWatermark([node], judged.graph));
  const votes = votesAmong(members, 'region', judged).filter(({ a, b }) => isMark[a] === isMark[b]);
  const groups = agglomerate(members, votes).flatMap((group) => {
    const whole = grouped(group.nodes, sigmoid(group.margin), judged);
    const pictures = difference(group.nodes, whole.nodes).filter((at) => nodes[at].shape === 'picture');
    return [whole, ...pictures.map((at) => grouped([at], whole.extent, judged))];
  });
  const regroup: Regroup = (own, extent) => grouped(own, extent, judged);
  const kept = withPixelLettering(fitObjects(groups, judged.graph, regroup), judged.graph, regroup).filter(
    (group) => group.nodes.some((at) => nodes[at].line) || shorterSide(group.box) > MIN_FIGURE_SIDE * body.size,
  );
  if (kept.some(({ kind }) => kind !== 'furniture' && kind !== 'lineNumber')) return kept;
  // A page's only words are its text. structure/ still leaves them out if they repeat on other pages.
  return kept.map((group) => ({ ...group, kind: 'text' }));
}

/** A picture or a drawing that is left out is lost, so a large one stays whatever the network says. */
function isDecoration(at: number, { graph: { nodes, enclosures, body, page }, prediction }: JudgedPage): boolean {
  const { shape, box } = nodes[at];
  if (!shape || prediction.kind(at, 'figure') > prediction.kind(at, 'decoration')) return false;
  if (shape === 'frame' || shorterSide(box) < KEPT_PICTURE.minSide * body.size) return true;
  // A band runs to the page's edge, and a shaded cell lies in a grid with others.
  const isBand = shareInside(grow([0, 0, page.width, page.height], -EDGE * body.size), box) < WHOLLY;
  if (shape !== 'picture' && (isBand || (enclosures[at].grid?.across ?? 0) > 2)) return true;
  return sum(nodes, (other) => (other.line ? shareInside(other.box, box) : 0)) > KEPT_PICTURE.maxText;
}

function grouped(members: number[], extent: number, { graph, prediction }: JudgedPage): Grouped {
  const nodes = members.map((at) => graph.nodes[at]);
  const weights = nodes.map(({ box, size }) => Math.sqrt(1 + widthOf(box) / size));
  const chanceOf = (kind: NodeKind): number =>
    members.reduce((total, node, at) => total + weights[at] * Math.exp(prediction.kind(node, kind)), 0) /
    sum(weights, Number);
  const judged = Object.fromEntries(NODE_KINDS.map((kind) => [kind, chanceOf(kind)])) as Grouped['chances'];
  const chances = withTypedAsCode({ nodes: members, chances: judged, extent }, graph);
  const byChance = NODE_KINDS.toSorted((a, b) => chances[b] - chances[a]);
  const likeliest = nodes.some(({ line }) => line)
    ? byChance.find((one) => mayBe(one, chances[one], nodes, graph))!
    : 'figure';
  const isLeftOut = isWatermark(nodes, graph) || isFurnitureAtEdge(likeliest, chances.furniture, nodes, graph);
  const kind = isLeftOut ? 'furniture' : likeliest;
  // A shape belongs only in a figure.
  const own = kind === 'figure' ? members : members.filter((at) => graph.nodes[at].line);
  return { kind, chances, extent, nodes: own, box: boxAround(own.map((at) => graph.nodes[at])) };
}
