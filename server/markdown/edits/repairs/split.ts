import { Failure } from '../../../util/failure';
import { displayedBox, uprightPoint } from '../../../core/frame';
import { boxAround, centreY, heightOf, toDisplayedBox, IDENTITY, type PageBox } from '../../../core/geometry';
import type { Region } from '../../../core/page';
import type { SplitPlace } from '../../../api/view';
import { minBy } from '../../../util/collections';
import { freeId } from '../regionIds';
import type { Snapshot, SourceMap } from '../sourceMap';
import { bodyOf, isProse, sliceBody, withBody, type Body } from './body';
import { splitTable, type TableTools } from './editTable';
import { gridFor, uprightBoxOf } from './findGrid';
import { regionOf, replaceRegions } from './replace';
import { matchPrinted, tokensIn, tokensInside, type PrintedPage, type PrintedToken, type Token } from './tokens';

/** Cuts a region in two: prose before a word, code before a line, and a table above a row. */
export function splitRegion(map: SourceMap, id: string, place: SplitPlace, tools: TableTools): Snapshot {
  const { page, region: stored } = regionOf(map, id);
  const region = map.current(stored);
  if (region.kind === 'table')
    return replaceRegions(
      map,
      page,
      [stored],
      splitTable(region, rowAt(region, place, tools.printed), freeId(page), tools),
    );
  if (!isProse(region.content?.kind ?? region.kind) && region.kind !== 'code')
    throw new Failure('usage', 'only text, code and tables can be split; draw a box around a part of this one');
  const [first, second] = splitText(region, place, tools.printed);
  return replaceRegions(map, page, [stored], [first, { ...second, id: freeId(page) }]);
}

/** Returns the page's tokens that lie in the region, in reading order. */
export function printedIn(region: Region, printed: PrintedPage): PrintedToken[] {
  return tokensInside(printed.tokens, uprightBoxOf(region, printed));
}

function offsetOf({ markdown }: Region, place: Exclude<SplitPlace, { at: unknown }>): number {
  const offset = 'before' in place ? markdown.indexOf(place.before, 1) : place.offset;
  if (!(offset >= 0)) throw new Failure('usage', 'the region does not have that text');
  return offset;
}

function rowAt(table: Region, place: SplitPlace, printed: PrintedPage): number {
  if ('at' in place) {
    const [, y] = uprightPoint(printed, place.at);
    const { rows } = gridFor(table, printed);
    return minBy([...rows.keys()].slice(1, -1), (line) => Math.abs(rows[line] - y)) ?? 0;
  }
  const head = table.markdown.slice(0, offsetOf(table, place));
  if (table.markdown.startsWith('<')) return head.split('</tr>').length - 1;
  // The rule under the header is no row, and nor is the empty header that a join gives.
  return head
    .split('\n')
    .slice(0, -1)
    .filter((line) => !/^[-:| ]+$/.test(line)).length;
}

function splitText(region: Region, place: SplitPlace, page: PrintedPage): Region[] {
  const body = bodyOf(region);
  const tokens = tokensIn(body.text);
  const printed = printedIn(region, page);
  const matches = matchPrinted(tokens, printed);
  const index =
    'at' in place ? tokenNear(place.at, printed, matches, page) : tokenAt(region, offsetOf(region, place), tokens);
  const start = tokens[index]?.start ?? 0;
  const cut = region.kind === 'code' ? body.text.lastIndexOf('\n', start) + 1 : start;
  const head = body.text.slice(0, cut).trimEnd();
  if (head === '') throw new Failure('usage', 'a region is split before one of its words, and not before the first');

  const firstAfter = matches.find((match, at) => tokens[at].start >= cut && match !== undefined) ?? 0;
  const boxes =
    firstAfter > 0
      ? [printed.slice(0, firstAfter), printed.slice(firstAfter)].map((some) => displayedBox(page, boxAround(some)))
      : cutBox(region.box, cut / body.text.length);
  const bodies: Body[] = [sliceBody(body, 0, head.length), sliceBody(body, cut)];
  // A document has one title, and a footnote's label belongs to its start.
  const kinds = [region.kind, region.kind === 'title' || region.kind === 'footnote' ? 'text' : region.kind] as const;
  return bodies.map((part, at) => ({ ...withBody(region, part, kinds[at]), box: boxes[at] }));
}

/** Returns the index of the token that starts nearest to a point of the page as displayed. */
function tokenNear(
  point: readonly [number, number],
  printed: readonly PrintedToken[],
  matches: readonly (number | undefined)[],
  page: PrintedPage,
): number {
  const [x, y] = uprightPoint(page, point);
  const nearest = minBy(printed.keys(), (at) => Math.hypot(printed[at].box[0] - x, centreY(printed[at].box) - y));
  if (nearest === undefined)
    throw new Failure('usage', 'no words were found here; split it at the cursor in the Markdown');
  return matches.findIndex((match) => match !== undefined && match >= nearest);
}

/** Returns the index of the body's token at an offset in the region's Markdown, or of the next one. */
function tokenAt({ markdown }: Region, offset: number, tokens: readonly Token[]): number {
  const written = tokensIn(markdown);
  return matchPrinted(written, tokens).find((match, at) => match !== undefined && written[at].end > offset) ?? -1;
}

/** Where the page gives no words, the box is cut as far down as the text is. */
function cutBox(box: PageBox, share: number): PageBox[] {
  const [left, top, right, bottom] = box;
  const y = top + share * heightOf(box);
  return [toDisplayedBox(IDENTITY, [left, top, right, y]), toDisplayedBox(IDENTITY, [left, y, right, bottom])];
}
