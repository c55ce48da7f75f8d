// On a digital page, lettering in pixels is seldom body text. Mostly it is a logo's or a picture's, whatever its size suggests.
import { difference } from 'es-toolkit';
import { boxAround, centreY, grow, shareInside, widthOf, type Box } from '../../core/geometry';
import { countWords, isProse, plainText, type Line } from '../../core/lines';
import { partition, shareOf, sum } from '../../util/collections';
import type { PageGraph } from '../graph/graph';
import { marginOf } from '../margins';
import type { Grouped, Regroup } from './votes';

// With no more than this share of its segments in the text layer, a page is a scan.
const MIN_DIGITAL_SHARE = 0.3;
// The margin is a share of the page's height, the width one of its width, and the size a ratio to the body's.
const LOGO = { margin: 0.16, maxWidth: 0.45, maxWords: 10, minSize: 1.2 };
// The share of a region's area that lies in the picture that holds it.
const MIN_INSIDE = 0.9;
// A picture with more than this share of prose among its lines is a scanned passage.
const MAX_PROSE_SHARE = 0.4;

const isInPixels = ({ words }: Line): boolean =>
  words.every(({ glyphs, untrusted, field }) => !glyphs && !untrusted && !field);

/** Makes furniture of the logos, and a figure of each picture whose lettering is in scraps. */
export function withPixelLettering(groups: readonly Grouped[], graph: PageGraph, regroup: Regroup): Grouped[] {
  const segments = graph.nodes.flatMap(({ line }) => line ?? []);
  if (1 - shareOf(segments, isInPixels) <= MIN_DIGITAL_SHARE) return [...groups];
  return inPictures(withLogos(groups, graph, regroup), graph, regroup);
}

const linesOf = (members: readonly number[], { nodes }: PageGraph): Line[] =>
  members.flatMap((at) => nodes[at].line ?? []);

function withLogos(groups: readonly Grouped[], graph: PageGraph, regroup: Regroup): Grouped[] {
  const { nodes, page, body } = graph;
  const isInMargin = (box: Box): boolean => marginOf(box, page.height, LOGO.margin) !== undefined;
  const isPrinted = (group: Grouped): boolean => !linesOf(group.nodes, graph).every(isInPixels);
  const hasOtherTitle = groups.some(
    (group) => (group.kind === 'title' || group.kind === 'heading') && isPrinted(group),
  );
  const prose = nodes.filter(({ line }) => line && isProse(line) && !isInPixels(line) && !isInMargin(line.box));
  const isLogo = (lines: readonly Line[]): boolean => {
    const box = boxAround(lines);
    const pictures = page.pictures.filter((picture) => shareInside(picture, box) > 0);
    const isOutside =
      !prose.some((one) => one.box[1] < centreY(box)) || !prose.some((one) => one.box[3] > centreY(box));
    return (
      isOutside &&
      widthOf(box) < LOGO.maxWidth * page.width &&
      sum(lines, countWords) <= LOGO.maxWords &&
      lines.some((line) => /\p{L}{3}/u.test(plainText(line))) &&
      pictures.every(isInMargin) &&
      (pictures.length > 0 || lines.some(({ size }) => size > LOGO.minSize * body.size))
    );
  };
  return groups.flatMap((group) => {
    const mayBeTitle = !hasOtherTitle && (group.kind === 'title' || group.kind === 'heading');
    if (mayBeTitle || ['furniture', 'table', 'caption'].includes(group.kind) || !isInMargin(group.box)) return group;
    const lettered = group.nodes.filter((at) => nodes[at].line);
    const [logo, rest] = partition(lettered, (at) => isInPixels(nodes[at].line!));
    if (logo.length === 0 || !isLogo(linesOf(logo, graph))) return group;
    const furniture: Grouped = { ...group, kind: 'furniture', nodes: logo, box: boxAround(linesOf(logo, graph)) };
    return rest.length > 0 ? [furniture, regroup(rest, group.extent)] : furniture;
  });
}

function inPictures(groups: readonly Grouped[], graph: PageGraph, regroup: Regroup): Grouped[] {
  let result = [...groups];
  for (const [at, { shape, box }] of graph.nodes.entries()) {
    if (shape !== 'picture') continue;
    const reach = grow(box, graph.body.size);
    const inner = result.filter((one) => one.kind !== 'furniture' && shareInside(reach, one.box) > MIN_INSIDE);
    const lines = inner.flatMap((one) => linesOf(one.nodes, graph));
    const kinds = new Set(inner.map(({ kind }) => kind));
    const isScraps = kinds.size > 1 && !kinds.has('table') && shareOf(lines, isProse) <= MAX_PROSE_SHARE;
    const isAnothers = difference(result, inner).some(({ nodes }) => nodes.includes(at));
    if (!isScraps || isAnothers || !lines.every(isInPixels)) continue;
    const nodes = [...new Set([at, ...inner.flatMap((one) => one.nodes)])].sort((a, b) => a - b);
    const whole: Grouped = {
      ...regroup(nodes, inner[0].extent),
      kind: 'figure',
      nodes,
      box: boxAround([{ box }, ...inner]),
    };
    result = [...difference(result, inner), whole];
  }
  return result;
}
