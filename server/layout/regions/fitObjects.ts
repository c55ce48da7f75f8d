// Fits tables and figures to what is drawn: a table ends with its ruled grid, and a figure ends at a caption.
import { areaOf, boxAround, centreY, grow, holdsCentreOf, shareInside, widthOf } from '../../core/geometry';
import { commonest, groupBy, partition } from '../../util/collections';
import type { PageGraph } from '../graph/graph';
import type { Grouped, Regroup } from './votes';

// The share of a region's area that lies in a table or a figure that takes it in.
const MIN_INSIDE = 0.7;
// A grid is a table's if it has this many rules, and they share this much of the text of each.
const OWN_GRID = { across: 3, down: 2, minShare: 0.7 };
// As a share of the grid's width.
const MAX_NOTE_WIDTH = 0.75;

export function fitObjects(groups: readonly Grouped[], graph: PageGraph, regroup: Regroup): Grouped[] {
  const captions = groups.filter(({ kind }) => kind === 'caption');
  const cut = groups.flatMap((group) => {
    if (group.kind === 'table') return toItsGrid(group, graph, regroup);
    return group.kind === 'figure' ? cutAtCaptions(group, captions, graph, regroup) : group;
  });
  return withInnerRegions(cut, graph);
}

/** The table's box grows to its grid, and the lines under the grid are a note. */
function toItsGrid(table: Grouped, { nodes, enclosures }: PageGraph, regroup: Regroup): Grouped[] {
  const grid = commonest(table.nodes.map((at) => enclosures[at].grid));
  if (!grid || grid.across < OWN_GRID.across || grid.down < OWN_GRID.down) return [table];
  const shared = table.nodes.filter((at) => enclosures[at].grid === grid).length;
  const inGrid = nodes.filter(({ line }, at) => line && enclosures[at].grid === grid).length;
  if (shared < OWN_GRID.minShare * Math.max(table.nodes.length, inGrid)) return [table];
  const [under, own] = partition(table.nodes, (at) => centreY(nodes[at].box) > grid.box[3]);
  const noteBox = under.length > 0 && boxAround(under.map((at) => nodes[at]));
  // A last row may have no rules, and then it reaches as far as the others.
  const isNote = noteBox && noteBox[2] < grid.box[0] + MAX_NOTE_WIDTH * widthOf(grid.box);
  const kept = isNote ? own : table.nodes;
  const fitted = { ...table, nodes: kept, box: boxAround([grid, ...kept.map((at) => nodes[at])]) };
  return isNote ? [fitted, { ...regroup(under, table.extent), kind: 'text' }] : [fitted];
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
