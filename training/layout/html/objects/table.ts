// Sets a table in HTML, with a style sheet of its own.
import { sum } from '../../../../server/util/collections';
import type { Dice } from '../../../generator/dice';
import { CODE_FAMILIES } from '../../../generator/fonts';
import { escape } from '../../../generator/part';
import type { TableCell, TableContent } from '../../typeset/tableContent';

const RULINGS = {
  grid: 28,
  across: 15,
  three: 20,
  zebra: 7,
  none: 7,
  underHead: 6,
  down: 9,
  framed: 3,
  tiles: 4,
  sums: 4,
  boxedHead: 4,
  groups: 4,
  separate: 3,
  patchy: 2,
  bands: 3,
};
export type Ruling = keyof typeof RULINGS;

/** The design that a document's tables share. */
export interface TableLook {
  /** The rules to nest in the table's own selector. */
  css: string;
  /** In ems of the text around the table. */
  size: number;
  /** The padding on each side of a cell, and the width of an average letter, in ems. */
  padding: number;
  letterWidth: number;
  leaders: 'none' | 'dense' | 'spaced';
  setsSignApart: boolean;
  /** Whether columns get like widths, as in a word processor, and not widths that suit their content. */
  hasEvenColumns: boolean;
}

export function tableLook(dice: Dice, ruling: Ruling = dice.weighted(RULINGS)): TableLook {
  const hue = dice.pick([210, 215, 200, dice.whole(0, 360)]);
  const [dark, pale] = dice.chance(0.35)
    ? ['#444', dice.pick(['#eee', '#d9d9d9'])]
    : [`hsl(${hue} 55% 32%)`, `hsl(${hue} 50% ${dice.whole(84, 95)}%)`];
  const ink = dice.pick(['#000', '#000', '#000', '#777', '#bbb', dark]);
  const [thin, thick] = [
    `1px ${dice.chance(0.05) ? 'dotted' : 'solid'} ${ink}`,
    `${dice.pick(['1px solid', '1px solid', '2px solid', '3px double'])} ${ink}`,
  ];
  const spanners = dice.chance(0.75) ? `th[colspan] > div:last-child { border-bottom: ${thin} }` : '';
  const underHead = `thead { border-bottom: ${thin} }`;
  const rules: Record<Ruling, string> = {
    grid: `td, th { border: ${thin} } ${dice.pick(['', '', `& { border: ${thick} }`, '& { border-inline-style: hidden }'])}`,
    across: `td, th { border-bottom: ${thin} } ${dice.pick(['', `& { border-block: ${thick} }`, `thead { border-bottom: ${thick} }`])}`,
    three: `& { border-block: ${thick} } ${underHead} ${spanners} ${dice.pick(['', '', `.part td { border-top: ${thin} }`, `td:first-child { border-right: ${thin} }`])}`,
    zebra: `tbody tr:nth-child(${dice.pick(['odd', 'even'])}) { background: ${pale} } ${dice.pick(['', underHead, `& { border-block: ${thin} }`])}`,
    none: '',
    underHead: underHead + spanners,
    down: `& { border: ${thick}; ${dice.pick(['', 'border-inline-style: hidden'])} } th { border: ${thin} } td { border-inline: ${thin} } ${dice.pick(['', `.part td, .sum td { border-top: ${thin} }`])}`,
    framed: `& { border: ${thick} } ${underHead} ${spanners}`,
    tiles: `td, th { border: ${dice.whole(1, 3)}px solid #fff; background: ${pale} } ${dice.pick(['', 'tbody tr:nth-child(even) td { background: #f4f4f4 }'])}`,
    sums: `th:not(.empty) > div { border-bottom: ${thin} } .sum td + td > div { border-top: ${thin}; border-bottom: ${thick} }`,
    boxedHead: `& { border-block: ${thick}; border-inline-style: hidden } th { border: ${thin} } ${dice.pick(['', `td:first-child { border-right: ${thin} }`, `td { border-inline: ${thin} }`])}`,
    groups: `& { border-block: ${thick} } ${underHead} ${spanners} .part td, tr:has(td[rowspan]) td { border-top: ${thin} } ${dice.pick(['', `.part td { border-bottom: ${thin} }`, `td + td { border-bottom: 1px dotted ${ink} }`])}`,
    separate: `& { border-collapse: separate; border-spacing: ${dice.pick([`2px; border: ${thin} } td, th { border: ${thin}`, `0.6em 0 } th, .sum td { border-bottom: ${thin}`, `0.4em 0 } td, th { border-bottom: ${thin}`])} }`,
    patchy: `& { border: ${thick} } th { border: ${thin} } td:nth-child(${dice.whole(2, 3)}n + 2) { border-left: ${thin} } ${dice.pick(['td', `tr:nth-child(${dice.whole(2, 5)}n) td`])} { border-bottom: ${thin} }`,
    bands: `td, th { background: ${pale}; border-${dice.pick(['bottom', 'bottom', 'right'])}: ${dice.whole(1, 4)}px solid #fff } ${dice.pick(['', `td:first-child { background: ${dark}; color: #fff }`, `& { border-block: ${thick} }`])}`,
  };
  const isBoxed = ['grid', 'across', 'tiles', 'separate', 'patchy', 'bands'].includes(ruling);
  const fill = dice.weighted({
    none: ['three', 'none', 'sums'].includes(ruling) ? 25 : 4,
    pale: 2.5,
    dark: 2,
    inset: 0.4,
  });
  const fills = {
    none: '',
    pale: `thead th { background: ${pale} }`,
    dark: `thead th { background: ${dark}; color: #fff }`,
    // A word processor can shade a paragraph and leave its cell's margins white.
    inset: `thead th > div, .part td > div { background: ${pale} }`,
  };
  const rowPadding = dice.pick(isBoxed ? [0, 0.08, 0.15, 0.25, 0.4, 0.7] : [0, 0, 0.05, 0.12, 0.2, 0.3, 0.5]);
  const padding = dice.pick(
    ruling === 'grid' || ruling === 'down' ? [0.15, 0.3, 0.5, 0.5, 0.8] : [0.28, 0.4, 0.55, 0.8, 1.2],
  );
  const isMonospaced = dice.chance(0.04);
  const hang = dice.pick([0.8, 0.8, 1.3, 1.8, 2.4]);
  const css = `& { border-collapse: collapse; line-height: ${dice.between(1.05, 1.4).toFixed(2)}; text-indent: 0; hyphens: manual; text-align-last: auto;
      ${dice.pick(['width: 100%', 'width: 100%', 'width: 100%', `width: ${dice.whole(70, 95)}%; margin-inline: auto`, 'margin-inline: auto', ''])};
      ${isMonospaced ? `font-family: '${dice.pick(CODE_FAMILIES)}'` : dice.chance(0.2) ? `font-family: 'Liberation Sans'` : ''} }
    td, th { padding: ${rowPadding}em ${padding}em; font-weight: normal; vertical-align: ${dice.pick(['top', 'top', 'top', 'middle', 'middle'])} }
    th { vertical-align: ${dice.pick(['top', 'middle', 'middle', 'bottom', 'bottom'])}; padding-block: ${rowPadding + dice.pick([0, 0.15, 0.3])}em;
      ${dice.pick(['', '', '', '', '', '', 'font-style: italic', 'text-transform: uppercase; font-size: 0.85em'])} }
    &.${dice.chance(0.3) ? 'numeric' : 'led'} td { vertical-align: bottom } td[rowspan] { vertical-align: ${dice.pick(['top', 'middle'])} !important }
    tr { break-inside: avoid } thead { display: ${dice.pick(['table-header-group', 'table-header-group', 'table-row-group'])} }
    .bold { font-weight: bold } .left { text-align: left } .centre { text-align: center } .right { text-align: right } .whole { white-space: nowrap }
    td.wraps { ${dice.chance(0.25) ? dice.pick(['text-align: justify', 'text-align: justify', 'text-align: center', 'hyphens: auto']) : ''} }
    ${ruling === 'grid' && dice.chance(0.06) ? '&.numeric th + th.wraps > div:only-child { writing-mode: sideways-lr; max-height: 8em; margin: auto }' : ''}
    ${dice.chance(0.1) ? `td:${dice.pick(['first-child', 'first-child', 'last-child', 'nth-child(even)'])} { background: ${pale} }` : ''}
    .hangs { padding-left: ${hang}em; text-indent: -${hang}em; text-align: left } .hangs > span { display: inline-block; min-width: ${hang}em; text-indent: 0 }
    td.wraps > div + div { margin-top: ${dice.pick([0, 0, 0.25, 0.5, isBoxed ? 1.1 : 0])}em } td.whole.left > div + div { padding-left: ${dice.pick([0, 0.5, 1, 1.6])}em }
    ${dice.chance(0.15) ? `td.right { padding-right: ${padding + dice.between(0.5, 1.8)}em }` : ''} ${isBoxed && dice.chance(0.12) ? 'td { height: 2.9em }' : ''}
    ${isBoxed ? '' : `&:not(.numeric) tr:has(td.wraps > div + div) td { padding-block: ${rowPadding + 0.4}em }`}
    ${dice.chance(0.1) ? 'th.centre[colspan] { text-align: left }' : ''}
    ${dice.chance(0.3) ? '&.numeric td.wraps > div { padding-left: 1em; text-indent: -1em }' : ''}
    .part td { ${dice.pick(['', '', `background: ${pale}`, 'font-style: italic', `padding-top: ${rowPadding + 0.6}em`])} }
    .sum td { ${dice.pick(['', '', `background: ${pale}`, ruling === 'sums' ? '' : `border-top: ${thin}`])} }
    ${!isBoxed && dice.chance(0.1) ? 'tbody tr:nth-child(5n + 6) td { padding-top: 0.9em }' : ''} ${rules[ruling]} ${fills[fill]}`;
  return {
    css,
    size: dice.between(0.76, 1.02),
    padding,
    letterWidth: isMonospaced ? 0.63 : 0.58,
    leaders:
      !isBoxed && dice.chance(ruling === 'down' || ruling === 'boxedHead' ? 0.45 : 0.1)
        ? dice.pick(['dense', 'spaced'])
        : 'none',
    setsSignApart: dice.chance(0.75),
    hasEvenColumns: dice.chance(0.6),
  };
}

const LIST_ITEM = /^([•–-]|\d\.|\([a-d]\)) (.+)/;
const TYPED_RULE = /^(-{3}|={3})$/;

/** Takes the rest of a flex row, and repeats `unit` across it. */
const filler = (unit: string): string =>
  `<span data-filler style="flex: 1 0 1.5em; contain: inline-size; white-space: pre; text-align: right"><span>${unit}</span></span>`;
// All fillers are measured before any is filled, so that the page is laid out once.
const FILL_SCRIPT = `<script>onload = () => [...document.querySelectorAll('[data-filler] > span')]
  .map((unit) => [unit, unit.parentNode.getBoundingClientRect().width / unit.getBoundingClientRect().width])
  .forEach(([unit, count]) => (unit.textContent = unit.textContent.repeat(count || 1)))</script>`;

/** A typewriter's table, whose only rules are those that `withTypedRules` adds. */
export function typedLook(dice: Dice): TableLook {
  const css = `& { border-collapse: collapse; font-family: '${dice.pick(CODE_FAMILIES)}'; line-height: ${dice.between(1, 1.3).toFixed(2)}; text-indent: 0; ${dice.pick(['', 'width: 100%'])} }
    td, th { padding: 0 ${dice.pick([0.6, 0.6, 0.9, 1.2])}em; font-weight: normal; vertical-align: bottom; white-space: nowrap } td.wraps { white-space: normal }
    .left { text-align: left } .centre { text-align: center } .right { text-align: right } td.left > div + div { padding-left: 0.6em }`;
  const leaders = dice.pick(['dense', 'dense', 'none'] as const);
  return { css, size: 0.9, padding: 0.9, letterWidth: 0.7, leaders, setsSignApart: false, hasEvenColumns: false };
}

const longest = (texts: string[]): number => Math.max(1, ...texts.map(({ length }) => length));

function columnWidths(dice: Dice, needs: number[], wraps: boolean[]): string {
  const [wrapping, first] = [dice.between(1.2, 3), dice.between(0.8, 2)];
  const weights = needs.map((letters, at) =>
    wraps[at] ? wrapping * dice.between(0.8, 1.2) : Math.max(at ? 1 : first, letters / 12),
  );
  const total = sum(weights, (weight) => weight);
  return weights.map((weight) => `<col style="width: ${((100 * weight) / total).toFixed(1)}%">`).join('');
}

/**
 * The table shrinks its type to fit its parent, whose width must not depend on its content.
 * It stays in one column unless an ancestor sets `--table-breaks: auto`.
 */
export function htmlTable(dice: Dice, { rows, wraps }: TableContent, look = tableLook(dice)): string {
  const singles = wraps.map((_, at) =>
    rows.flat().filter(({ column, columnSpan }) => column === at && columnSpan === 1),
  );
  const isNumeric =
    !wraps.slice(1).includes(true) && !rows.flat().some(({ rowSpan, header }) => rowSpan > 1 && !header);
  const stubLines = singles[0].flatMap(({ text }) => text.split('\n'));
  const hasLeaders = look.leaders !== 'none' && isNumeric && longest(stubLines) < 52;
  const isWrapping = ({ column, header, columnSpan }: TableCell): boolean =>
    header || columnSpan > 1 || (wraps[column] && !(hasLeaders && column === 0));
  // The fewest letters that each column needs across.
  const needs = singles.map((cells, at) =>
    Math.max(wraps[at] ? 13 : 0, longest(cells.flatMap((cell) => cell.text.split(isWrapping(cell) ? /\s/ : '\n')))),
  );
  const ems = needs.reduce(
    (total, letters) => total + letters * look.letterWidth + 2 * look.padding,
    hasLeaders ? 4 : 1,
  );

  const line = (text: string, cell: TableCell, isLast: boolean): string => {
    if (look.setsSignApart && /^[$€£]\u00a0/.test(text))
      return `<div style="display: flex; justify-content: space-between; gap: 0.4em"><span>${text[0]}</span><span>${escape(text.slice(2))}</span></div>`;
    const leads = hasLeaders && isLast && text && cell.column === 0 && !isWrapping(cell);
    if (leads && rows[cell.row].slice(1).some((other) => other.text))
      return `<div style="display: flex; gap: 0.3em"><span>${escape(text)}</span>${filler(look.leaders === 'dense' ? '.' : ' .')}</div>`;
    if (TYPED_RULE.test(text)) return `<div style="display: flex">${filler(text[0])}</div>`;
    const [, marker, item] = (isWrapping(cell) && LIST_ITEM.exec(text)) || [];
    if (marker) return `<div class=hangs><span>${marker}&nbsp;</span>${escape(item)}</div>`;
    return `<div>${escape(text) || '&nbsp;'}</div>`;
  };
  const cellHtml = (cell: TableCell): string => {
    const tag = cell.header ? 'th' : 'td';
    const classes = [
      cell.align,
      cell.bold && 'bold',
      !cell.text && 'empty',
      !isWrapping(cell) ? 'whole' : cell.columnSpan === 1 && 'wraps',
    ];
    const spans =
      (cell.rowSpan > 1 ? ` rowspan=${cell.rowSpan}` : '') + (cell.columnSpan > 1 ? ` colspan=${cell.columnSpan}` : '');
    const indent = cell.indent ? ` style="padding-left: ${look.padding + cell.indent}em"` : '';
    return `<${tag} class="${classes.filter(Boolean).join(' ')}"${spans}${indent}>${cell.text
      .split('\n')
      .map((text, at, all) => line(text, cell, at === all.length - 1))
      .join('')}</${tag}>`;
  };
  const rowHtml = (cells: TableCell[]): string => {
    const isPart =
      cells[0]?.column === 0 &&
      cells.slice(1).every(({ text }) => !text) &&
      singles.at(-1)!.some(({ text, header }) => text && !header);
    const isSum = cells.length > 1 && cells.every(({ bold }) => bold);
    return `<tr class="${isPart ? 'part' : isSum ? 'sum' : ''}">${cells.map(cellHtml).join('')}</tr>`;
  };

  const headCount = Math.max(
    0,
    rows.findIndex((cells) => cells.some(({ header }) => !header)),
  );
  const head = headCount ? `<thead>${rows.slice(0, headCount).map(rowHtml).join('')}</thead>` : '';
  const widths = look.hasEvenColumns && !hasLeaders ? columnWidths(dice, needs, wraps) : '';
  const id = `table${dice.whole(0, 1e9)}`;
  const size = `font-size: clamp(4.5pt, ${(100 / ems).toFixed(2)}cqw, ${look.size.toFixed(2)}em)`;
  return `<div style="container-type: inline-size; break-inside: var(--table-breaks, avoid)"><style>#${id} { ${look.css} }</style>
    <table data-kind="table" id=${id} class="${isNumeric ? 'numeric' : ''} ${hasLeaders ? 'led' : ''}" style="${size}">${widths}${head}<tbody>${rows.slice(headCount).map(rowHtml).join('')}</tbody></table>${FILL_SCRIPT}</div>`;
}
