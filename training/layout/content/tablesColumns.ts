// What the columns of a table hold.
import type { Dice } from '../../generator/dice';
import type { Writer } from '../../generator/writer';
import type { TableCell } from '../typeset/tableContent';

export interface Column {
  head: string;
  align: TableCell['align'];
  wraps: boolean;
  value: (row: number) => string;
}

const MEASURES =
  `Total|Number|Percent|%|n|N|Mean|SD|SE|Median|Range|95% CI|p|P value|OR (95% CI)|n (%)|Rate|Change|Share|Amount|Min|Max
|Estimate|Actual|Budget|Male|Female|Acc.|F1|R²|Score|Cost ($)|Weight (kg)|Time (s)|Per cent change|Number of cases|Yes|No|df`.split(
    /\n?\|/,
  );
const TOPICS =
  'Description|Comments|Notes|Definition|Action|Requirement|Findings|Purpose|Remarks|Outcome|Example'.split('|');
const CHOICES = [
  ['Yes', 'No', 'N/A'],
  ['X', '', ''],
  ['✓', '', '✗'],
  ['+', '−', '++', '±'],
  ['High', 'Medium', 'Low', 'Very high'],
  ['•', ''],
  ['Completed', 'In progress', 'Not started', 'On hold'],
  ['M', 'F'],
  ['kg', 'm', 'each', 'mg/L', 'per year'],
];

/** Returns a source of numbers that share one size and one way of writing. */
export function numbers(dice: Dice, digits = dice.whole(1, 7), decimals = dice.pick([0, 0, 1, 1, 2, 3])): () => string {
  const [thousands, point] = dice
    .pick([...Array<string>(5).fill(',|.'), '|.', '|.', '\u00a0|,', '\u00a0|.', '.|,'])
    .split('|');
  const spread = Math.min(digits, dice.between(0.5, 3.5));
  return () =>
    (10 ** (digits - dice.between(0, spread)) - 1)
      .toFixed(digits > 4 && decimals !== 2 ? 0 : decimals)
      .replace('.', point)
      .replace(/(?<![.,]\d*)\B(?=(\d{3})+(?!\d))/g, thousands);
}

/** Blanks out some of a column's values, or puts a dash or a note mark in. */
export function patchy(dice: Dice, column: Column): Column {
  const missing = dice.pick([0, 0, 0, 0, 0, 0.08, 0.08, 0.08, 0.25, 0.25, 0, 0.7]);
  const gap =
    missing > 0.5 && dice.chance(0.8) ? '' : dice.pick(['', '', '', '', '–', '—', '-', '..', 'n/a', 'NA', '(X)', '0']);
  const mark = (): string => dice.pick(['*', '**', '***', '†', ' a', ' (1)', '¹', ' r']);
  const marked = dice.chance(0.12) ? 0.25 : 0;
  return {
    ...column,
    value: (row) => (dice.chance(missing) ? gap : column.value(row) + (dice.chance(marked) ? mark() : '')),
  };
}

export function measureHead(dice: Dice, writer: Writer): string {
  const unit = dice.chance(0.2)
    ? dice.pick([' ', '\n']) + dice.pick(['(%)', '(mm)', '($000)', `(n = ${dice.whole(9, 400)})`])
    : '';
  return dice.chance(0.45) ? dice.pick(MEASURES) : writer.phrase(1, dice.pick([1, 2, 3, 6])) + unit;
}

export function numberColumn(dice: Dice, writer: Writer, isScientific: boolean): Column {
  const [plain, small] = [numbers(dice), numbers(dice, dice.whole(1, 2), dice.whole(1, 2))];
  const [minus, sign, dash] = [
    dice.pick(['-', '−', '–']),
    dice.pick(['$', '$', '€', '£']),
    dice.pick(['–', ' to ', ', ', ' - ']),
  ];
  const forms = {
    plain,
    small,
    count: () => String(dice.whole(0, dice.pick([9, 40, 300]))),
    signed: () => (dice.chance(0.4) ? minus : '') + small(),
    percent: () => `${small()}%`,
    money: () => sign + plain(),
    share: () => `${dice.whole(1, 400)} (${small()})`,
    deviation: () => `${small()} ± ${small()}`,
    interval: () => `${small()} (${small()}${dash}${small()})`,
    range: () => `${small()}${dash}${small()}`,
    stacked: () => `${small()}\n(${small()})`,
    chance: () => (dice.chance(0.3) ? dice.pick(['<0.001', '< 0.05']) : dice.next().toFixed(3)),
    power: () => `${small()} × 10${dice.pick(['³', '²'])}`,
  };
  const form = dice.weighted<keyof typeof forms>(
    isScientific
      ? {
          plain: 2,
          small: 5,
          count: 2,
          signed: 2,
          share: 3,
          deviation: 3,
          interval: 2,
          range: 1,
          stacked: 0.7,
          chance: 2,
          power: 0.3,
        }
      : { plain: 9, small: 3, count: 2, signed: 1.5, percent: 2, money: 2, share: 0.3, range: 0.4 },
  );
  return { head: measureHead(dice, writer), align: 'right', wraps: false, value: forms[form] };
}

/** A column of a financial statement. A no-break space follows a currency sign that may be set apart from its amount. */
export function moneyColumn(dice: Dice): Column {
  const amount = numbers(dice, dice.whole(3, 8), dice.pick([0, 0, 2]));
  const [sign, every] = [dice.pick(['', '', '$\u00a0', '$\u00a0', '€\u00a0']), dice.pick([1, 5, 7, 99])];
  const value = (row: number): string =>
    (row % every ? '' : sign) + (dice.chance(0.08) ? '—' : dice.chance(0.18) ? `(${amount()})` : amount());
  return { head: 'Amount', align: 'right', wraps: false, value };
}

export function choiceColumn(dice: Dice, writer: Writer): Column {
  const choices = dice.pick(CHOICES);
  return {
    head: writer.title(1, 3),
    align: dice.pick(['left', 'centre', 'centre']),
    wraps: false,
    value: () => dice.pick(choices),
  };
}

export function keyColumn(dice: Dice, writer: Writer): Column {
  const [year, prefix] = [writer.year(), writer.name().slice(0, 3).toUpperCase()];
  const [head, value] = dice.pick<[string, Column['value']]>([
    ['No.', (row) => `${row + 1}`],
    ['#', (row) => `${row + 1}.`],
    ['Section', (row) => `${(year % 7) + 1}.${row + 1}`],
    ['Year', (row) => `${year + row}`],
    ['Period', (row) => `${year + row}–${String(year + row + 1).slice(2)}`],
    ['Age group', (row) => `${5 * row} to ${5 * row + 4}`],
    ['Code', () => `${prefix}-${dice.whole(10, 9999)}`],
    ['Date', () => writer.date()],
    ['Date', () => `${dice.whole(1, 12)}/${dice.whole(10, 28)}/${year}`],
    ['Name', () => `${writer.name()} ${writer.name()}`],
    ['Study', () => `${writer.name()} et al. [${dice.whole(1, 60)}]`],
    ['Region', () => writer.name()],
    ['Parameter', () => `${writer.name()}_${writer.name()}`.toLowerCase()],
  ]);
  return {
    head: dice.chance(0.6) ? head : writer.title(1, 2),
    align: dice.chance(0.8) ? 'left' : 'centre',
    wraps: false,
    value,
  };
}

export function phraseColumn(writer: Writer, most: number): Column {
  return { head: writer.title(1, 3), align: 'left', wraps: most > 3, value: () => writer.phrase(1, most) };
}

export function proseColumn(dice: Dice, writer: Writer): Column {
  const [bulleted, marker, most] = [
    dice.pick([0, 0, 0.3, 0.9]),
    dice.pick(['•', '•', '-', '–']),
    dice.pick([8, 14, 24]),
  ];
  const isSentences = dice.chance(0.4);
  const value = (): string => {
    if (dice.chance(bulleted)) return dice.several(1, 4, () => `${marker} ${writer.phrase(2, 11)}`).join('\n');
    if (dice.chance(0.1)) return dice.several(2, 3, () => writer.phrase(2, most)).join('\n');
    return isSentences ? `${writer.phrase(most / 2, most + 8)}.` : writer.phrase(2, most);
  };
  return { head: dice.chance(0.5) ? dice.pick(TOPICS) : writer.title(1, 4), align: 'left', wraps: true, value };
}
