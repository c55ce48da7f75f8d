// The tables of invoices, statements, receipts and forms.
import type { Dice } from '../../generator/dice';
import type { Writer } from '../../generator/writer';
import type { TableContent } from '../typeset/tableContent';
import { placeCells, type CellDraft } from './tables';
import { numbers, type Column } from './tablesColumns';
import { addressLines, email, oneOf, organisation, person, telephone } from './wording';

/** A label, and a value that suits it. */
export function field(dice: Dice, writer: Writer): [label: string, value: string] {
  const [labels, value] = dice.pick<[string, () => string]>([
    ['Name|Full name|Contact|Prepared by|Applicant|Attention', () => person(dice, writer)],
    ['Date|Due date|Date of birth|Issued|Valid until', () => writer.date()],
    [
      'Reference|Account no.|Invoice #|Order number|Customer ID|Policy No',
      () => `${oneOf(dice, '|INV-|00|A')}${dice.whole(1e3, 1e7)}`,
    ],
    ['Phone|Telephone|Fax|Mobile', () => telephone(dice)],
    ['Email|E-mail address', () => email(writer)],
    ['Address|Location|Street', () => addressLines(dice, writer)[0]],
    ['Employer|Company|Agency|Supplier', () => organisation(dice, writer)],
    ['Balance|Amount due|Limit|Fee', () => `$${numbers(dice, 4, 2)()}`],
    [writer.phrase(1, 4), () => writer.phrase(1, 5)],
  ]);
  return [oneOf(dice, labels), value()];
}

/** Each row has `across` pairs of a label and its value. */
export function fieldTable(dice: Dice, writer: Writer, height: number, across: number, filledShare = 1): TableContent {
  const [colon, bold, align] = [oneOf(dice, ':|'), dice.chance(0.5), dice.chance(0.15) ? 'right' : 'left'] as const;
  const rows = dice.several(height, height, () => {
    const pairs = across > 1 && dice.chance(0.25) ? 1 : across;
    return dice
      .several(pairs, pairs, () => field(dice, writer))
      .flatMap(([label, value]): CellDraft[] => [
        { text: label + colon, bold, align },
        { text: dice.chance(filledShare) ? value : '', columnSpan: 1 + 2 * (across - pairs) },
      ]);
  });
  return placeCells(
    rows,
    dice.several(2 * across, 2 * across, (at) => at % 2 === 1),
  );
}

/** A form's boxes, each with its label above its value. */
export function boxTable(dice: Dice, writer: Writer, height: number): TableContent {
  const [isNumbered, isFilled] = [dice.chance(0.5), dice.chance(0.6)];
  let count = 0;
  const rows = dice.several(height, height, (row) =>
    (row ? dice.pick([[4], [2, 2], [2, 1, 1], [1, 3], [3, 1], [1, 1, 2]]) : [1, 1, 1, 1]).map((columnSpan) => {
      const [label, value] = field(dice, writer);
      return { text: `${isNumbered ? `${++count}. ` : ''}${label}\n${isFilled ? value : ''}`, columnSpan };
    }),
  );
  return placeCells(rows, [true, true, true, true]);
}

export function questionTable(dice: Dice, writer: Writer, height: number): TableContent {
  const answers = oneOf(
    dice,
    'Yes,No|Yes,No,N/A|1,2,3,4,5|Strongly agree,Agree,Disagree,Strongly disagree|Never,Sometimes,Often',
  ).split(',');
  const [mark, isNumbered] = [oneOf(dice, '☐|☐|○|'), dice.chance(0.5)];
  const head = [oneOf(dice, '|Question|Item'), ...answers].map((text): CellDraft => ({
    text,
    header: true,
    bold: true,
    align: 'centre',
  }));
  const rows = dice.several(height, height, (row): CellDraft[] => [
    { text: `${isNumbered ? `${row + 1}. ` : ''}${writer.phrase(4, 18)}?` },
    ...answers.map((): CellDraft => ({ text: dice.chance(0.1) ? 'X' : mark, align: 'centre' })),
  ]);
  return placeCells([head, ...rows], [true, ...answers.map(() => false)]);
}

function ledgerColumns(dice: Dice, writer: Writer, sort: LedgerSort): Column[] {
  const [amount, sign] = [numbers(dice, sort === 'receipt' ? 2 : 4, 2), oneOf(dice, '|||$|£|€ ')];
  const column = (heads: string, value: Column['value'], align: Column['align'] = 'right'): Column => ({
    head: oneOf(dice, heads),
    align,
    wraps: false,
    value,
  });
  const money = (heads: string, shows: (row: number) => boolean = () => true): Column =>
    column(heads, (row) => (shows(row) ? sign + amount() : ''));
  const sometimes = (share: number, one: Column): Column[] => (dice.chance(share) ? [one] : []);
  const [detailShare, isUpperCase] = [dice.pick([0, 0, 0.3, 0.9]), dice.chance(sort === 'invoice' ? 0.1 : 0.6)];
  const describe = (): string => {
    const text =
      writer.phrase(1, sort === 'receipt' ? 3 : 7) +
      (dice.chance(detailShare) ? `\n${writer.phrase(2, sort === 'receipt' ? 3 : 12)}` : '');
    return isUpperCase ? text.toUpperCase() : text;
  };
  const description = { ...column('Description|Item|Details|Particulars', describe, 'left'), wraps: true };
  const quantity = column('Qty|Quantity|Units', () => `${dice.whole(1, 12)}`, dice.pick(['right', 'centre']));
  const code = column('Code|Ref.|SKU', () => `${dice.whole(1e4, 1e6)}`, 'left');
  if (sort === 'receipt')
    return [
      ...sometimes(0.4, { ...quantity, head: 'Qty' }),
      description,
      ...sometimes(0.25, money('Price')),
      money('Total|Amt'),
    ];
  if (sort === 'invoice')
    return [
      ...sometimes(0.5, dice.pick([code, column('#|No.|Pos.', (row) => `${row + 1}`, 'left')])),
      description,
      ...sometimes(0.85, quantity),
      ...sometimes(0.85, money('Unit price|Rate|Price')),
      ...sometimes(
        0.35,
        column('VAT|Tax|Discount', () => oneOf(dice, '20%|0%|7.5%')),
      ),
      money('Amount|Total|Line total'),
    ];
  const [month, datedShare] = [oneOf(dice, ' Jan| Mar 2021|/04|/11/2019|.06.22|-Sep'), dice.pick([1, 1, 0.55])];
  const date = column(
    'Date|Posted|Value date',
    (row) => (dice.chance(datedShare) ? `${1 + (row % 28)}`.padStart(2, '0') + month : ''),
    'left',
  );
  const credits = dice.several(99, 99, () => dice.chance(0.25));
  const sides = [
    money('Debit|Paid out|Withdrawals', (row) => !credits[row]),
    money('Credit|Paid in|Deposits', (row) => credits[row]),
  ];
  return [
    date,
    ...sometimes(0.2, date),
    description,
    ...sometimes(0.3, code),
    ...(dice.chance(0.7) ? sides : [money('Amount')]),
    ...sometimes(
      0.8,
      money('Balance', () => dice.chance(datedShare)),
    ),
  ];
}

export type LedgerSort = 'invoice' | 'bank' | 'receipt';

const TOTALS = [
  'Subtotal|Net amount|SUBTOTAL',
  'Tax|VAT 20%|Sales tax|Shipping',
  'Total|TOTAL|Amount due|Balance due',
  'Paid|Cash|Card',
  'Change|Balance',
];

export function totalsTable(dice: Dice): TableContent {
  const [amount, colon, align] = [numbers(dice, 4, 2), oneOf(dice, ':|'), dice.pick(['left', 'right'] as const)];
  const rows = TOTALS.slice(0, dice.whole(3, 5)).map((labels, at): CellDraft[] => [
    { text: oneOf(dice, labels) + colon, align, bold: at === 2 },
    { text: amount(), align: 'right', bold: at === 2 },
  ]);
  return placeCells(rows, [false, false]);
}

/** Items with their amounts. */
export function ledgerTable(
  dice: Dice,
  writer: Writer,
  sort: LedgerSort,
  height: number,
  hasTotals: boolean,
): TableContent {
  const columns = ledgerColumns(dice, writer, sort);
  const bold = dice.chance(0.75);
  const head = dice.chance(sort === 'receipt' ? 0.35 : 0.95)
    ? [columns.map(({ head: text, align }) => ({ text, align, bold, header: true }))]
    : [];
  const items = dice.several(height, height, (row) => columns.map(({ value, align }) => ({ text: value(row), align })));
  const totals = (hasTotals ? totalsTable(dice).rows : []).map(([label, amount]) => [
    { ...label, columnSpan: columns.length - 1 },
    amount,
  ]);
  return placeCells(
    [...head, ...items, ...totals],
    columns.map(({ wraps }) => wraps),
  );
}
