// A person's corrections of one region. Each gives a new edition, and changes nothing.
import { escapeHtml, escapeInline, escapeLatex, escapeOpening, fenceCode } from '../compose/escape';
import { Failure } from '../document/failure';
import { centreY, overlapX, shareInside } from '../document/geometry';
import { canTakeOther, type Flag, type Page, type Region } from '../document/page';
import { withText, type Edition, type SourceMap } from './sourceMap';
import { partOf, writeParts, type Part } from './write';

// A region with this share of its box under a new one was read with it.
const COVERED = 0.8;
// The marks that a line has by right.
const LINE_LEAD = /^\s*(#+ |([-+]|\d+[.)]) (\[[ x]\] )?)?/;

export function regionOf(map: SourceMap, id: string): { page: Page; region: Region } {
  const found = map.find(id);
  if (!found) throw new Failure('usage', 'that region is no longer in the result');
  return found;
}

/** `flag` counts among the region's current flags. Without it, all are meant. */
export function markChecked(map: SourceMap, id: string, flag?: number): Edition {
  const { page, region } = regionOf(map, id);
  const current = map.current(region);
  const flags = current.flags.filter((_, at) => flag !== undefined && at !== flag);
  return {
    text: map.text,
    pages: withRegions(
      map,
      page,
      page.regions.with(page.regions.indexOf(region), { ...current, flags, corrected: true }),
    ),
  };
}

/** Without `flag`, the first that has another reading. */
export function takeOther(map: SourceMap, id: string, flag?: number): Edition {
  const { page, region } = regionOf(map, id);
  const current = map.current(region);
  const taken = current.flags.find((one, at) => canTakeOther(current, one) && (flag === undefined || at === flag));
  if (!taken) throw new Failure('usage', 'there is no other reading here');
  const flags = current.flags.filter((one) => one !== taken);
  return replace(map, page, withText({ ...current, flags }, spliceReading(current, taken)), region);
}

/** The other reading is a document's text, so it is escaped for the place where it goes. */
function spliceReading({ kind, markdown }: Region, { span, other }: Flag): string {
  const { text } = other!;
  if (!span) return `$$${escapeLatex(text)}$$`;
  let [before, after] = [markdown.slice(0, span.start), markdown.slice(span.end)];
  if (text === '' && /(^|\s)$/.test(before)) after = after.replace(/^ /, '');
  if (kind === 'formula') return `$$${escapeLatex(`${before} ${text} ${after}`.replace(/^\$\$|\$\$$/g, ''))}$$`;
  const fenced = kind === 'code' && /^`{3,}(.*)\n([^]*)\n`{3,}$/.exec(before + text + after);
  if (fenced) return fenceCode(fenced[2], fenced[1]);
  if (/(?<!\\)<t[dh][^>]*>[^\n]*$/.test(before)) return before + escapeHtml(text) + after;

  const escaped = escapeInline(text).replace(/(?<!\\)[|$~]/g, '\\$&');
  // Markup may also arise where two harmless pieces meet.
  const guard = (left: string, right: string): string =>
    /^(<[A-Za-z/!?]|&[#\w]|\][(:])/.test(left.slice(-1) + right) && !/\\.$/.test(left)
      ? `${left.slice(0, -1)}\\${left.slice(-1)}`
      : left;
  before = guard(before, escaped + after);
  const whole = guard(before + escaped, after) + after;
  // The line may now start with what opens a block.
  const lineStart = before.lastIndexOf('\n') + 1;
  const start = lineStart + LINE_LEAD.exec(before.slice(lineStart))![0].length;
  return whole.slice(0, start) + whole.slice(start).replace(/.*/, escapeOpening);
}

/** Puts a region that was just read in the place of `old`, or by its box. Regions under it go, unless the user edited them. */
export function putReading(map: SourceMap, page: Page, read: Region, old?: Region): Edition {
  const isMoved = !old || old.box.join() !== read.box.join();
  const covered = page.regions.filter(
    (other) =>
      isMoved && other !== old && shareInside(read.box, other.box) > COVERED && map.current(other).reader !== 'user',
  );
  const [first, ...rest] = old ? [old, ...covered] : covered;
  return replace(map, page, { ...inPlaceOf(read, old && map.current(old)), corrected: true }, first, rest);
}

/** One box does not tell a heading's level, an item's depth, or whether a header was written. */
function inPlaceOf(read: Region, old: Region | undefined): Region {
  if (old?.kind === read.kind) read = { ...read, leftOut: old.leftOut };
  const lead = old?.kind === read.kind && { heading: /^#+/, list: /^ */ }[read.kind as string];
  const own = lead && lead.exec(old.markdown)?.[0];
  if (!own || read.markdown === '') return read;
  const markdown = read.markdown.replace(lead, own);
  return { ...read, markdown, flags: withText(read, markdown).flags };
}

function replace(
  map: SourceMap,
  page: Page,
  region: Region,
  old: Region | undefined,
  gone: readonly Region[] = [],
): Edition {
  const others = page.regions.filter((other) => !gone.includes(other));
  const at = old ? others.indexOf(old) : placeByBox(others, region);
  const regions = others.toSpliced(at, old ? 1 : 0, region);
  const pages = withRegions(map, page, regions);

  const parts = map.pieces.filter((piece) => !gone.includes(piece.region!)).map((piece) => partOf(map, piece));
  const own = old ? parts.findIndex(({ piece }) => piece!.region === old) : -1;
  const written: Part = {
    ...region,
    markdown: region.leftOut ? '' : region.markdown,
    piece: parts[own]?.piece,
  };
  if (own >= 0) parts[own] = written;
  else parts.splice(placeInText(parts, pages, region), 0, written);
  return { pages, text: writeParts(map, parts) };
}

/** After the nearest region above it in its column, or else before the first one below. */
function placeByBox(regions: readonly Region[], { box }: Region): number {
  const isAbove = (other: Region): boolean => centreY(other.box) < centreY(box);
  const inColumn = regions.filter((other) => overlapX(other.box, box) > 0);
  const [above] = inColumn.filter(isAbove).sort((a, b) => b.box[3] - a.box[3]);
  if (above) return regions.indexOf(above) + 1;
  return inColumn.length > 0 ? regions.indexOf(inColumn[0]) : regions.findLastIndex(isAbove) + 1;
}

function placeInText(parts: readonly Part[], pages: readonly Page[], region: Region): number {
  const places = new Map(parts.map(({ piece }, at) => [piece!.region, at]));
  const all = pages.flatMap(({ regions }) => regions);
  const before = all.slice(0, all.indexOf(region)).findLast((other) => places.has(other));
  return before ? places.get(before)! + 1 : (places.get(all.find((other) => places.has(other))) ?? 0);
}

function withRegions({ pages }: Edition, page: Page, regions: Region[]): Page[] {
  return pages.with(pages.indexOf(page), { ...page, regions });
}
