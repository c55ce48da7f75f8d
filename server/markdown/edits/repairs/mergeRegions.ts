// Neighbours on a page are merged into one region. Parts in two columns or on two pages are joined, and each keeps its box.
import { Failure } from '../../../util/failure';
import { gridOf } from '../../../core/block';
import { boxAround, holdsCentreOf } from '../../../core/geometry';
import { isLeftover, type Page, type Region } from '../../../core/page';
import { joinLines } from '../../../text/lineBreaks';
import { vocabularyIn } from '../../../text/vocabulary';
import { SourceMap, type Snapshot } from '../sourceMap';
import { bodyOf, isOpaque, isProse, joinBodies, sliceBody, withBody, type Body } from './body';
import { cellsOf } from './cells';
import { corrected, regionOf, replaceRegions, reviseRegions } from './replace';

/** A drawn region has no features, and only a region with some can be joined. */
const UNKNOWN_FEATURES = { size: 0, lines: 1 };

export interface MergePlan {
  page: Page;
  /** They are stored regions, in the order of the Markdown. */
  regions: Region[];
  /** With `read`, their texts don't add up, as with the halves of a formula, so the box around them is read anew. */
  how: 'join' | 'text' | 'table' | 'read';
}

/** One id stands for that region and the next one. */
export function planMerge(map: SourceMap, ids: readonly string[]): MergePlan {
  const chosen = new Set(ids.map((id) => regionOf(map, id).region));
  const written = map.segments.flatMap(({ region }) => region ?? []);
  const regions = written.filter((region) => chosen.has(region));
  if (regions.length < chosen.size || regions.length === 0)
    throw new Failure('usage', 'only regions that are in the Markdown can be merged');
  if (regions.length === 1) regions.push(nextOf(map, regions[0], written));

  const { page } = regionOf(map, regions[0].id);
  const box = boxAround(regions);
  const liesBetween = (other: Region): boolean =>
    !regions.includes(other) && !isLeftover(other) && written.includes(other) && holdsCentreOf(box, other.box);
  const isApart = regions.some((region) => !page.regions.includes(region)) || page.regions.some(liesBetween);
  const kinds = regions.map(({ kind }) => kind);
  if (isApart) return { page, regions, how: 'join' };
  if (kinds.every(isProse) || kinds.every((kind) => kind === 'code')) return { page, regions, how: 'text' };
  return { page, regions, how: kinds.includes('table') && !kinds.includes('figure') ? 'table' : 'read' };
}

/** Text runs on past the footnotes of its page. */
function nextOf(map: SourceMap, region: Region, written: readonly Region[]): Region {
  const later = written.slice(written.indexOf(region) + 1);
  const next = later.find(({ kind }) => kind !== 'footnote' || region.kind === 'footnote');
  if (!next) throw new Failure('usage', 'no region follows this one');
  return regionOf(map, next.id).region;
}

/** The result has the first region's kind. */
export function mergeText(map: SourceMap, { page, regions }: MergePlan): Snapshot {
  const current = regions.map((region) => map.current(region));
  const bodies = current.map((region) => bodyOf(region, current.some(isOpaque)));
  const vocabulary = vocabularyIn(page.regions.map(({ markdown }) => markdown).join('\n'));
  const body = bodies.reduce((all, next): Body => {
    if (current[0].kind === 'code') return joinBodies(all, next, '\n');
    const head = joinLines(all.text, next.text, vocabulary).slice(0, -next.text.length);
    return joinBodies(sliceBody(all, 0, Math.min(all.text.length, head.length)), next, head.slice(all.text.length));
  });
  return replaceRegions(map, page, regions, [{ ...withBody(current[0], body), box: boxAround(regions) }]);
}

export function joinRegions(map: SourceMap, { regions }: MergePlan): Snapshot {
  const widths = regions.flatMap((one) => (one.kind === 'table' ? gridOf(cellsOf(map.current(one)))[0].length : []));
  if (new Set(widths).size > 1)
    throw new Failure('usage', 'the tables have different numbers of columns; edit their grids first');
  const versions = regions.map((region, at): [Region, Region] => {
    const link = at > 0 && { continues: regions[at - 1].id, joint: undefined, detached: undefined };
    return [region, { ...corrected(map, region), features: region.features ?? UNKNOWN_FEATURES, ...link }];
  });
  const joined = reviseRegions(map, new Map(versions));
  const result = new SourceMap(joined);
  if (regions.slice(1).some(({ id }, at) => result.find(id)!.region.continues !== regions[at].id))
    throw new Failure(
      'usage',
      'only two paragraphs or two tables can be joined, with no other text between them; set their kinds and their order first',
    );
  return joined;
}

/** Undoes the join between a region and the part before it, or if there is none, the part after it. */
export function detachRegion(map: SourceMap, id: string): Snapshot {
  const { region } = regionOf(map, id);
  const later = region.continues
    ? region
    : map.pages.flatMap((page) => page.regions).find((one) => one.continues === id);
  if (!later) throw new Failure('usage', 'this region is joined to no other');
  return reviseRegions(map, new Map([[later, { ...corrected(map, later), detached: true }]]));
}
