// The order that the Markdown gives to the regions. It differs from the record's where the user has cut and pasted.
import { memoizeWeakly, runsOf } from '../../util/collections';
import type { Page, Region } from '../../core/page';
import { inPageOrder } from './anchors';
import { longestIncreasing } from './diff/patience';
import type { Segment, SourceMap } from './sourceMap';

/** Sorts a page's regions by their segments. One that has no text stays behind the region before it. */
export function inOrderOf(page: Page, segments: readonly Segment[]): Region[] {
  const ranks = ranksOf(segments);
  return runsOf(page.regions, (_, next) => !ranks.has(next))
    .sort(([a], [b]) => (ranks.get(a) ?? -1) - (ranks.get(b) ?? -1))
    .flat();
}

const ranksOf = memoizeWeakly(
  (segments: readonly Segment[]) => new Map(segments.map(({ region }, at) => [region, at])),
);

/** Gives each region that the user has put among another page's text the number of that page. */
export const hostPages = memoizeWeakly((map: SourceMap): Map<Region, number> => {
  const segments = inPageOrder(map).filter(({ region }) => region);
  const indices = [...segments.keys()];
  const atHome = new Set(longestIncreasing(indices, (at) => segments[at].page! * segments.length + at));
  const hosts = new Map<Region, number>();
  let host = segments.find((_, at) => atHome.has(at))?.page;
  for (const [at, { region, page }] of segments.entries()) {
    if (atHome.has(at)) host = page;
    else if (host !== page) hosts.set(region!, host!);
  }
  return hosts;
});
