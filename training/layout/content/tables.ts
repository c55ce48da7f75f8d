// Makes up the cells of a table.
import type { Dice } from '../../generator/dice';
import type { Writer } from '../../generator/writer';
import type { TableCell, TableContent } from '../typeset/tableContent';
import {
  choiceColumn,
  keyColumn,
  measureHead,
  moneyColumn,
  numberColumn,
  patchy,
  phraseColumn,
  proseColumn,
} from './tablesColumns';
import type { Column } from './tablesColumns';

const SORTS = { counts: 26, results: 22, accounts: 8, prose: 16, records: 16, pairs: 5, ticks: 4, blank: 2, tiny: 2 };
export type TableSort = keyof typeof SORTS;

/** A cell without its row. A missing property has its plain value. */
export type CellDraft = Partial<TableCell> & { text: string };

/** Gives each cell its place, as HTML does. */
export function placeCells(drafts: CellDraft[][], wraps: boolean[]): TableContent {
  const freeFrom = wraps.map(() => 0);
  const rows = drafts.map((cells, row) => {
    let column = 0;
    return cells.map((draft): TableCell => {
      while (freeFrom[column] > row) column++;
      const cell: TableCell = {
        rowSpan: 1,
        columnSpan: 1,
        header: false,
        align: 'left',
        bold: false,
        indent: 0,
        ...draft,
        row,
        column,
      };
      freeFrom.fill(row + cell.rowSpan, column, (column += cell.columnSpan));
      return cell;
    });
  });
  return { rows, wraps };
}

/** The table has two columns or more, and two rows or more. Header rows count towards `maxRows`. */
export function tableContent(
  dice: Dice,
  writer: Writer,
  maxColumns: number,
  maxRows: number,
  sort: TableSort = dice.weighted(SORTS),
): TableContent {
  const upTo = (most: number): number => Math.max(2, Math.min(most, Math.ceil(most * dice.between(0.42, 1))));
  const isNumeric = ['counts', 'results', 'accounts', 'ticks'].includes(sort);
  const count =
    sort === 'tiny' || sort === 'pairs' ? 2 : upTo(Math.min(maxColumns, sort === 'prose' ? 5 : isNumeric ? 99 : 8));
  const height =
    sort === 'tiny'
      ? Math.min(upTo(maxRows), dice.whole(2, 3))
      : Math.max(Math.min(3, maxRows), upTo(maxRows * (sort === 'prose' ? 0.5 : 1)));
  const stubs = count > 3 && height > 4 && dice.chance(sort === 'accounts' ? 0.05 : 0.2) ? 2 : 1;
  const period = isNumeric && count - stubs > 3 ? dice.pick([1, 1, 2, 2, 3]) : 1;
  const columns = [
    ...dice.several(stubs, stubs, () => stubColumn(dice, writer, sort, count)),
    ...dataColumns(dice, writer, sort, count - stubs, period),
  ];
  const isHeadless = dice.chance(sort === 'pairs' ? 0.7 : 0.05);
  const head = isHeadless
    ? []
    : headRows(dice, writer, columns, stubs, period, height > 4 && dice.chance(isNumeric ? 0.5 : 0.15));
  const body = bodyRows(dice, writer, columns, Math.max(1, height - head.length), stubs, isNumeric);
  if (stubs === 1 && count > 2) addQuirk(dice, writer, body, sort);
  return placeCells(
    [...head, ...body],
    columns.map(({ wraps }) => wraps),
  );
}

/** Changes a body without row spans in one of the ways that make real tables irregular. */
function addQuirk(dice: Dice, writer: Writer, body: CellDraft[][], sort: TableSort): void {
  const full = body.filter((cells) => cells.length > 1 && cells.slice(1).some(({ text }) => text));
  const isResults = sort === 'results' ? 1 : 0;
  const quirk = dice.weighted({
    none: 12,
    merged: 1.3,
    highlights: 0.5 + isResults,
    errors: isResults,
    triangle: 0.6 * isResults,
    noteColumn: sort === 'accounts' ? 4 : 0,
    firstOnly: isResults,
  });
  for (const [row, cells] of full.entries()) {
    if (quirk === 'merged' && dice.chance(0.2)) {
      const from = dice.whole(1, cells.length - 2);
      const columnSpan = dice.whole(2, cells.length - from);
      cells.splice(from, columnSpan, { text: writer.phrase(2, 2 * columnSpan), align: 'centre', columnSpan });
    }
    if (quirk === 'highlights') dice.pick(cells).bold = true;
    if (quirk === 'errors' && row % 2)
      cells.forEach((cell, at) => (cell.text = at ? `(${dice.next().toFixed(3)})` : ''));
    if (quirk === 'triangle') for (const cell of cells.slice(row + 2)) cell.text = '';
    if (quirk === 'noteColumn') cells[1].text = dice.chance(0.4) ? `${dice.whole(2, 30)}` : '';
    if (quirk === 'firstOnly' && row % 3) cells[cells.length - 1].text = '';
  }
}

function stubColumn(dice: Dice, writer: Writer, sort: TableSort, count: number): Column {
  if (sort !== 'accounts' && dice.chance(sort === 'records' ? 0.75 : 0.3)) return keyColumn(dice, writer);
  return phraseColumn(writer, dice.pick(count > 8 ? [2, 3, 5] : sort === 'accounts' ? [5, 7, 10] : [2, 3, 4, 6, 10]));
}

/** The columns of numbers repeat after each `period`, as under spanning headers. */
function dataColumns(dice: Dice, writer: Writer, sort: TableSort, count: number, period: number): Column[] {
  const number = (): Column => numberColumn(dice, writer, sort === 'results' && count < 9);
  const mixed = (): Column =>
    dice.pick([
      number,
      number,
      () => keyColumn(dice, writer),
      () => choiceColumn(dice, writer),
      () => phraseColumn(writer, dice.pick([2, 3, 7])),
    ])();
  const each = (make: (at: number) => Column): Column[] => dice.several(count, count, make);
  if (sort === 'prose')
    return each((at) => (at === count - 1 || dice.chance(0.65) ? proseColumn(dice, writer) : patchy(dice, mixed())));
  if (sort === 'pairs') return [{ ...dice.pick([mixed(), proseColumn(dice, writer)]), align: 'left' }];
  if (sort === 'blank') return each(() => ({ ...mixed(), wraps: false, value: () => '' }));
  if (sort === 'records' || sort === 'tiny') return each(() => patchy(dice, mixed()));
  const make =
    sort === 'accounts' ? () => moneyColumn(dice) : sort === 'ticks' ? () => choiceColumn(dice, writer) : number;
  const align = dice.weighted<TableCell['align']>(
    sort === 'accounts'
      ? { right: 1 }
      : sort === 'counts'
        ? { right: 8, centre: 2, left: 0.5 }
        : { right: 1.5, centre: 5, left: 3 },
  );
  const pattern = dice.several(period, period, () => patchy(dice, make()));
  const [isUniform, isYearly, year] = [
    sort === 'accounts' || dice.chance(0.5),
    dice.chance(sort === 'results' ? 0.05 : 0.5),
    writer.year(),
  ];
  return each((at) => {
    if (period > 1)
      return { ...pattern[at % period], align, ...(sort === 'accounts' && { head: `${year - (at % period)}` }) };
    return {
      ...(isUniform ? pattern[0] : patchy(dice, make())),
      align,
      head: isYearly ? `${year + at}` : measureHead(dice, writer),
    };
  });
}

function headRows(
  dice: Dice,
  writer: Writer,
  columns: Column[],
  stubs: number,
  period: number,
  wantsGroups: boolean,
): CellDraft[][] {
  const [bold, isCentred, spansDown] = [dice.chance(0.65), dice.chance(0.4), dice.chance(0.7)];
  const cell = (text: string, more: Partial<TableCell> = {}): CellDraft => ({
    text,
    header: true,
    bold,
    align: 'centre',
    ...more,
  });
  const leaves = columns.map(({ head, align }, at) =>
    cell(at === 0 && dice.chance(0.25) ? '' : head, isCentred && at > 0 ? {} : { align }),
  );
  const dataCount = columns.length - stubs;
  let rows = [leaves];
  if (dataCount > 1 && (wantsGroups || (period > 1 && dice.chance(0.5)))) {
    const isDeep = dataCount > 3 && dice.chance(0.25);
    const [groups, under]: CellDraft[][] = [[], []];
    const year = dice.chance(0.25) ? writer.year() : 0;
    const standAlone = (leaf: CellDraft, into: CellDraft[], depth: number): void => {
      into.push(spansDown ? { ...leaf, rowSpan: depth } : cell(''));
      if (!spansDown) under.push(leaf);
    };
    const top: CellDraft[] = [];
    for (const leaf of leaves.slice(0, stubs)) {
      standAlone(leaf, isDeep ? top : groups, isDeep ? 3 : 2);
      if (isDeep && !spansDown) groups.push(cell(''));
    }
    for (let at = stubs; at < leaves.length;) {
      const wanted = period > 1 ? period : dice.whole(at > stubs ? 1 : 2, 5);
      const span = Math.min(wanted, leaves.length - at);
      if (span === 1) standAlone(leaves[at], groups, 2);
      else {
        groups.push(cell(year ? `${year + groups.length}` : writer.phrase(1, span + 2), { columnSpan: span }));
        under.push(...leaves.slice(at, at + span));
      }
      at += span;
    }
    rows = isDeep ? [[...top, cell(writer.phrase(2, 6), { columnSpan: dataCount })], groups, under] : [groups, under];
  }
  const unit = dice.pick(['%', '$’000', '£m', 'No.', '(000)', '']);
  if (dataCount > 1 && dice.chance(0.1))
    rows.push(leaves.map(({ align }, at) => cell(at < stubs ? '' : unit || `(${at})`, { align, bold: false })));
  if (dice.chance(0.04)) rows.unshift([cell(writer.title(2, 6), { columnSpan: columns.length })]);
  return rows;
}

function bodyRows(
  dice: Dice,
  writer: Writer,
  columns: Column[],
  height: number,
  stubs: number,
  isNumeric: boolean,
): CellDraft[][] {
  const hasSections = height > 4 && stubs === 1 && dice.chance(isNumeric ? 0.4 : 0.15);
  const section = { text: '', bold: dice.chance(0.7), align: dice.chance(0.2) ? 'centre' : 'left' } as const;
  const sectionsSpan = section.align === 'centre' || dice.chance(0.5);
  const [indent, hasSubtotals] = [dice.chance(0.65) ? 1 : 0, isNumeric && dice.chance(0.3)];
  const [hasBoldStubs, hasTotal, isRanked] = [
    dice.chance(0.14),
    isNumeric && dice.chance(0.4),
    isNumeric && height > 4 && dice.chance(0.15),
  ];
  // The columns whose cells reach down over a whole group of rows.
  const spanning = stubs === 2 ? [0, ...(dice.chance(0.2) ? [columns.length - 1] : [])] : [];
  const spansDown = dice.chance(0.8);
  const rows: CellDraft[][] = [];
  let count = 0;
  const plainRow = (): CellDraft[] => {
    const row = count++;
    return columns.map(({ value, align }, at) => ({ text: value(row), align, bold: at === 0 && hasBoldStubs }));
  };
  const totalRow = (text: string): CellDraft[] =>
    plainRow().map((cell, at) => ({ ...cell, bold: true, ...(at < stubs && { text: at ? '' : text }) }));
  const end = height - (hasTotal && height > 2 ? 1 : 0);
  while (rows.length < end) {
    if (hasSections && end - rows.length > 1) {
      const first = { ...section, text: writer.phrase(1, sectionsSpan ? 7 : 3) + (dice.chance(0.2) ? ':' : '') };
      rows.push(
        sectionsSpan ? [{ ...first, columnSpan: columns.length }] : columns.map((_, at) => (at ? { text: '' } : first)),
      );
    }
    const size = Math.min(end - rows.length, dice.whole(stubs === 2 ? 1 : 2, stubs === 2 ? 4 : 7));
    for (let at = 0; at < size; at++) {
      const cells =
        hasSections && hasSubtotals && at > 1 && at === size - 1
          ? totalRow(`Total ${writer.phrase(1, 3).toLowerCase()}`)
          : plainRow();
      cells[0].indent = hasSections ? indent : isRanked && stubs === 1 ? Math.min(at, dice.whole(1, 2)) : 0;
      rows.push(
        cells.flatMap((cell, column) => {
          if (!spanning.includes(column)) return cell;
          if (spansDown) return at ? [] : { ...cell, rowSpan: size };
          return at ? { text: '' } : cell;
        }),
      );
    }
  }
  if (end < height) rows.push(totalRow(dice.pick(['Total', 'Total', 'TOTAL', 'All', 'Average', 'Grand total'])));
  return rows;
}
