// The way between a table region and its cells, each with its flags.
import { textOf, type Cell, type Content } from '../../../core/block';
import type { Flag, Region } from '../../../core/page';
import { Failure } from '../../../util/failure';
import { styledRowsIn } from '../../readBack';
import { continuedTable, tableMarkdown } from '../../table';
import { EMPTY_HEADER } from '../editions/blocks';
import { withText } from '../sourceMap';
import { isOpaque, shiftedFlag, sliceBody, unsettled, type Body } from './body';

export type FlaggedCell = Cell & Body;

/** The region must have the user's text. The cells of an edited table have no flags, and `withCells` finds those again. */
export function cellsOf(table: Region): FlaggedCell[][] {
  const { content, flags } = table;
  if (isOpaque(table) || content?.kind !== 'table')
    return typedRowsOf(table).map((row) => row.map((cell) => ({ styles: [], ...cell, flags: [] })));
  const whole = { text: `${textOf(content)} `, styles: [], flags: flags.filter(({ contentSpan }) => contentSpan) };
  let offset = 0;
  return content.rows.map((row) =>
    row.map((cell) => {
      const start = offset;
      offset += cell.text.length + 1;
      const own = start < whole.text.length ? sliceBody(whole, start, offset).flags : [];
      return { styles: [], ...cell, flags: own };
    }),
  );
}

/** Whether a join has given the table an empty header. */
const isBare = ({ continues, markdown }: Region): boolean => continues !== undefined && EMPTY_HEADER.test(markdown);

/** It refuses a table that would not be written back as the user typed it. */
function typedRowsOf(table: Region): Cell[][] {
  const rows = styledRowsIn(table.markdown);
  const squeezed = (markdown: string): string => markdown.replace(/^[-:| ]+$|[\s\\|*]/gm, '');
  const written = tableMarkdown(rows, table.markdown.startsWith('<')).text;
  if (squeezed(written) !== squeezed(table.markdown) || rows.length === 0)
    throw new Failure('usage', 'this table holds markup that its grid would lose; change it in the Markdown');
  return isBare(table) ? rows.slice(1) : rows;
}

/** `sources` are the regions that the cells come from, with the user's text. The table takes the place of the first. */
export function withCells(sources: readonly Region[], cells: readonly FlaggedCell[][], isHtml: boolean): Region {
  const rows = cells.map((row) =>
    row.map(({ text, styles, header, rowSpan, columnSpan }): Cell => {
      return { text, ...(styles.length > 0 && { styles }), header, rowSpan, columnSpan };
    }),
  );
  const content: Content = { kind: 'table', rows, ...(isHtml && { isHtml }) };
  const table: Region = { ...sources[0], kind: 'table', content, leftOut: undefined };
  if (!sources.some(isOpaque))
    return { ...table, markdown: '', flags: unsettled([...sources.flatMap(wholeFlags), ...flagsOf(cells.flat())]) };

  const asHtml = isHtml || cells.flat().some(({ rowSpan, columnSpan }) => rowSpan * columnSpan > 1);
  const { text } = isBare(sources[0]) ? continuedTable(rows, asHtml, 0).markdown : tableMarkdown(rows, asHtml);
  const flags = unsettled(sources.flatMap((source) => withText(source, text).flags));
  const original = sources.map((source) => source.original ?? source.markdown).join('\n\n');
  return { ...table, markdown: text, flags, reader: 'user', original };
}

const wholeFlags = ({ flags }: Region): Flag[] => flags.filter(({ contentSpan }) => !contentSpan);

function flagsOf(cells: readonly FlaggedCell[]): Flag[] {
  let offset = 0;
  return cells.flatMap(({ text, flags }) => {
    const start = offset;
    offset += text.length + 1;
    return flags.filter(({ contentSpan }) => contentSpan).map((flag) => shiftedFlag(flag, start));
  });
}
