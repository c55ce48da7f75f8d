import type { PageGraph } from '../graph/graph';
import { SLOTS } from '../graph/neighbours';
import type { NodeGroup } from '../graph/pairFeatures';
import type { NodeKind, Prediction, Relation } from '../network/outputs';
import type { Vote } from './agglomerate';

/** A page's graph, with what the network says of it. */
export interface JudgedPage {
  graph: PageGraph;
  prediction: Prediction;
}

/** A region, before its content is built. */
export interface Grouped extends NodeGroup {
  kind: NodeKind;
  /** The mean probability of each kind over its nodes. */
  chances: Record<NodeKind, number>;
  /** The probability of the closest call about which nodes it has. */
  extent: number;
}

/** One vote for each link between two of these nodes. */
export function votesAmong(nodes: readonly number[], relation: Relation, { graph, prediction }: JudgedPage): Vote[] {
  const members = new Set(nodes);
  const votes: Vote[] = [];
  for (const a of nodes)
    for (let link = a * SLOTS; link < (a + 1) * SLOTS; link++) {
      const b = graph.neighbours[link];
      if (members.has(b)) votes.push({ a, b, logit: prediction.shares(link, relation) });
    }
  return votes;
}

/** Makes a region of these nodes, and gives it its kind. */
export type Regroup = (nodes: number[], extent: number) => Grouped;
