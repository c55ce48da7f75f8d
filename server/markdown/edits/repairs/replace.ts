// The step that all repairs and new readings share: some regions of a page give way to others.
import { Failure } from '../../../util/failure';
import { centreY, overlapX } from '../../../core/geometry';
import { asParsed, type Page, type Region } from '../../../core/page';
import { unchangedSuccessors } from '../anchors';
import type { Snapshot, SourceMap } from '../sourceMap';
import { rewrite } from '../write';

export function regionOf(map: SourceMap, id: string): { page: Page; region: Region } {
  const found = map.find(id);
  if (!found) throw new Failure('usage', 'that region is no longer in the result');
  return found;
}

/** Returns the region with the user's text, marked so that a new parse keeps it. */
export function corrected(map: SourceMap, region: Region): Region {
  return { ...map.current(region), corrected: true, parsed: asParsed(region) };
}

/** Whether the region was cut from an earlier one, which holds the text that the parse gave for both. */
export function isCutOff({ detached, parsed }: Region): boolean {
  return detached === true && parsed === '';
}

export function withRegions({ pages }: Snapshot, page: Page, regions: Region[]): Page[] {
  return pages.with(pages.indexOf(page), { ...page, regions });
}

/** Puts `fresh` in the place of the first of the stored regions that are `gone`, or else by its box. */
export function replaceRegions(
  map: SourceMap,
  page: Page,
  gone: readonly Region[],
  fresh: readonly Region[],
): Snapshot {
  const first = gone.at(0);
  const parsed = page.regions.flatMap((region) => (gone.includes(region) && asParsed(region)) || []).join('\n\n');
  // Regions that lay apart come together, and a new parse must not choose another of their places.
  const indices = gone.map((region) => page.regions.indexOf(region));
  const isMoved = gone.some(({ moved }) => moved) || Math.max(...indices) - Math.min(...indices) >= gone.length;
  const parts = fresh.map((region, at): Region => ({
    ...region,
    corrected: true,
    joint: undefined,
    moved: isMoved || undefined,
    ...(at === 0 ? { parsed, detached: first?.detached } : { parsed: '', detached: true, continues: undefined }),
  }));
  const last = parts[parts.length - 1];
  const others = page.regions.filter((other) => other === first || !gone.includes(other));
  const index = first ? others.indexOf(first) : indexByBox(others, parts[0]);
  const regions = others.toSpliced(index, first ? 1 : 0, ...parts);

  const successors = unchangedSuccessors(map);
  for (const { id } of gone.slice(1)) successors.delete(id);
  const previous = regions.slice(0, index).findLast(({ id }) => successors.has(id));
  // Only a region of the same kind keeps the spacing around it.
  const replacements = parts.length === 1 && last.kind === first?.kind ? parts : [];
  if (first) successors.set(first.id, { replacements, movesWith: parts, first: parts[0], last });
  else if (previous) successors.set(previous.id, { replacements: [previous], movesWith: [previous, ...parts], last });

  // A region that continued the old text is joined to the new text afresh.
  const rejoined = (other: Region): Region =>
    !parts.includes(other) && gone.some(({ id }) => id === other.continues)
      ? { ...map.current(other), continues: last.id, joint: undefined }
      : other;
  const pages = withRegions(map, page, regions).map((one) => ({ ...one, regions: one.regions.map(rejoined) }));
  return rewrite(map, { pages, successors }, page.marker !== undefined);
}

/** Gives some regions, on any pages, new versions under the same ids. One whose version is undefined is removed. */
export function reviseRegions(map: SourceMap, versions: ReadonlyMap<Region, Region | undefined>): Snapshot {
  const pages = map.pages.map((page) => ({
    ...page,
    regions: page.regions.flatMap((region) => (versions.has(region) ? (versions.get(region) ?? []) : region)),
  }));
  return rewrite(map, { pages, successors: unchangedSuccessors(map) }, pages[0].marker !== undefined);
}

/** A drawn region goes after the nearest region above it in its column, or else before the first one below. */
function indexByBox(regions: readonly Region[], { box }: Region): number {
  const isAbove = (other: Region): boolean => centreY(other.box) < centreY(box);
  const inColumn = regions.filter((other) => overlapX(other.box, box) > 0);
  const [above] = inColumn.filter(isAbove).sort((a, b) => b.box[3] - a.box[3]);
  if (above) return regions.indexOf(above) + 1;
  return inColumn.length > 0 ? regions.indexOf(inColumn[0]) : regions.findLastIndex(isAbove) + 1;
}
