// Groups nodes by the votes of the links between them, so that one wrong link does not join two regions.
import { clamp } from 'es-toolkit';
import { DisjointSets } from '../../util/collections';

// No link outvotes several others by itself.
const MAX_VOTE = 7;

/** The logit that two nodes belong together. */
export interface Vote {
  a: number;
  b: number;
  logit: number;
}

export interface Group {
  /** In ascending order. */
  nodes: number[];
  /** The mean vote of the closest call that made it: a part that it took in, or one that it left out. It is never negative. */
  margin: number;
}

interface Tally {
  total: number;
  count: number;
}

/** Joins groups along the surest links first, and only where the links between them are in favour on the whole. */
export function agglomerate(nodes: readonly number[], votes: readonly Vote[]): Group[] {
  const places = new Map(nodes.map((node, at) => [node, at]));
  const sets = new DisjointSets(nodes.length);
  const borders = nodes.map(() => new Map<number, Tally>());
  const margins = nodes.map(() => MAX_VOTE);
  const add = (a: number, b: number, { total, count }: Tally): void => {
    const known = borders[a].get(b) ?? { total: 0, count: 0 };
    const tally = { total: known.total + total, count: known.count + count };
    borders[a].set(b, tally);
    borders[b].set(a, tally);
  };
  for (const { a, b, logit } of votes)
    add(places.get(a)!, places.get(b)!, { total: clamp(logit, -MAX_VOTE, MAX_VOTE), count: 1 });

  for (const vote of votes.filter(({ logit }) => logit > 0).sort((one, other) => other.logit - one.logit)) {
    const [kept, gone] = [vote.a, vote.b].map((node) => sets.find(places.get(node)!)).sort((a, b) => a - b);
    const tally = borders[kept].get(gone);
    if (!tally || tally.total <= 0) continue;
    sets.join(kept, gone);
    margins[kept] = Math.min(margins[kept], margins[gone], tally.total / tally.count);
    for (const [other, shared] of borders[gone]) {
      borders[other].delete(gone);
      if (other !== kept) add(kept, other, shared);
    }
  }
  return sets.group([...nodes.keys()]).map((members) => ({
    nodes: members.map((at) => nodes[at]),
    margin: [...borders[members[0]].values()].reduce(
      (least, { total, count }) => Math.min(least, Math.abs(total / count)),
      margins[members[0]],
    ),
  }));
}
