// Finds the running heads and feet of consecutive pages, where their repetition leaves no doubt.
import type { PagePrimitives } from '../../../server/core/analysis';
import { boxAround, centreY, overlapY, type Box } from '../../../server/core/geometry';
import { isLevel, plainText, wordsOf, type Line } from '../../../server/core/lines';
import { rowsOf } from '../../../server/core/rows';
import { PAGE_NUMBER } from '../../../server/text/patterns';
import { commonest, groupBy, median, shareOf } from '../../../server/util/collections';

/** The level lines at one height of a page. `page` counts among the pages that are compared. */
export interface Row {
  page: number;
  lines: Line[];
  box: Box;
  /** That of its largest line. */
  size: number;
  text: string;
}

// Shares of the page's height. TeX's classes leave wide margins on paper, and none on slides.
const MARGIN = { portrait: 0.22, landscape: 0.13 };
const MAX_ROWS = 4;
// Pixels.
const SAME_PLACE = 2.5;
// In font sizes: the gap that parts furniture from the body.
const MIN_GAP = 0.7;
// Against the body's size. A larger row that repeats may be a slide's title.
const MAX_SIZE = 1.12;
// More lines in a row that has no page number may be a long table's header, unless they are this much smaller than the body.
const MAX_UNNUMBERED_LINES = 2;
const SMALL_PRINT = 0.75;
const MIN_MATCHING_SHARE = 0.5;
const CONTINUED = /continu|cont['’]d|next page|previous page|fortsetzung|suite|续/i;

export function rowsOn({ lines }: PagePrimitives, page: number): Row[] {
  return rowsOf(lines.filter(isLevel)).map((row) => ({
    page,
    lines: row,
    box: boxAround(row),
    size: Math.max(...row.map(({ size }) => size)),
    text: row.map(plainText).join(' '),
  }));
}

/** Listings are set smaller than the text, so they count only where there is nothing else. */
export function bodySizeOf(pages: readonly PagePrimitives[]): number {
  const words = pages.flatMap(({ lines }) => wordsOf(lines));
  const prose = words.filter(({ monospace, text }) => !monospace && /\p{L}/u.test(text));
  return median((prose.length > 0 ? prose : words).map(({ size }) => size));
}

/** Gives the lines of the running heads and feet. The pages are consecutive. */
export function runningLines(pages: readonly PagePrimitives[]): Set<Line> {
  const bodySize = bodySizeOf(pages);
  const rows = pages.map(rowsOn);
  const inMargin = ({ page, box }: Row): boolean => {
    const { width, height } = pages[page];
    return Math.min(centreY(box), height - centreY(box)) < height * MARGIN[width > height ? 'landscape' : 'portrait'];
  };
  const edges = [rows, rows.map((own) => own.toReversed())];
  const running = edges.flatMap((inwards) => peel(inwards, inMargin, bodySize));
  // A chapter's first page has its number in another place than the others.
  const offset = commonest(running.flatMap(numberOffsets));
  const loneNumbers = edges
    .flat()
    .filter(([row, next]) => row && next && inMargin(row) && row.size <= MAX_SIZE * bodySize && isApart(row, next))
    .map(([row]) => row)
    .filter((row) => PAGE_NUMBER.test(row.text) && offset !== undefined && numberOffsets(row).includes(offset));
  return new Set([...running, ...loneNumbers].flatMap(({ lines }) => lines));
}

const isApart = (row: Row, next: Row): boolean => -overlapY(row.box, next.box) > MIN_GAP * row.size;

/** Takes rows from one edge of each page for as long as they run, and keeps those that a gap parts from the body. */
function peel(inwards: readonly Row[][], inMargin: (row: Row) => boolean, bodySize: number): Row[] {
  const outer = inwards.flatMap((rows) => rows.slice(0, MAX_ROWS)).filter(inMargin);
  const runs = (row: Row): boolean => {
    const band = outer.filter((other) => Math.abs(centreY(other.box) - centreY(row.box)) < SAME_PLACE);
    return inMargin(row) && isRunning(row, band, bodySize);
  };
  return inwards.flatMap((rows) => {
    const end = rows.findIndex((row, at) => at === MAX_ROWS || !runs(row));
    const taken = end < 0 ? rows : rows.slice(0, end);
    return taken.slice(0, taken.findLastIndex((row, at) => !rows[at + 1] || isApart(row, rows[at + 1])) + 1);
  });
}

/** `band` is the rows of all the pages at this row's height. */
function isRunning(row: Row, band: readonly Row[], bodySize: number): boolean {
  const isNumbered = (one: Row): boolean =>
    band.some(
      (other) => other.page !== one.page && numberOffsets(other).some((each) => numberOffsets(one).includes(each)),
    );
  const isRepeated = (one: Row): boolean =>
    /\p{L}{2}/u.test(one.text) && band.some((other) => other.page !== one.page && other.text === one.text);
  const matching = band.filter((one) => isNumbered(one) || isRepeated(one));
  if (matching.length <= MIN_MATCHING_SHARE * band.length || CONTINUED.test(row.text)) return false;
  // A numbered heading at the top of each page also counts with the pages, but it is larger than the body.
  if (isNumbered(row)) return row.lines.some(({ size }) => size <= MAX_SIZE * bodySize) || PAGE_NUMBER.test(row.text);
  if (row.size > MAX_SIZE * bodySize) return false;
  if (row.lines.length > MAX_UNNUMBERED_LINES && row.size > SMALL_PRINT * bodySize) return false;
  if (shareOf(wordsOf(row.lines), ({ monospace }) => monospace) > MIN_MATCHING_SHARE && matching.length < band.length)
    return false;
  // A section's head changes from page to page, and keeps its size.
  const alike = groupBy(matching, ({ size }) => Math.round(size)).get(Math.round(row.size)) ?? [];
  return isRepeated(row) || alike.length > 2;
}

const ROMAN = 'i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx'.split(' ');

/** For each number at an end of one of the row's lines, how far it is ahead of the page's index. */
function numberOffsets({ lines, page }: Row): number[] {
  return lines
    .flatMap((line) => {
      const text = plainText(line).toLowerCase();
      const numbers = [
        PAGE_NUMBER.exec(text)?.[1],
        /^\d+(?= |$)/.exec(text)?.[0],
        /(\d+)(?: ?(?:\/|of) ?\d+)?\W?$/.exec(text)?.[1],
      ];
      return numbers.flatMap((number) => (number ? (ROMAN.indexOf(number) + 1 || Number(number)) - page : []));
    })
    .filter(Number.isFinite);
}
