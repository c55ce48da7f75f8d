import type { Cell } from '../../server/core/block';
import { escape, type Part, type Workshop } from './part';

const RULES = [
  (): string => '& td, & th { border: 1px solid #444 }',
  (): string => '& { border-block: 2px solid } & th { border-bottom: 1px solid }',
  (): string => '& td, & th { border-bottom: 1px solid #aaa }',
  (accent: string): string =>
    `& th { background: ${accent}; color: white } & tr:nth-child(odd) td { background: #eee }`,
];

export function table({ dice, writer, accent }: Workshop, mostColumns: number): Part {
  const isWordy = dice.chance(0.3);
  const fillers = dice.several(1, isWordy ? 2 : mostColumns - 1, () => {
    const [scale, places, unit] = [10 ** dice.whole(1, 5), dice.whole(0, 2), dice.pick(['', '', '', '%'])];
    const digits = { minimumFractionDigits: places, maximumFractionDigits: places };
    const number = (): string => dice.between(0, unit ? 100 : scale).toLocaleString('en', digits) + unit;
    return isWordy || dice.chance(0.12) ? (): string => writer.phrase(1, isWordy ? 14 : 2) : number;
  });
  const cell = (text: string, spans: Partial<Cell> = {}): Cell => ({
    text,
    header: false,
    rowSpan: 1,
    columnSpan: 1,
    ...spans,
  });
  const year = dice.chance(0.3) ? writer.year() : 0;
  const names = fillers.map((_, at) => cell(year ? String(year + at) : writer.title(1, 2), { header: true }));
  const isStacked = fillers.length > 2 && dice.chance(0.3);
  const corner = cell(writer.title(1, 2), { header: true, rowSpan: isStacked ? 2 : 1 });
  const rows = isStacked
    ? [[corner, cell(writer.title(1, 3), { header: true, columnSpan: fillers.length })], names]
    : [[corner, ...names]];
  const rowSpan = dice.chance(0.15) ? 2 : 1;
  const blanks = dice.pick([0, 0, 0.15]);
  for (let row = 0, count = rowSpan * dice.whole(2, (isWordy ? 6 : 12) / rowSpan); row < count; row++) {
    const values = fillers.map((fill) => cell(dice.chance(blanks) ? '' : fill()));
    rows.push(row % rowSpan === 0 ? [cell(writer.phrase(1, 3), { rowSpan }), ...values] : values);
  }

  const cellHtml = ({ text, header, rowSpan, columnSpan }: Cell): string =>
    `<${header ? 'th' : 'td'} rowspan=${rowSpan} colspan=${columnSpan}>${escape(text)}`;
  const id = `table${dice.whole(0, 1e9)}`;
  const style = `<style>#${id} { ${dice.pick(RULES)(accent)} & td, & th { padding: ${dice.whole(1, 6)}px 7px }
    & td + td { text-align: ${isWordy ? 'left' : dice.pick(['right', 'center', 'left'])} } }</style>`;
  const body = rows.map((row) => `<tr>${row.map(cellHtml).join('')}`).join('');
  const html = `${style}<table data-label id=${id} style="${dice.chance(0.6) ? 'width: 100%' : ''}">${body}</table>`;
  return { html, labels: [{ kind: 'table', rows }] };
}
