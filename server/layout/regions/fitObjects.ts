// Fits tables and figures to the regions around them: a figure ends at a caption, and each takes in what lies inside it.
import { areaOf, boxAround, centreY, grow, holdsCentreOf, shareInside } from '../../core/geometry';
import { groupBy } from '../../util/collections';
import type { PageGraph } from '../graph/graph';
import type { Grouped, Regroup } from './votes';

// The share of a region's area that lies in a table or a figure that takes it in.
const MIN_INSIDE = 0.7;

export function fitObjects(groups: readonly Grouped[], graph: PageGraph, regroup: Regroup): Grouped[] {
  const captions = groups.filter(({ kind }) => kind === 'caption');
  const cut = groups.flatMap((group) =>
    group.kind === 'figure' ? cutAtCaptions(group, captions, graph, regroup) : group,
  );
  return withInnerRegions(cut, graph);
}

function cutAtCaptions(
  figure: Grouped,
  captions: readonly Grouped[],
  { nodes }: PageGraph,
  regroup: Regroup,
): Grouped[] {
  const cuts = captions
    .filter(({ box }) => holdsCentreOf(figure.box, box))
    .map(({ box }) => centreY(box))
    .filter((y) => !figure.nodes.some((at) => nodes[at].box[1] < y && nodes[at].box[3] > y));
  const parts = [...groupBy(figure.nodes, (at) => cuts.filter((y) => y < nodes[at].box[1]).length).values()];
  return parts.length > 1 ? parts.map((own) => regroup(own, figure.extent)) : [figure];
}

/** A table takes in all the text inside it, and a figure takes in the other figures. */
function withInnerRegions(groups: readonly Grouped[], graph: PageGraph): Grouped[] {
  const left = new Set(groups);
  const holders = groups.filter(({ kind }) => kind === 'table' || kind === 'figure');
  for (const holder of holders.sort((a, b) => areaOf(b.box) - areaOf(a.box))) {
    if (!left.has(holder)) continue;
    const reach = grow(holder.box, graph.body.size / 2);
    const mayHold = ({ kind }: Grouped): boolean =>
      holder.kind === 'figure' ? kind === 'figure' : kind !== 'figure' && kind !== 'furniture' && kind !== 'caption';
    const inner = [...left].filter((one) => one !== holder && mayHold(one) && shareInside(reach, one.box) > MIN_INSIDE);
    for (const one of inner) left.delete(one);
    holder.nodes = [holder, ...inner].flatMap(({ nodes }) => nodes).sort((a, b) => a - b);
    holder.box = boxAround([holder, ...inner]);
  }
  return [...left];
}
