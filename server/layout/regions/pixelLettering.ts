// On a digital page, lettering in pixels is seldom body text. Mostly it is a picture's, whatever its size suggests.
import { boxAround, grow, holdsCentreOf, shareInside } from '../../core/geometry';
import { isProse, type Line } from '../../core/lines';
import { partition, shareOf } from '../../util/collections';
import type { PageGraph } from '../graph/graph';
import type { Grouped, Regroup } from './votes';

// With no more than this share of its segments in the text layer, a page is a scan.
const MIN_DIGITAL_SHARE = 0.3;
// The share of a region's area that lies in the picture that holds it.
const MIN_INSIDE = 0.9;
// A picture with more than this share of prose among its lines is a scanned passage.
const MAX_PROSE_SHARE = 0.4;
// A picture that is less likely than this to be a table stays a figure, which keeps both its pixels and its words.
const MIN_TABLE_CHANCE = 0.8;

const isInPixels = ({ words }: Line): boolean =>
  words.every(({ glyphs, untrusted, field }) => !glyphs && !untrusted && !field);

/** Makes a figure of each picture whose lettering is in scraps. */
export function withPixelLettering(groups: readonly Grouped[], graph: PageGraph, regroup: Regroup): Grouped[] {
  const segments = graph.nodes.flatMap(({ line }) => line ?? []);
  if (1 - shareOf(segments, isInPixels) <= MIN_DIGITAL_SHARE) return [...groups];
  return withoutHeadings(inPictures(groups, graph, regroup), graph);
}

const linesOf = (members: readonly number[], { nodes }: PageGraph): Line[] =>
  members.flatMap((at) => nodes[at].line ?? []);

/** A badge or a label in a picture heads nothing, whatever its size. */
function withoutHeadings(groups: readonly Grouped[], graph: PageGraph): Grouped[] {
  const isInPicture = (line: Line): boolean =>
    isInPixels(line) && graph.page.pictures.some((picture) => holdsCentreOf(picture, line.box));
  return groups.map((group) =>
    group.kind === 'heading' && linesOf(group.nodes, graph).every(isInPicture) ? { ...group, kind: 'figure' } : group,
  );
}

function inPictures(groups: readonly Grouped[], graph: PageGraph, regroup: Regroup): Grouped[] {
  const isLettering = (group: Grouped): boolean => linesOf(group.nodes, graph).every(isInPixels);
  const scraps = groups.filter((one) => one.kind !== 'figure' && one.kind !== 'furniture' && isLettering(one));
  let result = [...groups];
  for (const [at, { shape, box }] of graph.nodes.entries()) {
    const isInside = (one: Grouped): boolean => shareInside(grow(box, graph.body.size), one.box) > MIN_INSIDE;
    if (shape !== 'picture' || !scraps.some(isInside)) continue;
    const [inner, outer] = partition(result, (one) => one.kind !== 'furniture' && isInside(one));
    const members = inner.flatMap((one) => one.nodes);
    const isTable = ({ kind, chances }: Grouped): boolean => kind === 'table' && chances.table > MIN_TABLE_CHANCE;
    const isMixed = new Set(inner.map(({ kind }) => kind)).size > 1 || inner[0]?.kind === 'table';
    const isScraps = isMixed && !inner.some(isTable) && shareOf(linesOf(members, graph), isProse) <= MAX_PROSE_SHARE;
    if (!isScraps || !inner.every(isLettering) || outer.some(({ nodes }) => nodes.includes(at))) continue;
    const nodes = [...new Set([at, ...members])].sort((a, b) => a - b);
    const whole = regroup(nodes, inner[0].extent);
    result = [...outer, { ...whole, kind: 'figure', nodes, box: boxAround([{ box }, ...inner]) }];
  }
  return result;
}
