import { expect, test } from 'vitest';
import { textGridOf, textOf } from '../../server/core/block';
import { adjudicate } from '../../server/verify/adjudicate';
import { checkTable } from '../../server/verify/table';
import { analyseWith, lineAt } from '../support/analysis';
import { GRANITE_PROFILE } from '../support/readings';

const tableOf = (rows) => ({
  kind: 'table',
  rows: rows.map((row) => row.map((text) => ({ text, header: false, rowSpan: 1, columnSpan: 1 }))),
  box: [90, 90, 400, 200],
  flags: [],
});
const draft = {
  ...tableOf([
    ['Site', 'Rain Snow'],
    ['Ridge', '112 14'],
  ]),
  lines: [lineAt(100, 100, 'Site Rain Snow'), lineAt(100, 150, 'Ridge 112 14')],
  reader: 'line-reader',
  needsModel: true,
};

test("the model's grid is taken where it parts columns, and not where it only adds blank ones", () => {
  const parted = tableOf([
    ['Site', 'Rain', 'Snow'],
    ['Ridge', '112', '14'],
  ]);
  expect(checkTable(draft, [parted], GRANITE_PROFILE).rows).toEqual(parted.rows);
  const padded = tableOf([
    ['Site', 'Rain Snow', ''],
    ['Ridge', '112 14', ''],
  ]);
  expect(checkTable(draft, [padded], GRANITE_PROFILE)).toMatchObject({
    rows: draft.rows,
    flags: [{ code: 'structure' }],
  });
});

const cellsAt = (rows) =>
  rows.flatMap((row, y) =>
    row.flatMap((text, x) => (text ? lineAt(100 + 200 * x, 100 + 40 * y, text, 'text-layer') : [])),
  );
const PRINTED = [
  ['Item', 'Paid in', 'Paid out'],
  ['Rent', '', '950.00'],
  ['Salary', '2,400.00', ''],
  ['Water', '', '31.20'],
];
const SHIFTED = PRINTED.with(3, ['Water', '31.20', '']);
const COLLAPSED = PRINTED.map(([label, ...amounts]) => [label, amounts.join(' ').trim()]);

/** Checks a draft of the printed table, which has a doubt about its last amount, against the model's grid. */
function checked(drafted, read) {
  const table = tableOf(drafted);
  const start = textOf(table).indexOf('31.20');
  const flags = [{ code: 'structure', message: 'Which column?', span: { text: '31.20', start, end: start + 5 } }];
  const draft = { ...table, lines: cellsAt(PRINTED), reader: 'text-layer', needsModel: true, flags };
  const candidate = { draft, readings: read ? [{ ...tableOf(read), reader: 'model' }] : [] };
  const block = adjudicate(candidate, analyseWith([]).primitives, GRANITE_PROFILE);
  return {
    rows: textGridOf(block.rows),
    flagged: block.flags.map(({ span }) => textOf(block).slice(span.start, span.end)),
  };
}

test('a doubt about a cell stays until the model gives the same grid, or one that fits the words better', () => {
  expect(checked(PRINTED)).toEqual({ rows: PRINTED, flagged: ['31.20'] });
  expect(checked(PRINTED, PRINTED)).toEqual({ rows: PRINTED, flagged: [] });
  for (const wrong of [SHIFTED, COLLAPSED]) {
    expect(checked(wrong, PRINTED)).toEqual({ rows: PRINTED, flagged: [] });
    expect(checked(PRINTED, wrong)).toEqual({ rows: PRINTED, flagged: ['31.20'] });
  }
});
