import type { Cell } from '../core/block';
import type { ComposeOptions } from '../api/options';
import { escapeHtml, escapeInline } from './escape';
import { stylesOfHead } from './styles';

export function tableMarkdown(rows: readonly Cell[][], style: ComposeOptions['tables']): string {
  if (rows.length === 0) return '';
  const hasSpans = rows.flat().some(({ rowSpan, columnSpan }) => rowSpan > 1 || columnSpan > 1);
  return style === 'html' || hasSpans ? htmlTable(rows) : pipeTable(rows);
}

function pipeTable([head, ...body]: readonly Cell[][]): string {
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  const row = (cells: Cell[]): string =>
    line(cells.map((cell) => escapeInline(cell.text, stylesIn(cell)).replaceAll('|', '\\|')));
  return [row(head), line(head.map(() => '---')), ...body.map(row)].join('\n');
}

/** With no blank line, so that Markdown takes it as one block of HTML. */
function htmlTable(rows: readonly Cell[][]): string {
  const lines = rows.flatMap((cells) => ['  <tr>', ...cells.map((cell) => `    ${htmlCell(cell)}`), '  </tr>']);
  return ['<table>', ...lines, '</table>'].join('\n');
}

function stylesIn({ text, styles, header }: Cell): Cell['styles'] {
  return header ? stylesOfHead(text, styles) : styles;
}

/** Tags for emphasis would bury a table's figures, and an address that is printed is not lost. */
function linksAndStrikesIn({ text, styles = [] }: Cell): Cell['styles'] {
  return styles.map(({ start, end, link, struck }) => ({
    start,
    end,
    struck,
    link: link?.includes(text.slice(start, end)) ? undefined : link,
  }));
}

function htmlCell(cell: Cell): string {
  const { text, header, rowSpan, columnSpan } = cell;
  const tag = header ? 'th' : 'td';
  const spans = (columnSpan > 1 ? ` colspan="${columnSpan}"` : '') + (rowSpan > 1 ? ` rowspan="${rowSpan}"` : '');
  return `<${tag}${spans}>${escapeHtml(text, linksAndStrikesIn(cell))}</${tag}>`;
}
