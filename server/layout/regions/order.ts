// Puts a page's regions in reading order.
import { clamp } from 'es-toolkit';
import { centreY, grow, overlapX, overlapY } from '../../core/geometry';
import { rowsOf } from '../../core/rows';
import { groupBy, sum } from '../../util/collections';
import { pairFeatures, type NodeGroup } from '../graph/pairFeatures';
import { sigmoid } from '../network/outputs';
import type { JudgedPage } from './votes';
import { xyCut } from './xyCut';

// Every pair is judged, so a page with more regions than this is ordered by XY-cut alone.
const MAX_JUDGED = 120;
// No pair outvotes several others by itself.
const MAX_VOTE = 6;
const MAX_PASSES = 4;
// In body sizes: the most from a heading to its text, which has one of these kinds.
const MAX_HEADING_GAP = 2;
const HEADED = ['text', 'list'];

/** `follows` is the probability that it is read after the region before it. */
export type Ordered<T> = T & { follows?: number };

export const isHeader = ({ kind, box }: NodeGroup, pageHeight: number): boolean =>
  kind === 'lineNumber' || (kind === 'furniture' && box[1] < pageHeight / 2);

/** Footnotes come after the body, since those of one column would cut the sentence that goes on in the next. */
export function inReadingOrder<T extends NodeGroup>(regions: readonly T[], judged: JudgedPage): Ordered<T>[] {
  const { page, body } = judged.graph;
  const parts = groupBy(regions, (region) => (isHeader(region, page.height) ? 'header' : region.kind));
  const [headers, footnotes, footers] = ['header', 'footnote', 'furniture'].map((part) => parts.get(part) ?? []);
  const apart = new Set([...headers, ...footnotes, ...footers]);
  const rest = regions.filter((region) => !apart.has(region));
  return [
    ...rowsOf(headers).flat(),
    ...(rest.length > 1 && rest.length <= MAX_JUDGED ? byNetwork(rest, judged) : xyCut(rest, body.size)),
    ...xyCut(footnotes, body.size),
    ...rowsOf(footers).flat(),
  ];
}

function byNetwork<T extends NodeGroup>(regions: readonly T[], { graph, prediction }: JudgedPage): Ordered<T>[] {
  const indexes = [...regions.keys()];
  const pairs = indexes.flatMap((a) => indexes.map((b): [number, number] => [a, b]));
  const members = regions.map(({ nodes }) => nodes);
  const scores = prediction.precedence(members, pairs, pairFeatures(graph, regions, pairs));
  const before = (a: number, b: number): number =>
    clamp(scores[a * regions.length + b] - scores[b * regions.length + a], -MAX_VOTE, MAX_VOTE);
  return withHeadingsOnTop(bestOrder(regions.length, before), regions, graph.body.size).map((at, place, order) => ({
    ...regions[at],
    follows: place > 0 ? sigmoid(before(order[place - 1], at)) : 1,
  }));
}

/** Moves a stray heading to just before the text that it stands on, or to the start if it stands over everything. */
export function withHeadingsOnTop(order: readonly number[], regions: readonly NodeGroup[], em: number): number[] {
  const moved = [...order];
  for (const heading of order.filter((at) => regions[at].kind === 'heading')) {
    const { box } = regions[heading];
    const isUnder = (at: number): boolean => overlapX(box, regions[at].box) > 0 && regions[at].box[1] > centreY(box);
    const place = moved.indexOf(heading);
    const isOverAll = regions.every((other, at) => at === heading || other.box[1] >= box[3]);
    const text = isOverAll
      ? moved.find((at) => at !== heading)
      : moved.find(
          (at) =>
            isUnder(at) && HEADED.includes(regions[at].kind) && regions[at].box[1] - box[3] < MAX_HEADING_GAP * em,
        );
    const next = moved.at(place + 1);
    if (text === undefined) continue;
    // A heading may also be followed by something else near it, such as a label beside it.
    const isFollowedNearby = next !== undefined && overlapY(grow(box, MAX_HEADING_GAP * em), regions[next].box) > 0;
    if (isFollowedNearby && moved.indexOf(text) > place) continue;
    moved.splice(place, 1);
    moved.splice(moved.indexOf(text), 0, heading);
  }
  return moved;
}

/** Ranks by wins, and then moves each item to where the logits of `before` favour it most. */
export function bestOrder(count: number, before: (a: number, b: number) => number): number[] {
  const order = Array.from({ length: count }, (_, at) => at);
  const wins = order.map((a) => sum(order, (b) => sigmoid(before(a, b))));
  order.sort((a, b) => wins[b] - wins[a]);
  for (let pass = 0, hasMoved = true; hasMoved && pass < MAX_PASSES; pass++) {
    hasMoved = false;
    for (const item of [...order]) {
      const from = order.indexOf(item);
      order.splice(from, 1);
      const gains = [0];
      for (const other of order) gains.push(gains[gains.length - 1] + before(other, item));
      const best = Math.max(...gains);
      hasMoved ||= best > gains[from];
      order.splice(best > gains[from] ? gains.indexOf(best) : from, 0, item);
    }
  }
  return order;
}
