import type { Cell } from '../core/block';
import { shareOf } from '../util/collections';
import { widthOf } from '../core/geometry';
import type { Region } from '../core/page';
import { lettersAndDigits, similarity } from '../text/similarity';
import { withEntities } from '../markdown/escape';
import { gridOf, PLAIN, plainRows, tableIn, type Style } from '../markdown/readBack';
import { asRead, isSameSize, splice, uprightBox, type Break, type Seam } from './regions';

/** A line that only says that a table goes on. */
export const CONTINUED =
  /^[^|\n]{0,100}(\((continued|cont\.?|cont['’]d\.?|续)\)|[,.:–—-] continued)[.*]*$|^[*(]*(continued( (on|from) .{0,20})?|续表.{0,8})[.)*]*$/i;

const MAX_HEADER_ROWS = 4;
const TOTAL = /^((grand )?totals?|sum|合计|总计)$/i;
const HTML = { start: '<table>\n', rowEnd: '  </tr>\n', end: '\n</table>' };

const wrapIn =
  (tag: string) =>
  (inner: string): string =>
    `<${tag}>${inner}</${tag}>`;

const AS_HTML: Style = {
  text: withEntities,
  maths: (source) => source,
  tags: {
    ...Object.fromEntries(['sub', 'sup', 'strong', 'em', 'code', 'del'].map((tag) => [tag, wrapIn(tag)])),
    s: wrapIn('del'),
  },
};

const isHtml = ({ markdown }: Region): boolean => markdown.startsWith(HTML.start);
const isNumeric = (text: string): boolean => /\d/.test(text) && !/\p{L}{3}/u.test(text);

export function isOneTable({ first, second, between, across, isAtFoot }: Break): boolean {
  const [above, below] = [plainRows(asRead(first)), plainRows(asRead(second))];
  if (!above?.length || !below?.length || above[0].length !== below[0].length || across === 'float') return false;
  if (between.some(({ markdown }) => CONTINUED.test(markdown))) return true;
  // A caption names a new table, or closes the old one.
  if (!isAtFoot || between.some(({ kind }) => kind === 'caption' || kind === 'figure')) return false;
  const [a, b] = [uprightBox(first), uprightBox(second)];
  if (b[1] > 0.3 || TOTAL.test(above[above.length - 1][0]) || !isSameSize(first.cues, second.cues)) return false;
  const stretch = Math.abs(widthOf(a) / widthOf(b) - 1);
  if (repeatedRows(first, second) > 0) return stretch < 0.25;
  return (
    across === 'page' &&
    stretch < 0.08 &&
    !(second.cues.opensBold && !second.cues.bold && isHeaded(above, below)) &&
    goesOnWith(above, below, first.cues.opensBold === true)
  );
}

/** Bold type may also be the whole first column's. */
function isHeaded(above: string[][], below: string[][]): boolean {
  return !below[0].some(isNumeric) || !above[above.length - 1].some(isNumeric);
}

/** With no header to tell by, the first row must look like the rows before it. */
function goesOnWith(above: string[][], [row]: string[][], hasBoldHeader: boolean): boolean {
  const body = above.slice(1).slice(-8);
  const columns = row.map((cell, x) => {
    const cells = body.map((other) => other[x]).filter(Boolean);
    return { cell, cells, isOfNumbers: shareOf(cells, isNumeric) > 0.7 };
  });
  const fits = columns.every(({ cell, cells, isOfNumbers }) => {
    if (cell === '' || cells.length === 0) return true;
    return isOfNumbers ? isNumeric(cell) : !isNumeric(cell) || cells.some(isNumeric);
  });
  // Years head columns of numbers.
  const isOfYears = (cells: string[]): boolean => cells.filter((cell) => /^(19|20)\d\d$/.test(cell)).length > 1;
  if (!fits || (isOfYears(row) && !body.some(isOfYears))) return false;
  return hasBoldHeader || columns.some(({ cell, isOfNumbers }) => isOfNumbers && cell !== '');
}

/** How many of the second's first rows are the first's header again. */
function repeatedRows(first: Region, second: Region): number {
  const [above, below] = [asRead(first), second.markdown].map((markdown) => tableIn(markdown, PLAIN) ?? []);
  const keyOf = (row: Cell[]): string => row.map(({ text }) => lettersAndDigits(text).toLowerCase()).join('|');
  const isSame = (a: string, b: string): boolean =>
    a === b || (second.cues?.rough === true && a.replace(/\D/g, '') === b.replace(/\D/g, '') && similarity(a, b) > 0.9);
  const grid = gridOf(above.slice(0, MAX_HEADER_ROWS));
  let count = 0;
  for (; count < Math.min(grid.length, below.length - 1) && isSame(keyOf(above[count]), keyOf(below[count])); count++) {
    // Rows of data may be equal too. A header goes on only under a cell that spans.
    const isHeader =
      count === 0 || above[count].every(({ header }) => header) || grid[count - 1].some((place) => !place?.isOwn);
    if (!isHeader) break;
  }
  // No row is dropped whose cell reaches into one that stays.
  while (below.slice(0, count).some((row, y) => row.some(({ rowSpan }) => y + rowSpan > count))) count--;
  return count;
}

function asHtml(pipes: string): string {
  const cell = ({ text, header }: Cell): string => (header ? `    <th>${text}</th>\n` : `    <td>${text}</td>\n`);
  const rows = (tableIn(pipes, AS_HTML) ?? []).map((cells) => `  <tr>\n${cells.map(cell).join('')}${HTML.rowEnd}`);
  return HTML.start + rows.join('').trimEnd() + HTML.end;
}

/** Each part stays a table by itself, so one of pipes that has no header gets an empty one. */
export function tableSeam({ first, second }: Break): Seam | undefined {
  const repeated = repeatedRows(first, second);
  if (isHtml(first) !== isHtml(second)) {
    const piped = isHtml(first) ? second : first;
    // Its start is written already, or its links would be lost.
    if (piped.continues || piped.markdown.includes('](')) return undefined;
    splice(piped, 0, piped.markdown.length, asHtml(piped.markdown));
  }
  if (isHtml(second)) {
    if (!first.markdown.endsWith(HTML.end)) return undefined;
    const rows = second.markdown.split(HTML.rowEnd);
    if (repeated === 0) splice(second, 0, rows[0].length, rows[0].replace(/(<\/?t)h\b/g, '$1d'));
    const skip =
      repeated === 0 ? HTML.start.length : rows.slice(0, repeated).join(HTML.rowEnd).length + HTML.rowEnd.length;
    return { cut: HTML.end.length, joint: '\n', skip };
  }
  const [head, rule] = second.markdown.split('\n');
  if (!/^\|[-:| ]+\|$/.test(rule ?? '')) return undefined;
  if (repeated > 0) return { cut: 0, joint: '\n', skip: head.length + rule.length + 2 };
  const empty = `${rule.replace(/[-:]+/g, '')}\n${rule}\n`;
  splice(second, head.length, head.length + rule.length + 1, '');
  splice(second, 0, 0, empty);
  return { cut: 0, joint: '\n', skip: empty.length };
}
