// The user's corrections of one region. Each returns a new snapshot, and leaves the map as it is.
import { escapeInline, escapeOpening } from '../escape';
import { spliceText } from '../splice';
import { Failure } from '../../util/failure';
import { canTakeOther, type Flag, type Page, type Region } from '../../core/page';
import { corrected, regionOf, replaceRegions, reviseRegions, withRegions } from './repairs/replace';
import { withText, type Snapshot, type SourceMap } from './sourceMap';

export { regionOf };

/** `flag` is an index, or several, into the region's current flags. Without it, all flags are cleared. */
export function markChecked(map: SourceMap, id: string, flag?: number | readonly number[]): Snapshot {
  const { page, region } = regionOf(map, id);
  const current = map.current(region);
  const flags = current.flags.filter((_, at) => flag !== undefined && ![flag].flat().includes(at));
  const checked: Region = { ...corrected(map, region), flags };
  return { text: map.text, pages: withRegions(map, page, page.regions.with(page.regions.indexOf(region), checked)) };
}

/** Replaces a flagged span with the other reader's text. Without `flag`, it takes the first flag that has such a text. */
export function takeOther(map: SourceMap, id: string, flag?: number): Snapshot {
  const { region } = regionOf(map, id);
  const current = map.current(region);
  const taken = current.flags.find((one, at) => canTakeOther(current, one) && (flag === undefined || at === flag));
  if (!taken) throw new Failure('usage', 'there is no other reading here');
  return settle(map, region, current, taken, spliceText(current, taken.span, taken.other!.text));
}

/** Puts plain text in the place of a flagged span, or into a region where nothing could be read. */
export function retype(map: SourceMap, id: string, flag: number, text: string): Snapshot {
  const { region } = regionOf(map, id);
  const current = map.current(region);
  const doubt = current.flags.at(flag);
  const line = text.replace(/\s+/g, ' ').trim();
  if (doubt?.span) return settle(map, region, current, doubt, spliceText(current, doubt.span, line));
  if (!doubt || current.markdown !== '') throw new Failure('usage', 'this flag marks no text that can be retyped');
  return settle(map, region, current, doubt, escapeOpening(escapeInline(line)).text);
}

/** Gives a region the Markdown that settles one of its current flags. */
function settle(map: SourceMap, region: Region, current: Region, flag: Flag, markdown: string): Snapshot {
  const edited = withText({ ...current, flags: current.flags.filter((one) => one !== flag) }, markdown);
  return reviseRegions(map, new Map([[region, { ...edited, ...trimAfter(current, edited, flag) }]]));
}

/** The region keeps its box, so that a new parse does not bring its text back. */
export function deleteRegions(map: SourceMap, ids: readonly string[]): Snapshot {
  const regions = ids.map((id) => regionOf(map, id).region);
  return reviseRegions(map, new Map(regions.map((region) => [region, withText(map.current(region), '')])));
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

/** Puts what was just read in the place of `old`, or of the first region that it has `taken` in, or else by its box. */
export function putReading(
  map: SourceMap,
  page: Page,
  read: readonly Region[],
  old?: Region,
  taken: readonly Region[] = [],
): Snapshot {
  const fresh = read.length === 1 ? [withContextOf(old && map.current(old), read[0])] : read;
  return replaceRegions(map, page, old ? [old, ...taken] : taken, fresh);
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
