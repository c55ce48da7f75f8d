// Ways to divide a page's body.
import { oneOf } from '../../content/wording';
import { perKit, type Kit } from '../kit';
import { box, maybe, region } from '../markup';
import { flow, row, stack } from '../page';
import { footnotes, heading, list, paragraph, sentences } from '../text';
import { figure, panelHeading, panelStyle, pullQuote, sideHeaded, table } from './displays';
import { fill, runOn, type Mix } from './fill';

/** What a layout sets. */
export interface Matter {
  mix: Mix;
  columns: number;
  /** The share of pages that have footnotes. */
  notes: number;
  /** The first blocks, on a page that opens a text. */
  start?: string;
}

export type Layout = (kit: Kit, matter: Matter) => string;

export const gutterOf = perKit(
  ({ dice, design }) => design.size * (design.gutter ?? dice.pick([dice.between(0.9, 1.5), dice.between(1.3, 2.8)])),
);
const columnRule = perKit(({ dice }) => maybe(dice, 0.12, 'column-rule:1px solid #888;'));
export const columnWidth = (kit: Kit, width: number, columns: number): number =>
  (width - gutterOf(kit) * (columns - 1)) / columns;

function startOf(kit: Kit, { start, mix }: Matter): string {
  if (start !== undefined || !mix.paragraph) return start ?? '';
  const sort = kit.dice.weighted({ runOn: 5, heading: mix.heading ? 2.5 : 0, any: 2 });
  return sort === 'any' ? '' : sort === 'runOn' ? runOn(kit) : heading(kit, kit.dice.whole(0, 1)) + paragraph(kit);
}

export function textFlow(kit: Kit, matter: Matter, width = kit.width, height = kit.height, style = ''): string {
  const { mix, columns } = matter;
  const blocks = startOf(kit, matter) + fill(kit, mix, columnWidth(kit, width, columns), height * columns);
  return flow(blocks, columns, gutterOf(kit), columnRule(kit) + style);
}

const notesOf = (kit: Kit, { notes }: Matter): string =>
  kit.dice.chance(notes) ? footnotes(kit, 1, notes > 0.7 ? 7 : 3) : '';

/** Two columns, with notes at the foot of one. The notes still come last in the reading order. */
export function notedColumns(kit: Kit, matter: Matter, notes: string, noted: number, height = kit.height): string {
  const width = columnWidth(kit, kit.width, 2);
  const column = (at: number): string =>
    textFlow(
      kit,
      { ...matter, columns: 1, start: at ? '' : matter.start },
      width,
      height,
      `grid-area:1/${at + 1}/${at === noted ? 2 : 3}`,
    );
  const grid = `display:grid;flex:1 1 0;min-height:0;grid-template:minmax(0,1fr) auto/${width}px ${width}px;column-gap:${gutterOf(kit)}px`;
  return box(column(0) + column(1) + box(notes, `grid-area:2/${noted + 1}`), grid);
}

/** Columns, now and then with a figure or a table across them, or with the text's end. */
export const plain: Layout = (kit, matter) => {
  const { dice, width, height } = kit;
  const { mix, columns, start } = matter;
  const notes = notesOf(kit, matter);
  const spans = start === undefined && !notes && mix.figure ? Math.min(columns, 2) ** 2 : 0;
  const form = dice.weighted({
    full: 14,
    top: spans,
    bottom: spans / 2,
    middle: spans / 3,
    ending: start === undefined ? 1.3 : 0,
  });
  if (form === 'full')
    return notes && columns === 2 && dice.chance(0.7)
      ? notedColumns(kit, matter, notes, dice.whole(0, 1))
      : textFlow(kit, matter) + notes;
  if (form === 'ending')
    return (
      textFlow(kit, matter, width, height * dice.between(0.02, 0.45), maybe(dice, 0.5, 'column-fill:balance')) + notes
    );
  const wide = mix.table && dice.chance(0.4) ? table(kit, width) : figure(kit, width, height * 0.42);
  const text = (share: number): string => textFlow(kit, matter, width, height * share);
  return form === 'top' ? wide + text(0.8) : form === 'bottom' ? text(0.8) + wide : text(0.4) + wide + text(0.4);
};

/** A figure lies across all the columns but one, at their top or their foot. */
export const inset: Layout = (kit, matter) => {
  const { dice, width, height } = kit;
  if (matter.columns < 3) return plain(kit, matter);
  const narrow = columnWidth(kit, width, matter.columns);
  const wide = width - narrow - gutterOf(kit);
  const isLoneFirst = dice.chance(0.6);
  const part = (columns: number, across: number, isFirst: boolean): string =>
    textFlow(
      kit,
      { ...matter, mix: { ...matter.mix, figure: 0 }, columns, start: isFirst ? matter.start : runOn(kit) },
      across,
      height * 0.9,
    );
  const [picture, text] = [figure(kit, wide, height * 0.28), part(matter.columns - 1, wide, !isLoneFirst)];
  const [lone, rest] = [
    stack(part(1, narrow, isLoneFirst), narrow),
    stack(dice.chance(0.7) ? picture + text : text + picture),
  ];
  return row(isLoneFirst ? lone + rest : rest + lone, gutterOf(kit));
};

/** A page of figures, with little text or none. */
export const plates: Layout = (kit) => {
  const { dice, width, height } = kit;
  const count = dice.whole(1, 3);
  return flow(
    dice.several(count, count, () => figure(kit, width, (height * 0.55) / count)).join('') +
      maybe(dice, 0.4, paragraph(kit)),
  );
};

const outdent = perKit(({ dice, width }) => width * dice.between(0.04, 0.24));

/** The text is indented, and its headings hang out to the left. */
export const hangingHeadings: Layout = (kit, matter) => {
  const blocks = startOf(kit, matter) + fill(kit, matter.mix, kit.width - outdent(kit), kit.height);
  const hung = `<style>@scope{[data-flow]>:not([data-kind=heading]){position:relative;left:${outdent(kit)}px;margin-right:${outdent(kit)}px!important}}</style>`;
  return hung + flow(blocks) + notesOf(kit, matter);
};

/** One text ends in balanced columns, and another begins under a heading across them. */
export const banded: Layout = (kit, matter) => {
  const { dice, width, height } = kit;
  const share = dice.between(0.15, matter.start === undefined ? 0.45 : 0.2);
  const blocks =
    startOf(kit, matter) +
    fill(kit, { paragraph: 1 }, columnWidth(kit, width, matter.columns), height * share * matter.columns * 0.6);
  const above = box(blocks, `columns:${matter.columns};column-gap:${gutterOf(kit)}px`);
  const across = heading(
    kit,
    0,
    matter.mix.reference ? oneOf(dice, 'References|REFERENCES|Literature Cited|Bibliography|Notes') : undefined,
    'margin-block:1.2em .6em',
  );
  const columns = dice.chance(0.7) ? matter.columns : (matter.columns % 3) + 1;
  return above + across + textFlow(kit, { ...matter, columns, start: '' }, width, height * (1.1 - share));
};

/** The last sections of a paper, and then its references. */
export const backMatter: Layout = (kit, matter) => {
  const { dice, width, height } = kit;
  const share = dice.pick([0, dice.between(0.05, 0.2), dice.between(0.05, 0.5)]);
  const closing = fill(
    kit,
    { paragraph: 2, short: 2, heading: 2.5 },
    columnWidth(kit, width, matter.columns),
    height * share * matter.columns,
  );
  const start =
    closing +
    maybe(
      dice,
      share ? 1 : 0.3,
      heading(kit, 0, oneOf(dice, 'References|References|Bibliography|Works Cited|Literature cited')),
    );
  return textFlow(
    kit,
    { ...matter, mix: { reference: 1 }, start },
    width,
    height * dice.pick([1.25 - share, 1.25 - share, 0.3]),
  );
};

const sideLook = perKit(({ dice, width }) => ({
  side: width * dice.between(0.2, 0.33),
  style: `text-align:${oneOf(dice, 'left|left|left|right')}`,
  parting: `margin-bottom:${dice.between(0.4, 1.6)}em;${maybe(dice, 0.35, 'border-top:1px solid #777;padding-top:.4em')}`,
}));

export const sideHeadings: Layout = (kit, matter) => {
  const { side, style, parting } = sideLook(kit);
  const section = (): string => fill(kit, { ...matter.mix, heading: 0 }, kit.width - side, kit.dice.between(20, 170));
  return (
    flow(kit.dice.several(7, 7, () => box(sideHeaded(kit, side, section(), style), parting)).join('')) +
    notesOf(kit, matter)
  );
};

/** A narrow column of notes, small figures and quotations, or one tall panel, beside the text. */
export const sidebar: Layout = (kit, matter) => {
  const { dice, design, height } = kit;
  const side = sideLook(kit).side * (matter.columns > 1 ? 0.95 : 1.1);
  const isPanel = dice.chance(0.55);
  const note = (): string =>
    maybe(dice, 0.7, panelHeading(kit)) + (dice.chance(0.3) ? list(kit, 2, 4) : paragraph(kit, sentences(kit, 1, 2)));
  const item = (): string =>
    (isPanel ? note : dice.pick([note, note, () => figure(kit, side), () => pullQuote(kit)]))();
  const items = dice
    .several(1, 4, () => box(item(), `margin-bottom:${isPanel ? 12 : dice.between(15, 130)}px`))
    .join('');
  const font = `--indent:0;--first-indent:0;--gap:.5em;--align:left;font:${dice.between(0.8, 1)}em/1.3 ${dice.pick([design.bodyFont, design.fonts.sans])};`;
  const aside = stack(flow(box(items, isPanel ? panelStyle(kit) : '')), side, font);
  const text = stack(
    textFlow(kit, { ...matter, columns: Math.min(2, matter.columns) }, kit.width - side - gutterOf(kit), height),
  );
  return row(dice.chance(0.6) ? text + aside : aside + text, gutterOf(kit)) + notesOf(kit, matter);
};

/** Short pieces in rows, each of which is read whole. */
export const cards: Layout = (kit, matter) => {
  const { dice, height } = kit;
  const [across, down] = [dice.whole(2, 3), dice.whole(1, 2)];
  const width = columnWidth(kit, kit.width, across);
  const [style, hasPictures] = [maybe(dice, 0.4, panelStyle(kit)), dice.chance(0.4)];
  const card = (): string =>
    stack(
      flow(
        (hasPictures ? figure(kit, width - 30, 100) : '') +
          panelHeading(kit) +
          fill(kit, { paragraph: 2, short: 2, list: 1 }, width, height / 9),
      ),
      undefined,
      style,
    );
  const rows = dice.several(down, down, () =>
    row(dice.several(across, across, card).join(''), gutterOf(kit), 'margin-top:1.4em'),
  );
  return textFlow(kit, matter, kit.width, height / (down + 1)) + rows.join('');
};

/** Every line is on one grid, so that the numbers in the margin are level with their lines. */
export const numberedLines: Layout = (kit, matter) => {
  const { dice, design, height, genre } = kit;
  const pitch = Math.round(design.size * design.leading);
  const [first, step] =
    genre === 'transcript' ? [1, 1] : [dice.pick([1, dice.whole(1, 600)]), dice.pick([1, 1, 1, 1, 5])];
  const count = Math.ceil(height / pitch) + 4;
  const numbers = dice.several(count, count, (at) => ((first + at) % step ? '&nbsp;' : first + at)).join('<br>');
  const isLeft = dice.chance(0.9);
  const room = Math.min(design.margins.left, design.margins.right, 70) - 10;
  const gutter = stack(
    flow(region('lineNumber', numbers, `text-align:right;font-size:${dice.pick([1, 1, 0.8])}em;orphans:1;widows:1`)),
    30,
    `margin-${isLeft ? 'left' : 'right'}:${-room}px`,
  );
  const blocks = startOf(kit, matter) + fill(kit, matter.mix, kit.width, height * 1.2);
  const onGrid = `<style>@scope{[data-kind]{line-height:${pitch}px!important;margin-block:0!important;padding-block:0!important;border:0!important;orphans:1;widows:1}
    [data-kind=heading]{font-size:1em!important;margin-top:${dice.pick([0, pitch])}px!important}}</style>`;
  const rule =
    genre === 'transcript'
      ? maybe(dice, 0.6, `border-left:${oneOf(dice, '1px solid|4px double')} #000;padding-left:8px`)
      : '';
  const text = stack(onGrid + flow(blocks), undefined, rule);
  return row(isLeft ? gutter + text : text + gutter, Math.max(10, room - 30), `line-height:${pitch}px`);
};
