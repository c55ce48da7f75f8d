import { Failure } from '../../../util/failure';
import { isFurniture, isHeading, type Page, type Region, type RegionKind } from '../../../core/page';
import type { Snapshot, SourceMap } from '../sourceMap';
import { bodyOf, isOpaque, isProse, withBody } from './body';
import { regionOf, replaceRegions } from './replace';

/** Markdown has this many levels of headings. The first is the title's. */
const MAX_LEVEL = 6;

/** The kind of what the region holds. Furniture may hold a picture or a table. */
const heldKind = (region: Region): RegionKind => (isFurniture(region) && region.content?.kind) || region.kind;

/** Whether the region's text serves for the kind, so that its box need not be read again. */
export function keepsTextAs(region: Region, kind: RegionKind): boolean {
  return isFurniture({ kind }) || heldKind(region) === kind || (isProse(heldKind(region)) && isProse(kind));
}

/** `level` counts a heading's `#` marks, or how deep a list item lies, from 1. The kind must be one that `keepsTextAs` allows. */
export function setKind(map: SourceMap, id: string, kind: RegionKind, level?: number): Snapshot {
  const { page, region } = regionOf(map, id);
  const current = map.current(region);
  if (current.markdown === '') throw new Failure('usage', 'this region has no text; read it again first');
  return replaceRegions(map, page, [region], [asKind(current, page, kind, level)]);
}

export function asKind(region: Region, page: Page, wanted: RegionKind, level?: number): Region {
  if (level !== undefined && !(Number.isInteger(level) && level >= 1 && level <= MAX_LEVEL))
    throw new Failure('usage', 'a level is a whole number from 1 to 6');
  const kind = wanted === 'heading' && level === 1 ? 'title' : wanted;
  const leftOut = (isFurniture({ kind }) && !page.features?.keepsFurniture) || undefined;
  if (!isProse(heldKind(region))) return { ...region, kind, leftOut };
  // A heading of the outline stays in it, so that the others keep their levels. Only its marks change, as if they were typed.
  const staysInOutline = isHeading(region) && kind === 'heading' && region.features !== undefined;
  const body = bodyOf(region, staysInOutline || isOpaque(region));
  // Without features, a new heading stays out of the outline, which would give it a level by its font.
  const features = isHeading({ kind }) && !isHeading(region) ? undefined : region.features;
  return { ...withBody(region, body, kind, level), leftOut, features };
}
