import type { Cell } from '../core/block';
import { traced, TracedText } from '../text/tracedText';
import { backslashed, escapeHtml, escapeInline } from './escape';
import { withoutClosingLeader } from './leaders';
import { stylesOfHead } from './styles';

export const HTML_TABLE_END = '\n</table>';

/** The result is traced to the cells' texts, with one space after each, as `textOf` joins them. */
export function tableMarkdown(rows: readonly Cell[][], isHtml: boolean): TracedText {
  return TracedText.join(tableLines(rows, isHtml), '\n');
}

/**
 * Writes a table that continues another, and is still a whole table. `head` is the start that the join leaves out.
 * If no header is repeated, the first row is one of the body, and a table with pipes gets an empty header.
 */
export function continuedTable(
  rows: readonly Cell[][],
  isHtml: boolean,
  repeatedRows: number,
): { markdown: TracedText; head: string } {
  const isBare = repeatedRows === 0;
  const lines = tableLines(isBare && isHtml ? withHeaderRow(rows, false) : rows, isHtml);
  if (isBare && !isHtml) lines.splice(0, 2, pipeRow(rows[0].map(() => traced``)), lines[1], lines[0]);
  const head = TracedText.join(lines.slice(0, isHtml ? 1 + repeatedRows : 2), '\n');
  return { markdown: TracedText.join(lines, '\n'), head: `${head.text}\n` };
}

export function withHeaderRow([first = [], ...others]: readonly Cell[][], header: boolean): Cell[][] {
  return [first.map((cell) => ({ ...cell, header })), ...others];
}

/** A formatter may line up the columns of a table with pipes, which is no edit of it. */
export function unpadded(markdown: string): string {
  return markdown.replace(/^\|.*\|$/gm, (row) =>
    row.replace(/ +/g, ' ').replace(/^[-| ]+$/, (rule) => rule.replace(/-+/g, '-')),
  );
}

/** Gives an entry for each row, and one for the rule or for each of the table's own tags. */
function tableLines(rows: readonly Cell[][], isHtml: boolean): TracedText[] {
  if (rows.length === 0) return [];
  let offset = 0;
  const lines = rows.map((cells) => {
    const written = cells.map((read, at) => {
      const cell = withoutClosingLeader(read, cells.slice(at + 1));
      const source = TracedText.source(cell.text, offset);
      offset += read.text.length + 1;
      return isHtml ? htmlCell(source, cell) : pipeCell(source, cell);
    });
    // With no blank line in it, Markdown takes the table for one block of HTML.
    return isHtml ? TracedText.join(['  <tr>', ...written, '  </tr>'], '\n') : pipeRow(written);
  });
  if (isHtml) return [traced`<table>`, ...lines, traced`</table>`];
  return lines.toSpliced(1, 0, pipeRow(rows[0].map(() => traced`---`)));
}

function pipeRow(cells: readonly TracedText[]): TracedText {
  return traced`| ${TracedText.join(cells, ' | ')} |`;
}

function pipeCell(source: TracedText, { text, styles, header }: Cell): TracedText {
  return escapeInline(source, header ? stylesOfHead(text, styles) : styles).replace(/\|/g, backslashed);
}

function htmlCell(source: TracedText, { text, styles = [], header, rowSpan, columnSpan }: Cell): TracedText {
  const tag = header ? 'th' : 'td';
  const spans = (columnSpan > 1 ? ` colspan="${columnSpan}"` : '') + (rowSpan > 1 ? ` rowspan="${rowSpan}"` : '');
  // An address that is printed needs no link.
  const needed = styles.map((style) =>
    style.link?.includes(text.slice(style.start, style.end)) ? { ...style, link: undefined } : style,
  );
  return traced`    <${tag}${spans}>${escapeHtml(source, needed)}</${tag}>`;
}
