// Makes up the tables of statistics offices and of government reports, which are less regular than those of papers.
import { partition, range } from 'es-toolkit';
import type { Dice } from '../../generator/dice';
import type { Writer } from '../../generator/writer';
import type { TableContent } from '../typeset/tableContent';
import { placeCells, type CellDraft } from './tables';
import { choiceColumn, keyColumn, measureHead, numberColumn, numbers, patchy, type Column } from './tablesColumns';
import { oneOf } from './wording';

const SORTS = { digest: 10, series: 2.5, framework: 6, strip: 1.5, sparse: 2, folded: 1.5 };
export type OfficialSort = keyof typeof SORTS;

const MONTHS = 'January February March April May June July August September October November December'.split(' ');

interface Order {
  dice: Dice;
  writer: Writer;
  /** The most columns. */
  width: number;
  /** About this many lines. */
  height: number;
}

export function officialTable(
  dice: Dice,
  writer: Writer,
  width: number,
  height: number,
  sort: OfficialSort = dice.weighted(SORTS),
): TableContent {
  const makers = { digest, series, framework, strip, sparse, folded };
  return makers[sort]({ dice, writer, width: Math.max(3, width), height: Math.max(4, height) });
}

/** Adds rows of dashes above the header, under it and at the end. Each is one cell, which the decoder leaves out. */
export function withTypedRules(dice: Dice, { rows, wraps }: TableContent): TableContent {
  const rule = (header: boolean): CellDraft[] => [
    { text: dice.pick(['---', '---', '===']), columnSpan: wraps.length, header },
  ];
  const [head, body] = partition(rows, (cells) => cells.every(({ header }) => header));
  return placeCells([rule(true), ...head, rule(false), ...body, rule(false)], wraps);
}

/** Breaks lines by hand, as a compositor does in a narrow column. */
const broken = (text: string, letters: number): string =>
  text.replace(new RegExp(`(?=.{${letters + 1}})(.{1,${letters}}) `, 'g'), '$1\n');

const blanks = (count: number): CellDraft[] => range(count).map(() => ({ text: '' }));
const valuesOf = (columns: Column[], row: number): CellDraft[] =>
  columns.map(({ value, align }) => ({ text: value(row), align }));

/** Headers on up to three levels, whose groups have any size. Each of the `count` leaves covers `span` columns. */
function headerTree({ dice, writer, height }: Order, stubs: number, count: number, span = 1): CellDraft[][] {
  const depth = count < 2 || height < 6 ? 1 : dice.pick(count < 4 ? [1, 1, 2] : [1, 2, 2, 3]);
  const rows = range(depth).map((): CellDraft[] => []);
  const [bold, align] = [dice.chance(0.5), dice.pick(['centre', 'centre', 'right'] as const)];
  const [letters, most, year] = [dice.pick([8, 11, 14, 99]), dice.pick([0, 2, 4, 7, 9]), writer.year()];
  const head = (text: string, more: Partial<CellDraft>): CellDraft => ({ text, header: true, bold, align, ...more });
  const leaf = (at: number): string =>
    most === 0
      ? `${year + at}`
      : broken(dice.chance(0.3) ? measureHead(dice, writer) : writer.phrase(1, most), letters * span);
  const grow = (level: number, leaves: number): void => {
    for (let at = 0; at < leaves;) {
      const size = level === depth - 1 ? 1 : Math.min(leaves - at, dice.whole(at ? 1 : 2, 3 * (depth - 1 - level) + 1));
      const cell = size === 1 ? head(leaf(at), { rowSpan: depth - level }) : head(writer.phrase(1, 3 * size), {});
      rows[level].push({ ...cell, columnSpan: size * span, ...(size > 1 && { align: 'centre' }) });
      if (size > 1) grow(level + 1, size);
      at += size;
    }
  };
  const corner = dice.chance(0.3) ? '' : broken(writer.phrase(1, dice.pick([2, 6])), 24);
  rows[0].push(head(corner, { rowSpan: depth, columnSpan: stubs, align: dice.pick(['left', 'left', 'centre']) }));
  grow(0, count);
  if (dice.chance(0.15))
    rows.push(
      range(count + 1).map((at) =>
        head(`${at + 1}`, { columnSpan: at ? span : stubs, bold: false, align: at ? align : 'left' }),
      ),
    );
  return rows;
}

function figures({ dice, writer }: Order, count: number): Column[] {
  const align = dice.pick(['right', 'right', 'right', 'centre'] as const);
  const kinds = dice.several(1, 3, () => patchy(dice, numberColumn(dice, writer, false)));
  return range(count).map((at) => ({ ...kinds[at % kinds.length], align }));
}

/** Stubs in a hierarchy, in panels. Each estimate may have its standard error beside it. */
function digest(order: Order): TableContent {
  const { dice, writer, width, height } = order;
  const span = width > 4 && dice.chance(0.2) ? 2 : 1;
  const count = dice.whole(1, Math.max(2, Math.floor((width - 2) / span)));
  const error = numbers(dice, 1, 2);
  const columns = figures(order, count).flatMap((column): Column[] =>
    span === 1 ? [column] : [column, { ...column, value: () => `(${dice.chance(0.1) ? '†' : error()})` }],
  );
  // Stubs that do not wrap by themselves are broken by hand, so that a leader can follow their last line.
  const wraps = dice.chance(count < 4 ? 0.65 : 0.3);
  const [letters, most] = [wraps ? 999 : dice.whole(26, count > 5 ? 34 : 50), dice.pick([3, 5, 9, 14])];
  const [hasPanels, parentsHaveFigures, bold] = [dice.chance(0.25), dice.chance(0.4), dice.chance(0.5)];
  const [colon, child] = [dice.pick(['', '', ':']), oneOf(dice, '|||||- |– |of which: ')];
  const rows = headerTree(order, 1, count, span);
  const nests = dice.pick([0, 0.2, 0.35]);
  for (let [lines, level] = [0, 0]; lines < height - 3;) {
    if (hasPanels && level === 0 && (lines === 0 || dice.chance(0.15))) {
      const panel = { text: writer.phrase(1, 2 * columns.length), align: 'centre', bold } as const;
      rows.push([{ text: '' }, { ...panel, columnSpan: columns.length }]);
    }
    const isParent = level < 3 && lines < height - 6 && dice.chance(level ? nests : 2 * nests);
    const phrase = writer.phrase(1, most);
    const text = broken(level && child ? child + phrase.toLowerCase() : phrase, letters);
    const isBare = isParent && !parentsHaveFigures;
    const cells = isBare ? blanks(columns.length) : valuesOf(columns, rows.length);
    const stub = { text: text + (isBare ? colon : ''), indent: level };
    rows.push([stub, ...cells].map((cell) => ({ ...cell, bold: bold && isParent && level === 0 })));
    lines += text.split('\n').length;
    level = isParent ? level + 1 : dice.chance(0.3) ? dice.whole(0, level) : level;
  }
  return placeCells(rows, [wraps, ...columns.map(() => false)]);
}

/** A time series, which names each year once. */
function series(order: Order): TableContent {
  const { dice, writer, width, height } = order;
  const columns = figures(order, dice.whole(1, width - 2));
  const periods = dice.pick([MONTHS, MONTHS.map((month) => month.slice(0, 3)), ['Q1', 'Q2', 'Q3', 'Q4']]);
  const [year, first] = [writer.year(), dice.whole(0, 3)];
  const body = range(first, first + height - 2).map((at) => [
    { text: at === first || at % periods.length === 0 ? `${year + Math.floor(at / periods.length)}` : '' },
    { text: periods[at % periods.length] },
    ...valuesOf(columns, at),
  ]);
  return placeCells([...headerTree(order, 2, columns.length), ...body], Array<boolean>(columns.length + 2).fill(false));
}

/** Cells of paragraphs and lists. The first columns may reach down over groups of rows. */
function framework({ dice, writer, width, height }: Order): TableContent {
  const count = dice.whole(2, Math.min(6, width));
  const grouped = count > 2 ? dice.pick([0, 0, 1, 1, count > 3 ? 2 : 1]) : 0;
  const marker = dice.pick<(at: number) => string>([
    () => '•',
    () => '–',
    (at) => `${at + 1}.`,
    (at) => `(${'abcd'[at]})`,
  ]);
  const items = (): string => dice.several(1, 4, (at) => `${marker(at)} ${writer.phrase(2, 12)}`).join('\n');
  const wordy = [
    items,
    () => `${writer.phrase(2, 8)}:\n${items()}`,
    () => dice.several(1, 3, () => `${writer.phrase(4, 20)}.`).join('\n'),
    () => dice.several(1, 4, () => writer.phrase(1, 3)).join('\n'),
    () => writer.phrase(2, 14),
  ];
  const columns = range(count).map((at): Column => {
    if (at < Math.max(1, grouped)) return { head: '', align: 'left', wraps: true, value: () => writer.phrase(1, 7) };
    if (count > 2 && dice.chance(0.3)) return dice.pick([keyColumn, choiceColumn])(dice, writer);
    const forms = dice.several(1, 3, () => dice.pick(wordy));
    return patchy(dice, { head: '', align: 'left', wraps: true, value: () => dice.pick(forms)() });
  });
  const [bold, align, hasBands] = [dice.chance(0.3), dice.pick(['left', 'centre'] as const), dice.chance(0.2)];
  const rows: CellDraft[][] = [columns.map(() => ({ text: writer.phrase(1, 5), header: true, bold: true, align }))];
  const group = (column: number): CellDraft[][] => {
    if (column === grouped) return [valuesOf(columns.slice(column), rows.length)];
    const [first, ...rest] = dice.several(1, grouped > 1 ? 2 : 3, () => group(column + 1)).flat();
    return [[{ text: columns[column].value(0), bold, rowSpan: rest.length + 1 }, ...first], ...rest];
  };
  do {
    if (hasBands && dice.chance(0.5)) rows.push([{ text: writer.phrase(2, 12), bold: true, columnSpan: count }]);
    rows.push(...group(0));
  } while (rows.length < Math.max(3, height / 4));
  return placeCells(
    rows,
    columns.map(({ wraps }) => wraps),
  );
}

/** One or two rows under the header. */
function strip(order: Order): TableContent {
  const { dice, writer, width } = order;
  const columns = figures(order, dice.whole(2, width - 1));
  const body = dice.several(1, 2, (row) => [{ text: writer.phrase(1, 5) }, ...valuesOf(columns, row)]);
  const head = headerTree({ ...order, height: dice.pick([2, 2, 9]) }, 1, columns.length);
  return placeCells([...head, ...body], [true, ...columns.map(() => false)]);
}

/** Most cells are blank, at random or away from the diagonal. */
function sparse(order: Order): TableContent {
  const { dice, writer, width, height } = order;
  const columns = figures(order, dice.whole(2, width - 1));
  const [share, mark, isBanded] = [dice.between(0.12, 0.45), oneOf(dice, '||X|x|✓|Yes'), dice.chance(0.3)];
  const body = range(height - 2).map((row) => [
    { text: writer.phrase(1, 6) },
    ...valuesOf(columns, row).map((cell, at): CellDraft => {
      const isFilled = isBanded ? Math.abs(at / columns.length - row / height) < share : dice.chance(share);
      return !isFilled ? { text: '' } : mark ? { text: mark, align: 'centre' } : cell;
    }),
  ]);
  return placeCells([...headerTree(order, 1, columns.length), ...body], [true, ...columns.map(() => false)]);
}

/** A long list that is folded, so that its columns repeat under one header row. */
function folded(order: Order): TableContent {
  const { dice, writer, width, height } = order;
  const part = [keyColumn(dice, writer), ...figures(order, width > 6 ? dice.whole(1, 2) : 1)];
  const folds = range(width > 8 && part.length === 2 ? 3 : 2);
  const head = folds.flatMap(() => part.map(({ head, align }) => ({ text: head, align, header: true, bold: true })));
  const body = range(height - 1).map((row) => folds.flatMap((fold) => valuesOf(part, fold * (height - 1) + row)));
  return placeCells([head, ...body], Array<boolean>(head.length).fill(false));
}
