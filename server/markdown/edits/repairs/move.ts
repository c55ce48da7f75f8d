// Changes the order of a page's regions, in the record and in the Markdown alike.
import { Failure } from '../../../util/failure';
import type { Page, Region } from '../../../core/page';
import type { Destination } from '../../../api/view';
import { anchorSegments, inPageOrder, unchangedSuccessors } from '../anchors';
import { longestIncreasing } from '../diff/patience';
import { hostPages, inOrderOf } from '../readingOrder';
import type { Snapshot, SourceMap } from '../sourceMap';
import { rewrite } from '../write';
import { corrected, regionOf, withRegions } from './replace';

export function moveRegion(map: SourceMap, id: string, to: Destination): Snapshot {
  const { page, region } = regionOf(map, id);
  const { start, end } = map.extentOf(region);
  if (start === end) throw new Failure('usage', 'this region is not in the Markdown, so it has no place in the order');
  const ordered = inOrderOf(page, inPageOrder(map));
  const others = ordered.filter((other) => other !== region);
  const placedAt = (index: number): Snapshot => reordered(map, page, others.toSpliced(index, 0, region), region);

  if (typeof to === 'object') {
    const index = others.indexOf(regionOf(map, 'before' in to ? to.before : to.after).region);
    if (index < 0) throw new Failure('usage', 'a region can only be moved beside another one of its page');
    return placedAt('before' in to ? index : index + 1);
  }
  // A step past furniture, or past a figure that a join passes over, would change nothing that the user sees.
  const step = to === 'up' ? -1 : 1;
  for (let index = ordered.indexOf(region) + step; index >= 0 && index <= others.length; index += step) {
    const moved = placedAt(index);
    if (moved.text !== map.text) return moved;
  }
  throw new Failure('usage', 'the region is at the end of its page already');
}

/** The regions that the user has moved by typing take their places in the record too. */
function reordered(map: SourceMap, page: Page, order: readonly Region[], chosen: Region): Snapshot {
  const unmoved = order.filter((region) => region !== chosen && !region.moved);
  const inPlace = new Set(longestIncreasing(unmoved, (region) => page.regions.indexOf(region)));
  const regions = order.map((region): Region =>
    inPlace.has(region) ? region : { ...corrected(map, region), moved: true },
  );
  const hosts = hostPages(map);
  const anchored = anchorSegments(map, () => true).filter(
    ({ segment: { region, page: number } }) => !region || number !== page.number || hosts.has(region),
  );
  const change = { pages: withRegions(map, page, regions), successors: unchangedSuccessors(map), anchored };
  return rewrite(map, change, page.marker !== undefined);
}
