// Handouts and minutes, as people make them in a word processor: plain grids in the body's type, set tightly among the text.
import { CODE_FAMILIES } from '../../../generator/fonts';
import { tableContent } from '../../content/tables';
import { oneOf } from '../../content/wording';
import type { HtmlTemplate } from '../../typeset/chromium';
import type { Kit } from '../kit';
import { box, escape, maybe, region } from '../markup';
import { page } from '../page';
import { caption, footnotes, heading } from '../text';
import { abreast, bullets, chart, column, fill, headed, photo, prose, repeat, text } from './blocks';
import type { Block, Choice } from './blocks';
import { sized, template, type PageMaker } from './recipe';

function cellWriter({ dice, writer }: Kit, isFirst: boolean, isOnly: boolean): (row: number) => string {
  const mark = oneOf(dice, '|||#. |## |(#) |• ');
  const writers = {
    label: (row: number) => mark.replace(/#(?=[.) ])/, String(row + 1)) + escape(writer.phrase(1, isOnly ? 9 : 5)),
    passage: () => escape(writer.paragraph(1, 2)),
    lines: () => dice.several(1, 7, () => escape(writer.phrase(1, 7))).join(dice.chance(0.15) ? '<br><br>' : '<br>'),
    number: () => String(dice.whole(0, dice.pick([9, 100, 2030]))),
    blank: () => '&nbsp;',
  };
  const weights = isFirst
    ? { label: 8, passage: 1, lines: 1.5 }
    : { label: 2, passage: 3, lines: 2, number: 3, blank: 1.5 };
  return writers[dice.weighted<keyof typeof writers>(weights)];
}

const plainGrid: Block = (kit, _, height) => {
  const { dice, writer, design } = kit;
  const count = Number(dice.weighted({ 1: 1.2, 2: 3, 3: 3, 4: 2, 5: 1 }));
  const columns = dice.several(count, count, (at) => cellWriter(kit, at === 0, count === 1));
  const border = `border:${dice.pick(['1px solid #000', '1px solid #000', '1px solid #999', '3px double #444'])};`;
  const padding = `padding:${dice.pick([0, 0, 0.15, 0.4, 0.6])}em .45em;`;
  const body = `${border}${padding}vertical-align:${dice.pick(['top', 'top', 'middle'])};text-align:${dice.pick(['left', 'left', 'justify', 'justify', 'center'])}`;
  const head = `${border}${padding}font-weight:${dice.pick([400, 700, 700])};text-align:${dice.pick(['left', 'center'])};${maybe(dice, 0.4, `background:${design.tint}`)}`;
  const cells = (tag: string, style: string, write: (at: number) => string): string =>
    `<tr>${columns.map((_, at) => `<${tag} style="${style}">${write(at)}</${tag}>`).join('')}</tr>`;
  const rows =
    maybe(
      dice,
      0.85,
      cells('th', head, () => escape(writer.phrase(1, dice.pick([2, 7])))),
    ) +
    repeat(kit, count === 1 ? 4 : 1, Math.max(4, height / design.size / 4), (row) =>
      cells('td', body, (at) => columns[at](row)),
    );
  const style = `border-collapse:${dice.chance(0.9) ? 'collapse' : 'separate'};width:${count > 2 ? 100 : dice.pick([100, 100, 80, 60])}%;margin-inline:${dice.pick(['auto', '0'])};line-height:${dice.between(1.1, 1.3)};overflow-wrap:anywhere;${maybe(dice, 0.35, 'table-layout:fixed;')}${maybe(dice, 0.15, `background:${design.tint}`)}`;
  return `<table data-kind="table" style="${style}">${rows}</table>`;
};

/** Its columns are as little as one space apart. */
const typedTable: Block = (kit, width, height) => {
  const { dice, writer, design } = kit;
  const { rows } = tableContent(
    dice,
    writer,
    Math.floor(width / design.size / 5.5),
    Math.round(height / design.size / 1.6),
    'counts',
  );
  const gap = dice.pick([1, 1, 1, 2, 3]);
  const html = rows.map((cells) => {
    const row = cells.map(({ text, header, columnSpan, rowSpan, column }) => {
      const [tag, dots] = [header ? 'th' : 'td', !header && column === 0 && gap === 1 ? ' ......' : ''];
      const style = `font-weight:400;padding:0 0 0 ${column ? gap : 0}ch;text-align:${columnSpan > 1 ? 'center' : column ? 'right' : 'left'};${maybe(dice, header ? 0 : 1, 'white-space:nowrap')}`;
      return `<${tag} colspan=${columnSpan} rowspan=${rowSpan} style="${style}">${escape(text.slice(0, 16)) + dots}</${tag}>`;
    });
    return `<tr>${row.join('')}</tr>`;
  });
  return `<table data-kind="table" style="border-collapse:collapse;font:.82em/1.2 '${dice.pick(CODE_FAMILIES)}'">${html.join('')}</table>`;
};

/** A printed spreadsheet: short cells in wide columns, with few rules or none, and little to mark its head. */
const sheet: Block = (kit, width) => {
  const { dice, writer, design } = kit;
  const count = dice.whole(2, dice.pick([3, 6]));
  const columns = dice.several(count, count, () => {
    const [letter, same] = [oneOf(dice, 'A|P-|#|R'), writer.phrase(1, 3)];
    const write = dice.pick([
      () => writer.phrase(1, 2),
      () => writer.phrase(1, 4),
      () => writer.title(1, 2),
      () => same,
      (row: number) => letter + String(row + 1),
      () => String(dice.whole(1, 300)),
      () => dice.between(1, 90).toFixed(2),
    ]);
    return {
      write,
      style: `width:${Math.min(width / count, dice.between(5, 15) * design.size)}px;text-align:${dice.chance(0.85) ? 'left' : 'right'};`,
    };
  });
  const ruling = dice.weighted({ none: 4, head: 3, across: 2, three: 2 });
  const padding = `padding:${dice.between(0.02, 0.45)}em .6em ${dice.between(0.02, 0.45)}em 0;line-height:1.2;vertical-align:top;`;
  const rule = 'border-bottom:1px solid #000;';
  const head = `<tr>${columns.map(({ style }) => `<th style="${style}${padding}font-weight:400;${ruling === 'none' ? '' : rule}">${escape(writer.title(1, 1))}</th>`).join('')}</tr>`;
  const row = (at: number): string =>
    `<tr>${columns.map(({ style, write }) => `<td style="${style}${padding}${ruling === 'across' ? rule : ''}">${escape(write(at))}</td>`).join('')}</tr>`;
  const frame = ruling === 'three' || ruling === 'across' ? 'border-block:1px solid #000;' : '';
  const gap = `margin-bottom:${dice.between(1.3, 3)}em`;
  const table = (): string =>
    `<table data-kind="table" style="border-collapse:collapse;${frame}${gap}">${maybe(dice, ruling === 'none' ? 0.6 : 1, head)}${repeat(kit, ruling === 'none' ? 3 : 1, dice.pick([3, 5, 9]), row)}</table>`;
  return repeat(kit, 1, frame ? 3 : 1, table);
};

/** What stands close above and below a table, and is no part of it. */
const amid =
  (block: Block): Block =>
  (kit, width, height) => {
    const { dice, writer } = kit;
    const tight = `margin:0 0 ${dice.between(0.15, 0.9)}em;text-indent:0;`;
    const above = dice.pick([
      () => heading(kit, dice.whole(1, 2), undefined, `;${tight}`),
      () =>
        region(
          'heading',
          escape(writer.phrase(2, 11)),
          `${tight}font-weight:700;text-align:${oneOf(dice, 'left|center')}`,
        ),
      () =>
        caption(kit, 'table', `;${tight}font-weight:${dice.pick([400, 700])};font-size:${dice.between(0.9, 1.35)}em`),
      () => text(`${writer.phrase(5, 24)}:`, tight),
      () => '',
    ])();
    const note = dice.pick([
      `n = ${dice.whole(9, 900)}, p < 0.0${dice.whole(1, 5)}`,
      `*${writer.phrase(2, 9)}`,
      writer.phrase(3, 14),
    ]);
    const below = maybe(dice, 0.3, text(note, `margin:${dice.between(0.15, 0.6)}em 0 0;text-indent:0`));
    return box(above + block(kit, width, height) + below, `margin-block:${dice.between(0.5, 1.6)}em`);
  };

const captionedAside: Block = (kit, width, height) =>
  abreast(
    [photo(kit, 0.65 * width, height), caption(kit, 'figure')],
    kit.dice.between(10, 24),
    [2.5, 1],
    `align-items:${oneOf(kit.dice, 'start|end')}`,
  );

const PASSAGES: Choice[] = [
  [prose, 2, 30, 110],
  [headed(prose), 1.5, 60, 130],
  [bullets, 1.5, 60, 160],
  [captionedAside, 0.5, 160, 300],
  [chart, 0.4, 200, 300],
];

const handout =
  (...tables: Choice[]): PageMaker =>
  (kit, index) => {
    const blocks = fill(kit, kit.width, kit.height * kit.dice.pick([1, 1, 0.5]), [...PASSAGES, ...tables]);
    return page(kit, index, column(blocks) + maybe(kit.dice, 0.25, footnotes(kit, 1, 3)));
  };

const usual = sized(12.5, 17);

export const HANDOUTS: HtmlTemplate[] = [
  template('handout', 'report', handout([amid(plainGrid), 3, 100, 400]), usual),
  template('minutes', 'report', handout([amid(plainGrid), 6, 100, 300]), usual),
  template('inventory', 'statistics', handout([amid(plainGrid), 9, 250, 700]), usual),
  template('deliverable', 'statistics', handout([amid(plainGrid), 12, 100, 250]), sized(11, 15)),
  template('worksheet', 'manual', handout([amid(plainGrid), 3, 100, 300]), usual),
  template('spreadsheet', 'statement', (kit, index) => page(kit, index, column(sheet(kit, kit.width, 0))), usual),
  template('printout', 'report', handout([sheet, 5, 100, 200], [amid(sheet), 2, 100, 200]), usual),
  template('typescript', 'statistics', handout([amid(typedTable), 7, 160, 420]), usual),
];
