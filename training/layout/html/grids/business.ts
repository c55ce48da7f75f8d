// Invoices, bank statements and receipts.
import { field, fieldTable, ledgerTable, totalsTable } from '../../content/tablesBusiness';
import { addressLines, email, oneOf, organisation, person, telephone } from '../../content/wording';
import type { HtmlTemplate } from '../../typeset/chromium';
import type { Kit } from '../kit';
import { box, escape, maybe, region } from '../markup';
import { htmlFigure, htmlTable, PHOTOGRAPHS, tableLook, type Ruling, type TableLook } from '../objects';
import { page } from '../page';
import { heading, title } from '../text';
import {
  abreast,
  column,
  callout,
  chart,
  beside,
  fill,
  headed,
  headedTable,
  prose,
  repeat,
  spaced,
  text,
  type Block,
} from './blocks';
import { template, sized, type PageMaker } from './recipe';

/** A table's look that fills the width. */
export function wideLook({ dice }: Kit, ...rulings: Ruling[]): TableLook {
  const look = tableLook(dice, dice.pick(rulings));
  return { ...look, leaders: 'none', hasEvenColumns: dice.chance(0.85), css: `${look.css} & { width: 100% }` };
}

export const logo = ({ dice, writer }: Kit): string => {
  const width = dice.between(45, 135);
  return box(htmlFigure(dice, writer, width, dice.between(28, 60), PHOTOGRAPHS), `width:${width}px;margin-bottom:.5em`);
};

export function fieldLines(kit: Kit, fewest: number, most: number): string {
  const weight = kit.dice.pick([400, 700]);
  return repeat(kit, fewest, most, () => {
    const [label, value] = field(kit.dice, kit.writer).map(escape);
    return region('text', `<span style="font-weight:${weight}">${label}:</span> ${value}`);
  });
}

function party(kit: Kit): string {
  const { dice, writer } = kit;
  const label = maybe(
    dice,
    0.7,
    text(oneOf(dice, 'Bill to|Ship to:|FROM|Customer|Sold To:|Remit to'), 'font-weight:700'),
  );
  return (
    label +
    text([
      dice.pick([person, organisation])(dice, writer),
      ...addressLines(dice, writer),
      ...dice.several(0, 1, () => email(writer)),
    ])
  );
}

function details(kit: Kit): string {
  const { dice, writer } = kit;
  return dice.chance(0.3)
    ? fieldLines(kit, 2, 5)
    : htmlTable(
        dice,
        fieldTable(dice, writer, dice.whole(2, 6), 1),
        wideLook(kit, 'none', 'none', 'grid', 'across', 'tiles'),
      );
}

function opening(kit: Kit, names: string): string {
  const { dice, writer } = kit;
  const sender =
    maybe(dice, 0.6, logo(kit)) +
    text([organisation(dice, writer), ...addressLines(dice, writer), telephone(dice)], 'font-size:.9em');
  const top = dice.pick([
    () => abreast([sender, title(kit, oneOf(dice, names), 'text-align:right') + maybe(dice, 0.5, details(kit))], 90),
    () =>
      abreast([title(kit, oneOf(dice, names)), box(sender, 'width:fit-content;margin-left:auto;text-align:right')], 30),
    () => sender + title(kit, oneOf(dice, names), maybe(dice, 0.5, 'text-align:center')),
  ])();
  const parts = [party(kit), ...dice.several(0, 1, () => party(kit)), details(kit)];
  return (
    top +
    spaced(
      kit,
      abreast(parts, parts.length > 2 ? 24 : dice.between(40, 160), parts.length > 2 ? [1, 1, 1.5] : []),
      'padding-block:.8em',
    )
  );
}

const LEDGER_RULINGS: Ruling[] = ['grid', 'across', 'across', 'zebra', 'underHead', 'down', 'three', 'none'];

const invoice: PageMaker = (kit, index) => {
  const { dice, writer, width } = kit;
  const hasOwnTotals = dice.chance(0.45);
  const items = htmlTable(
    dice,
    ledgerTable(dice, writer, 'invoice', dice.whole(1, 13), hasOwnTotals),
    wideLook(kit, ...LEDGER_RULINGS),
  );
  const totals = abreast(
    [
      maybe(dice, 0.4, fieldLines(kit, 1, 4)),
      htmlTable(dice, totalsTable(dice), wideLook(kit, 'none', 'across', 'grid')),
    ],
    50,
    [dice.between(1.2, 2), 1],
    'margin-top:1.3em',
  );
  const terms = maybe(
    dice,
    0.6,
    heading(kit, 2, oneOf(dice, 'Terms and conditions|Notes|Payment details')) + prose(kit, width, 40),
  );
  const head = opening(kit, 'INVOICE|Invoice|Tax Invoice|Quotation|PURCHASE ORDER|Credit note|Packing slip');
  return page(
    kit,
    index,
    column(
      head +
        spaced(kit, items + (hasOwnTotals ? '' : totals)) +
        terms +
        maybe(dice, 0.4, text('Thank you for your business!', 'text-align:center;margin-top:2em')),
    ),
  );
};

const transactions: Block = (kit, _width, height) =>
  spaced(
    kit,
    htmlTable(
      kit.dice,
      ledgerTable(kit.dice, kit.writer, 'bank', Math.max(2, Math.round(height / 27)), false),
      wideLook(kit, ...LEDGER_RULINGS),
    ),
  );

const bankStatement: PageMaker = (kit, index) => {
  const { dice, width, height } = kit;
  if (dice.chance(0.35)) return page(kit, index, column(transactions(kit, width, height)));
  const body = fill(kit, width, height - 280, [
    [headed(transactions), 4, 150, 500],
    [transactions, 1, 300, 500],
    [beside(headedTable('pairs'), callout), 1, 120, 180],
  ]);
  return page(
    kit,
    index,
    column(opening(kit, 'Account Statement|Statement of account|YOUR STATEMENT|Credit card statement') + body),
  );
};

const bill: PageMaker = (kit, index) => {
  const body = fill(kit, kit.width, kit.height - 280, [
    [beside(headedTable('accounts')), 2, 140, 240],
    [beside(chart, headedTable('pairs')), 1, 180, 220],
    [headedTable('records'), 2, 100, 200],
    [callout, 1, 80, 130],
  ]);
  return page(
    kit,
    index,
    column(
      opening(kit, 'Your electricity bill|Payslip|Earnings Statement|Explanation of Benefits|Portfolio summary') + body,
    ),
  );
};

const receipt: PageMaker = (kit, index) => {
  const { dice, writer, design, width } = kit;
  const look = { ...wideLook(kit, 'none', 'none', 'underHead'), size: 1 };
  const bare = {
    ...look,
    css: `${look.css} & { font-family: inherit } td, th, thead th, .sum td { background: none; color: inherit; padding-block: 0.05em }`,
  };
  const typed = oneOf(dice, '-|=|*').repeat(width / design.size / 0.63);
  const rule = dice.pick([
    box('', 'height:1em'),
    box('', 'border-top:1px dashed #000;margin:.6em 0'),
    box('', 'border-top:1px solid #000;margin:.5em 0'),
    text(typed, 'white-space:nowrap'),
  ]);
  const centred = `text-align:${dice.chance(0.85) ? 'center' : 'left'};`;
  const hasOwnTotals = dice.chance(0.5);
  const parts = [
    title(kit, organisation(dice, writer), `${centred}font-size:${dice.between(1, 1.7)}em`) +
      text([...addressLines(dice, writer), `Tel ${telephone(dice)}`], centred),
    fieldLines(kit, 1, 4),
    htmlTable(dice, ledgerTable(dice, writer, 'receipt', dice.whole(2, 12), hasOwnTotals), bare),
    ...(hasOwnTotals ? [] : [htmlTable(dice, totalsTable(dice), bare)]),
    maybe(dice, 0.5, fieldLines(kit, 1, 3)) +
      text(
        oneOf(dice, 'THANK YOU|Thank you for shopping with us|Please come again|CUSTOMER COPY'),
        `${centred}margin:.6em 0`,
      ) +
      maybe(dice, 0.5, text(writer.phrase(6, 18), centred)),
  ];
  return page(kit, index, column(parts.join(rule)), { furniture: 'none' });
};

const tillRoll = (name: string, face: 'mono' | 'sans'): HtmlTemplate =>
  template(name, 'receipt', receipt, (dice) => ({
    paper: [dice.whole(290, 400), dice.whole(560, 820)],
    pagesPerDesign: 1,
    design: (fonts) => {
      const side = dice.between(10, 32);
      return {
        bodyFont: fonts[face],
        headFont: fonts[face],
        accent: '#000',
        size: dice.between(11, 14),
        leading: dice.between(1.1, 1.4),
        margins: { top: dice.between(10, 50), right: side, bottom: 14, left: side },
      };
    },
  }));

const office = sized(11, 14.5, { pagesPerDesign: 1 });

export const BUSINESS: HtmlTemplate[] = [
  template('invoice', 'statement', invoice, office),
  template('bank', 'statement', bankStatement, office),
  template('bill', 'statement', bill, office),
  tillRoll('till', 'mono'),
  tillRoll('card', 'sans'),
];
