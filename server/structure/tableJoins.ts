import { gridOf, textGridOf, type Cell } from '../core/block';
import { widthOf } from '../core/geometry';
import { isNumeric } from '../text/patterns';
import { lettersAndDigits, similarity } from '../text/similarity';
import { shareOf } from '../util/collections';
import {
  flattened,
  isSameSize,
  plainText,
  type Break,
  type LayoutNode,
  type PageNode,
  type RegionNode,
  type Seam,
} from './nodes';

const CONTINUED =
  /^.{0,100}(\((continued|cont\.?|cont['’]d\.?|续)\)|[,.:–—-] continued)[.*]*$|^[*(]*(continued( (on|from) .{0,20})?|续表.{0,8})[.)*]*$/i;
const TOTAL = /^((grand )?totals?|sum|合计|总计)$/i;
// An amount of nothing, or a currency's sign in a column of its own.
const NIL = /^[-–—−\p{Sc} ]+$/u;
const TITLE_KINDS = ['title', 'heading', 'text'];
const MAX_TITLE_LINES = 3;
const YEAR = /^(19|20)\d\d$/;

const MAX_HEADER_ROWS = 4;
/** A table's later part starts within this share of the page's height from the top. */
const MAX_TOP = 0.3;
/** The share by which the widths of two parts may differ, with a repeated header and without one. */
const MAX_STRETCH = { headed: 0.25, bare: 0.08 };
/** A row without a header is compared with this many rows before it. */
const SAMPLE_ROWS = 8;
/** A column holds numbers if more than this share of its cells do. */
const NUMERIC_SHARE = 0.7;
/** The similarity above which two OCR readings of a header are the same. */
const SAME_READING = 0.9;

/** Whether the node is a line that only says that a table goes on. */
export function saysContinued(node: RegionNode): boolean {
  return !['table', 'figure', 'code', 'formula'].includes(node.content.kind) && CONTINUED.test(plainText(node));
}

const rowsOf = ({ content }: RegionNode): Cell[][] => (content.kind === 'table' ? content.rows : []);

export function isOneTable({ first, second, between, across, isAtFoot }: Break): boolean {
  const [above, below] = [first, second].map((node) => textGridOf(rowsOf(node)).map((row) => row.map(flattened)));
  if (above.length === 0 || above[0].length !== below[0]?.length || across === 'float') return false;
  if (between.some(saysContinued)) return true;
  // A caption names a new table, or closes the old one.
  if (!isAtFoot || between.some(({ kind }) => kind === 'caption' || kind === 'figure')) return false;
  const lastRow = above[above.length - 1];
  if (second.box[1] > MAX_TOP || TOTAL.test(lastRow[0]) || !isSameSize(first.features, second.features)) return false;

  const stretch = Math.abs(widthOf(first.box) / widthOf(second.box) - 1);
  if (repeatedRows(first, second) > 0) return stretch < MAX_STRETCH.headed;
  if (across !== 'page' || stretch >= MAX_STRETCH.bare) return false;
  // A statement has rows with only a label, such as "Current liabilities", and they say nothing of its columns.
  const [body, rest] = [above.slice(1), below].map((rows) => (rows.some(hasValue) ? rows.filter(hasValue) : rows));
  if (hasNewHeader(second, rest[0], body.at(-1) ?? lastRow)) return false;
  const sample = body.slice(-SAMPLE_ROWS).map(withoutNils);
  return resemblesBody(withoutNils(rest[0]), sample, first.features.opensBold === true);
}

const withoutNils = (row: string[]): string[] => row.map((cell) => (NIL.test(cell) ? '' : cell));
const hasValue = (row: string[]): boolean => withoutNils(row.slice(1)).some(Boolean);

/** A statement prints its title, its date and its units on each of its pages. These are the short lines that both pages have. */
export function repeatedTitles([before, page]: readonly PageNode[]): RegionNode[] {
  const titlesOf = ({ nodes }: PageNode): RegionNode[] =>
    nodes.filter(
      ({ content, features }) => TITLE_KINDS.includes(content.kind) && (features?.lines ?? Infinity) <= MAX_TITLE_LINES,
    );
  const keyOf = (node: RegionNode): string => lettersAndDigits(plainText(node)).toLowerCase();
  const sharedBy = (own: PageNode, other: PageNode): RegionNode[] => {
    const keys = new Set(titlesOf(other).map(keyOf));
    return titlesOf(own).filter((node) => keyOf(node) !== '' && keys.has(keyOf(node)));
  };
  return page ? [...sharedBy(before, page), ...sharedBy(page, before)] : [];
}

/** A bold first cell shows a header, unless the rows around the break hold numbers, and so the first column is bold. */
function hasNewHeader({ features }: LayoutNode, firstRow: string[], rowBefore: string[]): boolean {
  return features.opensBold === true && !features.bold && !(firstRow.some(isNumeric) && rowBefore.some(isNumeric));
}

/** With no header to tell by, the first row must look like the rows before it. */
function resemblesBody(row: string[], body: string[][], hasBoldHeader: boolean): boolean {
  const columns = row.map((cell, x) => {
    const cells = body.map((other) => other[x]).filter(Boolean);
    return { cell, cells, isOfNumbers: shareOf(cells, isNumeric) > NUMERIC_SHARE };
  });
  const fits = columns.every(({ cell, cells, isOfNumbers }) => {
    if (cell === '' || cells.length === 0) return true;
    return isOfNumbers ? isNumeric(cell) : !isNumeric(cell) || cells.some(isNumeric);
  });
  // A row of years is the header of columns of numbers.
  const isOfYears = (cells: string[]): boolean => cells.filter((cell) => YEAR.test(cell)).length > 1;
  if (!fits || (isOfYears(row) && !body.some(isOfYears))) return false;
  return hasBoldHeader || columns.some(({ cell, isOfNumbers }) => isOfNumbers && cell !== '');
}

/** How many of the second's first rows are the first's header again. */
function repeatedRows(first: LayoutNode, second: LayoutNode): number {
  const [above, below] = [first, second].map(rowsOf);
  const keyOf = (row: Cell[]): string => row.map(({ text }) => lettersAndDigits(text).toLowerCase()).join('|');
  const digitsIn = (key: string): string => key.replace(/\D/g, '');
  const isSame = (a: string, b: string): boolean =>
    a === b || (second.features.rough === true && digitsIn(a) === digitsIn(b) && similarity(a, b) > SAME_READING);
  // Rows of data may be equal too. Only HTML has a header of several rows, which are marked or lie under a spanning cell.
  const grid = gridOf(above.slice(0, first.isHtml ? MAX_HEADER_ROWS : 1));
  const isHeader = (y: number): boolean =>
    y === 0 || above[y].every(({ header }) => header) || grid[y - 1].some((position) => !position?.isOrigin);

  const limit = Math.min(grid.length, below.length - 1);
  let count = 0;
  while (count < limit && isSame(keyOf(above[count]), keyOf(below[count])) && isHeader(count)) count++;
  // No row is dropped whose cell reaches into one that stays.
  while (below.slice(0, count).some((row, y) => row.some(({ rowSpan }) => y + rowSpan > count))) count--;
  return count;
}

/** Gives both parts one form, and gives nothing where the part with pipes can't become HTML. */
export function tableSeam({ first, second }: Break): Seam | undefined {
  const seam: Seam = { kind: 'table', repeatedRows: repeatedRows(first, second) };
  if (first.isHtml === second.isHtml) return seam;
  const piped = first.isHtml ? second : first;
  // The start of a part that continues another is written already.
  if (piped.join || piped.opaque) return undefined;
  piped.isHtml = true;
  return seam;
}
