// Gives each node its neighbours, one in each of a fixed set of slots.
import { areaOf, centreX, centreY, heightOf, holdsCentreOf, overlapX, overlapY, type Box } from '../../core/geometry';
import { quantile } from '../../util/collections';
import type { GraphNode } from './nodes';

/**
 * `above` and `below` share some width with the node. `upper` and `lower` are the next nearest, and may stand aside.
 * `before` and `after` are in the file's order. The two shapes are the nearest.
 */
export const SLOT = {
  left: 0,
  right: 1,
  above: 2,
  below: 3,
  upper: 4,
  lower: 5,
  before: 6,
  after: 7,
  shape: 8,
  otherShape: 9,
} as const;
export const SLOTS = Object.keys(SLOT).length;
export const NONE = -1;

// Two boxes are side by side if they share this much of the lower one's height.
const SIDE_BY_SIDE = 0.4;
// A distance across counts this much, beside one down.
const ASIDE_WEIGHT = 0.6;
// Between neighbours that are equally near, this much of the distance between their left edges decides.
const TIE_WEIGHT = 0.01;
// The search allows for boxes up to this quantile of the heights. A taller one is a rotated line.
const TALL_QUANTILE = 0.98;

interface Candidate {
  at: number;
  distance: number;
}

/** The result has SLOTS entries for each node: an index, or NONE. The first `textCount` nodes are the text, in the file's order. */
export function neighboursOf(nodes: readonly GraphNode[], textCount: number): Int32Array {
  const slots = new Int32Array(nodes.length * SLOTS).fill(NONE);
  const byHeight = [...nodes.keys()].slice(0, textCount).sort((a, b) => centreY(nodes[a].box) - centreY(nodes[b].box));
  const tall = quantile(
    byHeight.map((at) => heightOf(nodes[at].box)),
    TALL_QUANTILE,
  );
  const search = (at: number, start: number): void =>
    findAround(at, nodes, { byHeight, start, tall }, slots.subarray(at * SLOTS, (at + 1) * SLOTS));
  byHeight.forEach(search);
  for (const [at, node] of nodes.entries()) {
    if (node.shape) search(at, byHeight.findLastIndex((other) => centreY(nodes[other].box) < centreY(node.box)) + 0.5);
    if (node.drawn !== undefined && nodes[at - 1]?.drawn !== undefined) {
      slots[at * SLOTS + SLOT.before] = at - 1;
      slots[(at - 1) * SLOTS + SLOT.after] = at;
    }
    slots.set(nearestShapes(at, nodes, textCount), at * SLOTS + SLOT.shape);
  }
  return slots;
}

/** `start` is the node's place in `byHeight`. A shape's lies between two places. */
function findAround(
  at: number,
  nodes: readonly GraphNode[],
  { byHeight, start, tall }: { byHeight: readonly number[]; start: number; tall: number },
  slots: Int32Array,
): void {
  const { box, shape } = nodes[at];
  const sides = [Infinity, Infinity];
  for (const step of [-1, 1]) {
    let aligned: Candidate = { at: NONE, distance: Infinity };
    let [first, second] = [aligned, aligned];
    const nearest = step < 0 ? Math.ceil(start) - 1 : Math.floor(start) + 1;
    for (let place = nearest; place >= 0 && place < byHeight.length; place += step) {
      const index = byHeight[place];
      const other = nodes[index].box;
      const leastGap = Math.abs(centreY(other) - centreY(box)) - (heightOf(box) + tall) / 2;
      if (leastGap > Math.max(0, aligned.distance, second.distance)) break;
      if (shape && holdsCentreOf(box, other)) continue;
      const across = -overlapX(box, other);
      const down = -overlapY(box, other);
      if (-down > SIDE_BY_SIDE * Math.min(heightOf(box), heightOf(other))) {
        const side = centreX(other) < centreX(box) ? SLOT.left : SLOT.right;
        const distance = across + TIE_WEIGHT * Math.abs(other[1] - box[1]);
        if (distance < sides[side]) {
          sides[side] = distance;
          slots[side] = index;
        }
        continue;
      }
      const distance = down + ASIDE_WEIGHT * Math.max(0, across) + TIE_WEIGHT * Math.abs(other[0] - box[0]);
      if (across < 0 && distance < aligned.distance) aligned = { at: index, distance };
      if (distance < first.distance) {
        second = first;
        first = { at: index, distance };
      } else if (distance < second.distance) second = { at: index, distance };
    }
    slots[step < 0 ? SLOT.above : SLOT.below] = aligned.at;
    slots[step < 0 ? SLOT.upper : SLOT.lower] = first.at === aligned.at ? second.at : first.at;
  }
}

/** Of the shapes that touch the node, the smallest is the nearest. */
function nearestShapes(at: number, nodes: readonly GraphNode[], textCount: number): [number, number] {
  const distanceTo = (other: Box): number =>
    Math.hypot(Math.min(0, overlapX(nodes[at].box, other)), Math.min(0, overlapY(nodes[at].box, other))) +
    TIE_WEIGHT * Math.sqrt(areaOf(other));
  let first: Candidate = { at: NONE, distance: Infinity };
  let second = first;
  for (let index = textCount; index < nodes.length; index++) {
    const distance = index === at ? Infinity : distanceTo(nodes[index].box);
    if (distance < first.distance) [first, second] = [{ at: index, distance }, first];
    else if (distance < second.distance) second = { at: index, distance };
  }
  return [first.at, second.at];
}
