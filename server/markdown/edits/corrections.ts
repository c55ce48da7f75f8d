// A person's corrections of one region. Each gives a new edition, and changes nothing.
import { escapeHtml, escapeInline, escapeLatex, escapeOpening, fenceCode } from '../escape';
import { FIGURE_ALT } from '../figures';
import { Failure } from '../../api/failure';
import { centreY, overlapX } from '../../core/geometry';
import { asParsed, canTakeOther, type Flag, type Page, type Region } from '../../core/page';
import { withText, type Edition, type SourceMap } from './sourceMap';
import { inPageOrder, partOf, rewrite } from './write';

// The marks that a line has by right.
const LINE_LEAD = /^\s*(#+ |([-+]|\d+[.)]) (\[[ x]\] )?)?/;

export function regionOf(map: SourceMap, id: string): { page: Page; region: Region } {
  const found = map.find(id);
  if (!found) throw new Failure('usage', 'that region is no longer in the result');
  return found;
}

/** `flag` counts among the region's current flags. Without it, all are meant. */
export function markChecked(map: SourceMap, id: string, flag?: number | readonly number[]): Edition {
  const { page, region } = regionOf(map, id);
  const current = map.current(region);
  const flags = current.flags.filter((_, at) => flag !== undefined && ![flag].flat().includes(at));
  return {
    text: map.text,
    pages: withRegions(
      map,
      page,
      page.regions.with(page.regions.indexOf(region), { ...current, flags, corrected: true, parsed: asParsed(region) }),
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
  const edited = withText({ ...current, flags }, spliceReading(current, taken));
  return replace(map, page, { ...edited, ...trimAfter(current, edited.markdown, taken) }, region);
}

/** The span may lie in what a join leaves out. */
function trimAfter({ markdown: before, trim }: Region, after: string, { span }: Flag): Pick<Region, 'trim'> {
  if (!trim || !span) return {};
  const head = span.end <= trim[0] ? trim[0] + after.length - before.length : trim[0];
  return { trim: [head, after.endsWith(before.slice(before.length - trim[1])) ? trim[1] : 0] };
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

/** Puts a region that was just read in the place of `old`, or of the first that it has `taken` in, or else by its box. */
export function putReading(
  map: SourceMap,
  page: Page,
  read: Region,
  old?: Region,
  taken: readonly Region[] = [],
): Edition {
  const [first, ...rest] = old ? [old, ...taken] : taken;
  const gone = page.regions.filter((region) => region === first || rest.includes(region));
  const parsed = gone.map(asParsed).filter(Boolean).join('\n\n');
  return replace(
    map,
    page,
    { ...inPlaceOf(read, old && map.current(old)), corrected: true, parsed },
    first,
    rest,
    true,
  );
}

/** One box does not tell a heading's level, an item's depth, a figure's caption, a join, or whether a header was written. */
function inPlaceOf(read: Region, old: Region | undefined): Region {
  if (old?.kind !== read.kind) return read;
  const { leftOut, cues, continues, alone } = old;
  read = { ...read, leftOut, cues, continues, alone };
  const lead = { heading: /^#+/, list: /^ */, figure: FIGURE_ALT }[read.kind as string];
  const own = lead?.exec(old.markdown)?.[0];
  if (!own || read.markdown === '') return read;
  const markdown = read.markdown.replace(lead, () => own);
  return { ...read, markdown, flags: withText(read, markdown).flags };
}

function replace(
  map: SourceMap,
  page: Page,
  region: Region,
  old: Region | undefined,
  gone: readonly Region[] = [],
  isNewReading = false,
): Edition {
  const others = page.regions.filter((other) => !gone.includes(other));
  const at = old ? others.indexOf(old) : placeByBox(others, region);
  const regions = others.toSpliced(at, old ? 1 : 0, region);
  const parts = inPageOrder(map)
    .filter((piece) => !gone.includes(piece.region!))
    .map((piece) => (old && piece.region === old ? { ...region, piece, page: page.number } : partOf(map, piece)));
  // What carried on the old text has its seam made anew.
  const loosened = (other: Region): Region =>
    isNewReading && other.continues === region.id ? { ...map.current(other), joint: undefined } : other;
  const pages = withRegions(map, page, regions).map((one) => ({ ...one, regions: one.regions.map(loosened) }));
  return rewrite(map, pages, parts, page.marker !== undefined);
}

/** After the nearest region above it in its column, or else before the first one below. */
function placeByBox(regions: readonly Region[], { box }: Region): number {
  const isAbove = (other: Region): boolean => centreY(other.box) < centreY(box);
  const inColumn = regions.filter((other) => overlapX(other.box, box) > 0);
  const [above] = inColumn.filter(isAbove).sort((a, b) => b.box[3] - a.box[3]);
  if (above) return regions.indexOf(above) + 1;
  return inColumn.length > 0 ? regions.indexOf(inColumn[0]) : regions.findLastIndex(isAbove) + 1;
}

function withRegions({ pages }: Edition, page: Page, regions: Region[]): Page[] {
  return pages.with(pages.indexOf(page), { ...page, regions });
}
