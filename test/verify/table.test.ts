import { expect, test } from 'vitest';
import { checkTable } from '../../server/verify/table';
import { lineAt } from '../support/analysis';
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
    flags: [{ code: 'uncertain' }],
  });
});
