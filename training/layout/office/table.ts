import { sum } from '../../../server/util/collections';
import { BLACK } from '../typeset/labelCodes';
import type { Rgb } from '../typeset/labelCodes';
import type { TableCell, TableContent } from '../typeset/tableContent';
import { element, hex, inline, pt, WHITE } from './odf';
import type { Look, Odf } from './odf';

/** Less room than this, in points, is one of several columns. */
const NARROWEST_PAGE = 300;
const ALIGNMENTS = { left: 'start', centre: 'center', right: 'end' } as const;

/** Sets a table in one of a word processor's common styles, no wider than `room`. */
export function table(
  odf: Odf,
  { rows, wraps }: TableContent,
  base: Look,
  accent: Rgb,
  room: number,
  onSlide = false,
): string {
  const { dice, book } = odf;
  const region = book.newRegion();
  const style = dice.weighted({ grid: 9, banded: onSlide ? 12 : 2, lines: 2, open: 2, bare: 1 });
  const shade = dice.pick<Rgb | undefined>([undefined, undefined, [217, 217, 217], accent]);
  const headFill = style === 'banded' ? accent : shade;
  const longest = (parts: string[]): number => Math.max(2, ...parts.map((part) => part.length));
  const needs = wraps.map((_, column) => {
    const cells = rows.flat().filter((cell) => cell.column === column && cell.columnSpan === 1);
    const word = longest(cells.flatMap(({ text }) => text.split(/\s/)));
    return 3 + Math.max(word, Math.min(24, longest(cells.flatMap(({ text, header }) => (header ? [] : [text])))));
  });
  const total = sum(needs, (need) => need);
  const size = Math.max(7, Math.min(base.size - dice.pick([0, 0, 1, 2]), room / total / 0.55));
  const width = dice.chance(0.7) ? room : Math.min(room, total * size * 0.7);
  const [padding, after, centred] = [dice.pick([0, 0, 1, 3]), dice.pick([0, 0, 0, 6]), dice.chance(0.2)];
  const valign = dice.pick(['top', 'top', 'middle', 'bottom']);
  const line =
    style === 'banded'
      ? '1pt solid #ffffff'
      : dice.pick(['0.5pt solid #000000', '0.5pt solid #000000', '0.5pt solid #a6a6a6']);
  const setCell = ({ text, align, bold, indent, ...cell }: TableCell): string => {
    const fill =
      cell.header && cell.row < 2 && (cell.column > 0 || cell.row === 0)
        ? headFill
        : style === 'banded' && cell.row % 2
          ? ([222, 234, 246] as const)
          : undefined;
    const ruled = style === 'grid' || style === 'banded';
    const under =
      ruled || style === 'lines' || (style === 'open' && (cell.header || cell.row + cell.rowSpan === rows.length));
    const borders = {
      'fo:border-left': ruled ? line : 'none',
      'fo:border-right': ruled ? line : 'none',
      'fo:border-top': ruled || (style !== 'bare' && cell.row === 0) ? line : 'none',
      'fo:border-bottom': under ? line : 'none',
    };
    const insets = {
      'fo:padding-left': '5.4pt',
      'fo:padding-right': '5.4pt',
      'fo:padding-top': pt(padding),
      'fo:padding-bottom': pt(padding),
    };
    // Impress and Writer read a cell's properties from different elements.
    const properties = onSlide
      ? element('style:graphic-properties', {
          ...insets,
          'draw:fill': fill ? 'solid' : 'none',
          'draw:fill-color': fill && hex(fill),
        }) + element('style:paragraph-properties', borders)
      : element('style:table-cell-properties', {
          ...insets,
          ...borders,
          'fo:background-color': fill && hex(fill),
          'style:vertical-align': valign,
        });
    const look: Look = {
      font: base.font,
      size,
      bold,
      after,
      left: 9 * indent,
      colour: fill === accent ? WHITE : BLACK,
      align: centred && cell.column ? 'center' : ALIGNMENTS[align],
    };
    return element(
      'table:table-cell',
      {
        'table:style-name': odf.style('table-cell', properties),
        'table:number-columns-spanned': cell.columnSpan,
        'table:number-rows-spanned': cell.rowSpan,
      },
      odf.paragraph(book.add({ kind: 'table', region, cell }), look, inline(text)),
    );
  };
  const columns = needs.map((need) => {
    const properties = element('style:table-column-properties', { 'style:column-width': pt((width * need) / total) });
    return element('table:table-column', { 'table:style-name': odf.style('table-column', properties) });
  });
  const setRows = rows.map((row) => {
    const cells = wraps.map((_, column) => row.find((cell) => cell.column === column));
    return element(
      'table:table-row',
      {},
      ...cells.map((cell) => (cell ? setCell(cell) : '<table:covered-table-cell/>')),
    );
  });
  const frame = element('style:table-properties', {
    'style:width': pt(width),
    'table:align': dice.pick(['left', 'center']),
    'table:border-model': 'collapsing',
    // A table that ran on into the next column would be one region in two places.
    'style:may-break-between-rows': room > NARROWEST_PAGE,
    'fo:margin-bottom': pt(dice.whole(4, 16)),
  });
  return element(
    'table:table',
    { 'table:style-name': onSlide ? undefined : odf.style('table', frame) },
    ...columns,
    ...setRows,
  );
}
