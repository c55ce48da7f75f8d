import { parseFragment, type DefaultTreeAdapterTypes as Html } from 'parse5';
import type { Cell } from '../../core/block';
import { plainText } from './inline';

const MAX_SPAN = 100;
const OTHER_BRACKETS = /<(?!\/?(?:table|caption|thead|tbody|tfoot|tr|td|th)\b[^<>]*>)/gi;
const CUT_TAG = /<\/?(?:t[a-z]*(?: [^<>]*)?)?$/i;

export interface HtmlTable {
  /** The rows always make a full grid. */
  rows: Cell[][];
  /** Some rows were short, and had to be padded. */
  isRagged: boolean;
  /** The caption also has any text that is in no cell. */
  caption: string;
}

/** `source` starts with `<table`, and may be cut short. A table in a cell becomes that cell's text. */
export function parseHtmlTable(source: string): HtmlTable {
  // Only a closed cell has an end, and the inner table may be open too.
  const whole = `${source.replace(CUT_TAG, '')}</table></table>`;
  // The parser only finds where cells lie, so that `a<b` in one is no tag to it.
  const fragment = parseFragment(whole.replace(OTHER_BRACKETS, '_'), { sourceCodeLocationInfo: true });
  const childrenOf = (nodes: readonly Html.ParentNode[], ...names: string[]): Html.Element[] =>
    nodes.flatMap(({ childNodes }) => childNodes.filter((node): node is Html.Element => names.includes(node.nodeName)));
  const sections = childrenOf(childrenOf([fragment], 'table'), 'thead', 'tbody', 'tfoot');

  let [outside, end] = ['', 0];
  const rows = childrenOf(sections, 'tr').map((row) =>
    childrenOf([row], 'td', 'th').map(({ tagName, attrs, sourceCodeLocation: place }): Cell => {
      const span = (wanted: string): number =>
        Math.min(MAX_SPAN, Math.max(1, parseInt(attrs.find(({ name }) => name === wanted)?.value ?? '') || 1));
      outside += `${whole.slice(end, place!.startOffset)} `;
      end = place!.endOffset;
      return {
        text: plainText(whole.slice(place!.startTag!.endOffset, end)),
        header: tagName === 'th' || row.parentNode?.nodeName === 'thead',
        rowSpan: span('rowspan'),
        columnSpan: span('colspan'),
      };
    }),
  );
  return { ...fullGrid(rows), caption: plainText(outside + whole.slice(end)) };
}

/** Cuts spans that leave the table or cross another, and pads short rows. */
export function fullGrid(found: readonly Cell[][]): Omit<HtmlTable, 'caption'> {
  const covered = found.map((): boolean[] => []);
  const placed = found.map((cells, y) => {
    let x = 0;
    return cells.map((cell) => {
      while (covered[y][x]) x++;
      let columnSpan = 1;
      while (columnSpan < cell.columnSpan && !covered[y][x + columnSpan]) columnSpan++;
      const below = covered.slice(y, y + cell.rowSpan);
      for (const row of below) for (let across = 0; across < columnSpan; across++) row[x + across] = true;
      return { ...cell, columnSpan, rowSpan: below.length };
    });
  });
  const width = covered.reduce((most, row) => Math.max(most, row.length), 0);
  const gaps = covered.map((row) => width - row.filter(Boolean).length);
  const blanks = (length: number): Cell[] =>
    Array.from({ length }, () => ({ text: '', header: false, rowSpan: 1, columnSpan: 1 }));
  const rows = placed.flatMap((cells, y) => (gaps[y] < width ? [[...cells, ...blanks(gaps[y])]] : []));
  return { rows, isRagged: gaps.some((gap) => gap > 0 && gap < width) };
}

/** Writes a table as the models do, for a draft. `spell` gives a cell's text in the model's markup. */
export function draftHtmlTable(rows: readonly Cell[][], spell: (text: string) => string): string {
  const span = (name: string, size: number): string => (size > 1 ? ` ${name}="${size}"` : '');
  const cellHtml = ({ text, rowSpan, columnSpan }: Cell): string =>
    `<td${span('rowspan', rowSpan)}${span('colspan', columnSpan)}>${spell(text)}</td>`;
  return `<table>${rows.map((cells) => `<tr>${cells.map(cellHtml).join('')}</tr>`).join('')}</table>`;
}
