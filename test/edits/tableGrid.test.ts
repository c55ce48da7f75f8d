import fc from 'fast-check';
import { expect, test } from 'vitest';
import { editedGrid, isSoundGrid } from '../../server/api/tableGrid';
import { prose, resultOf, table } from './muddled';

const PRINTED = 'Site\tMay\tJune\nRidge\t0\t0\nOld Mill\t0\t41';
const RAIN = table(0.5, PRINTED, 'Site|May|June', 'Ridge|0|0', 'Old Mill|0|41');
const edit = (...edits) => ({ action: 'editTable', regionId: 'p1r1', edits });
const rowsOf = (text) => text.match(/^\| (?!---).*/gm).map((row) => row.slice(2, -2).replaceAll(' | ', '|'));

test('a grid that is opened and left as it is changes no text', async () => {
  const result = resultOf([RAIN]);
  const { text } = result;
  expect(await result.fix(edit())).toBe(text);
});

test('a line is removed, added again and moved, and a typed value goes where its print is', async () => {
  const result = resultOf([RAIN]);
  result.type('| Ridge | 0 | 0 |', '| Ridge | 0 | 8 |');
  expect(rowsOf(await result.fix(edit({ remove: 'columns', line: 2 })))).toEqual([
    'Site|May June',
    'Ridge|0 8',
    'Old Mill|0 41',
  ]);
  expect(rowsOf(await result.fix(edit({ add: 'columns', at: 0.4 })))).toEqual([
    'Site|May|June',
    'Ridge|0|8',
    'Old Mill|0|41',
  ]);
  expect(rowsOf(await result.fix(edit({ move: 'columns', line: 1, to: 0.35 })))[2]).toBe('Old Mill 0||41');
});

test('a value that the user deleted stays out, and one that the parse missed comes in', async () => {
  const result = resultOf([table(0.5, PRINTED, 'Site|May|June', 'Ridge|0|0', 'Old Mill|0|')]);
  result.type('Ridge', '');
  expect(rowsOf(await result.fix(edit()))).toEqual(['Site|May|June', '|0|0', 'Old Mill|0|41']);
});

test('merged cells and a header of two rows need HTML, and pipes come back without them', async () => {
  const result = resultOf([RAIN]);
  const { text } = result;
  const html = await result.fix(edit({ merge: [0, 1, 1, 2] }, { headerRows: 2 }));
  expect(html.match(/<th.*/g)).toEqual([
    '<th>Site</th>',
    '<th colspan="2">May June</th>',
    '<th>Ridge</th>',
    '<th>0</th>',
    '<th>0</th>',
  ]);
  expect(await result.fix(edit({ split: [0, 1, 1, 1] }, { headerRows: 1 }))).toBe(text);
});

test('a flag follows its value to another cell', async () => {
  const flags = [{ code: 'uncertain', message: 'Blurred.', span: { text: '41', start: 35, end: 37 } }];
  const result = resultOf([{ ...RAIN, flags }]);
  await result.fix(edit({ remove: 'rows', line: 2 }));
  expect(result.region('p1r1').flags).toMatchObject([{ span: { text: '41' } }]);
});

test('a table is parted at a row, and its parts and a stray line are merged', async () => {
  const result = resultOf([RAIN, prose('text', 0.56, 'Total\t0\t41', { text: 'Total 0 41' })]);
  const parted = await result.fix({ action: 'split', regionId: 'p1r1', place: { before: 'Old' } });
  expect(parted.split('\n\n').slice(0, 2).map(rowsOf)).toEqual([['Site|May|June', 'Ridge|0|0'], ['Old Mill|0|41']]);
  const merged = await result.fix({ action: 'merge', regionIds: ['p1r1', 'p1r3', 'p1r2'] });
  expect([rowsOf(merged), merged.includes('\n\n')]).toEqual([
    ['Site|May|June', 'Ridge|0|0', 'Old Mill|0|41', 'Total|0|41'],
    false,
  ]);
});

test.each([
  ['lines out of order', { grid: { rows: [0.6, 0.5], columns: [0, 1], headerRows: 1, spans: [] } }, 'must ascend'],
  ['a span outside the table', { edits: [{ merge: [2, 2, 5, 5] }] }, 'must ascend'],
  ['an outer line removed', { edits: [{ remove: 'rows', line: 0 }] }, 'inside the table'],
])('%s is refused', async (_, change, message) => {
  await expect(resultOf([RAIN]).fix({ ...edit(), ...change })).rejects.toThrow(message);
});

test('typed markup that a grid would lose is refused', async () => {
  const result = resultOf([RAIN]);
  result.type('Old Mill', 'Old Mill <!-- shut -->');
  await expect(result.fix(edit({ remove: 'rows', line: 2 }))).rejects.toThrow('would lose');
});

test('every run of edits leaves a sound grid', () => {
  const steps = fc.array(fc.tuple(fc.nat(5), fc.constantFrom('rows', 'columns'), fc.nat(99), fc.nat(99)), {
    maxLength: 20,
  });
  fc.assert(
    fc.property(steps, (all) => {
      let grid = { rows: [0.1, 0.3, 0.5, 0.9], columns: [0.1, 0.3, 0.5, 0.9], headerRows: 1, spans: [] };
      for (const [kind, axis, a, b] of all) {
        const [height, width, count] = [grid.rows.length - 1, grid.columns.length - 1, grid[axis].length];
        const cells = [a % height, b % width, 1 + (b % (height - (a % height))), 1 + (a % (width - (b % width)))];
        const edits = [
          { add: axis, at: a / 100 },
          { move: axis, line: b % count, to: a / 100 },
          { merge: cells },
          { split: cells },
          { headerRows: a % 4 },
          count > 2 && { remove: axis, line: 1 + (a % (count - 2)) },
        ];
        grid = edits[kind] ? editedGrid(grid, edits[kind]) : grid;
        expect(isSoundGrid(grid)).toBe(true);
      }
    }),
  );
});
