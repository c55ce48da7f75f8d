// The user's corrections of one region. Each returns a new snapshot, and leaves the map as it is.
import { spliceText } from '../splice';
import { Failure } from '../../util/failure';
import { centreY, overlapX } from '../../core/geometry';
import { asParsed, canTakeOther, type Flag, type Page, type Region } from '../../core/page';
import { replacedBy, unchangedSuccessors } from './anchors';
import { withText, type Snapshot, type SourceMap } from './sourceMap';
import { rewrite } from './write';

export function regionOf(map: SourceMap, id: string): { page: Page; region: Region } {
  const found = map.find(id);
  if (!found) throw new Failure('usage', 'that region is no longer in the result');
  return found;
}

/** `flag` is an index, or several, into the region's current flags. Without it, all flags are cleared. */
export function markChecked(map: SourceMap, id: string, flag?: number | readonly number[]): Snapshot {
  const { page, region } = regionOf(map, id);
  const current = map.current(region);
  const flags = current.flags.filter((_, at) => flag !== undefined && ![flag].flat().includes(at));
  const checked: Region = { ...current, flags, corrected: true, parsed: asParsed(region) };
  return { text: map.text, pages: withRegions(map, page, page.regions.with(page.regions.indexOf(region), checked)) };
}

/** Replaces a flagged span with the other reader's text. Without `flag`, it takes the first flag that has such a text. */
export function takeOther(map: SourceMap, id: string, flag?: number): Snapshot {
  const { page, region } = regionOf(map, id);
  const current = map.current(region);
  const taken = current.flags.find((one, at) => canTakeOther(current, one) && (flag === undefined || at === flag));
  if (!taken) throw new Failure('usage', 'there is no other reading here');
  const flags = current.flags.filter((one) => one !== taken);
  const edited = withText({ ...current, flags }, spliceText(current, taken.span, taken.other!.text));
  const regions = page.regions.with(page.regions.indexOf(region), { ...edited, ...trimAfter(current, edited, taken) });
  const change = { pages: withRegions(map, page, regions), successors: unchangedSuccessors(map) };
  return rewrite(map, change, page.marker !== undefined);
}

/** Adjusts what a join trims from the region, since the replaced span may lie in that part. */
function trimAfter(
  { markdown: before, trim }: Region,
  { markdown: after }: Region,
  { span }: Flag,
): Pick<Region, 'trim'> {
  if (!trim || !span) return {};
  const [head, tail] = trim;
  const keepsTail = after.endsWith(before.slice(before.length - tail));
  return { trim: [span.end <= head ? head + after.length - before.length : head, keepsTail ? tail : 0] };
}

/** Puts a region that was just read in the place of `old`, or of the first region that it has `taken` in, or else by its box. */
export function putReading(
  map: SourceMap,
  page: Page,
  read: Region,
  old?: Region,
  taken: readonly Region[] = [],
): Snapshot {
  const [first, ...rest] = old ? [old, ...taken] : taken;
  const gone = page.regions.filter((region) => region === first || rest.includes(region));
  const parsed = gone.map(asParsed).filter(Boolean).join('\n\n');
  const region: Region = { ...withContextOf(old && map.current(old), read), corrected: true, parsed };
  const others = page.regions.filter((other) => !rest.includes(other));
  const index = first ? others.indexOf(first) : indexByBox(others, region);
  const regions = others.toSpliced(index, first ? 1 : 0, region);

  const successors = unchangedSuccessors(map);
  for (const { id } of rest) successors.delete(id);
  const previous = regions.slice(0, index).findLast(({ id }) => successors.has(id));
  if (first) successors.set(first.id, replacedBy(region));
  else if (previous)
    successors.set(previous.id, { replacements: [previous], movesWith: [previous, region], last: region });
  // A region that continued the old text is joined to the new text afresh.
  const unjoined = (other: Region): Region =>
    other.continues === region.id ? { ...map.current(other), joint: undefined } : other;
  const pages = withRegions(map, page, regions).map((one) => ({ ...one, regions: one.regions.map(unjoined) }));
  return rewrite(map, { pages, successors }, page.marker !== undefined);
}

/** One box does not tell a heading's level, an item's depth, a figure's caption, a join, or whether a header is written. */
function withContextOf(old: Region | undefined, read: Region): Region {
  if (old?.kind !== read.kind) return read;
  const { leftOut, features, continues, content: before } = old;
  let { content } = read;
  if (content?.kind === 'list' && before?.kind === 'list') content = { ...content, depth: before.depth };
  if (content?.kind === 'figure' && before?.kind === 'figure') content = { ...content, alt: before.alt };
  return { ...read, leftOut, features, continues, content };
}

/** A drawn region goes after the nearest region above it in its column, or else before the first one below. */
function indexByBox(regions: readonly Region[], { box }: Region): number {
  const isAbove = (other: Region): boolean => centreY(other.box) < centreY(box);
  const inColumn = regions.filter((other) => overlapX(other.box, box) > 0);
  const [above] = inColumn.filter(isAbove).sort((a, b) => b.box[3] - a.box[3]);
  if (above) return regions.indexOf(above) + 1;
  return inColumn.length > 0 ? regions.indexOf(inColumn[0]) : regions.findLastIndex(isAbove) + 1;
}

function withRegions({ pages }: Snapshot, page: Page, regions: Region[]): Page[] {
  return pages.with(pages.indexOf(page), { ...page, regions });
}
