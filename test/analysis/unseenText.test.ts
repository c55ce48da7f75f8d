import { describe, expect, test } from 'vitest';
import { markdownOf, pdfWith, rectangle, regionsOf, table, text } from '../support/typed';

describe('on an A0 sheet', () => {
  const note = (y, words, size, before = '') => `q ${before} BT /F ${size} Tf 100 ${y} Td (${words}) Tj ET Q`;
  const sheet = (content) => pdfWith([note(3200, 'Site plan', 60), content], { size: '2384 3370' });
  const NOTES = Array.from({ length: 8 }, (_, at) => `Note ${at} says that the wall is to be kept as it stands`);

  test.each([
    [4, ''],
    [2, ''],
    [3, '0.6 g'],
  ])('type of %d points is read', async (size, colour) => {
    const regions = await regionsOf(sheet(NOTES.map((words, at) => note(3000 - 1.3 * size * at, words, size, colour))));
    expect(regions.map(({ markdown }) => markdown).join(' ')).toBe(`# Site plan ${NOTES.join(' ')}`);
    expect(regions.flatMap(({ flags }) => flags)).toEqual([]);
  });

  test('a dense block of small type is read whole', async () => {
    const lines = Array.from(
      { length: 60 },
      (_, at) => `Line ${at} ${'of the dense print in the block '.repeat(4)}ends`,
    );
    const regions = await regionsOf(sheet(lines.map((words, at) => note(3000 - 3.2 * at, words, 3))));
    expect(regions.slice(1)).toMatchObject([{ markdown: lines.join(' '), flags: [] }]);
  });

  test('a table of small type is a table', async () => {
    const rows = [['Part', 'Size', 'Count'], ...[1, 2, 3, 4].map((at) => [`Bolt${at}`, `M${at}`, `${11 * at}`])];
    const cells = rows.flatMap((row, y) =>
      row
        .map((cell, x) => `${2 + 40 * x} ${-6 - 8 * y}`)
        .map((shift, x) => note(3000, row[x], 4, `1 0 0 1 ${shift} cm`)),
    );
    const grid = rows.flatMap((row, y) => row.map((_, x) => `0.2 w ${100 + 40 * x} ${2992 - 8 * y} 40 8 re S`));
    expect(await markdownOf(sheet([...cells, ...grid]))).toContain('| Bolt2 | M2 | 22 |');
  });

  test.each([
    ['a speck', note(3000, 'Secret order', 0.8)],
    ['white', note(3000, 'Secret order', 4, '1 g')],
    ['unpainted', note(3000, 'Secret order', 4, '3 Tr')],
    ['under a patch', `${note(3000, 'Secret order', 4)} ${note(2000, 'x', 90, '3 Tr')} 1 g 95 2998 60 7 re f`],
    ['under a triangle', `${note(3000, 'Secret order', 4)} 1 g 0 2900 m 400 2900 l 50 3150 l f`],
  ])('small type that is %s stays out', async (_, hidden) =>
    expect(await markdownOf(sheet(hidden))).not.toMatch(/Secret|order/),
  );
});

describe('text that runs on beyond its cell', () => {
  const LONG = 'Shelf bracket with four screws';
  const rows = [['Code', 'Item', 'Supplier'], ...[1, 2, 3, 4].map((code) => [`A${code}`, '', 'Birch Metals'])];
  // In each row, the edge falls at another place in a letter.
  const start = (row) => 6 + 0.27 * row;
  const clipped = (row) => `q ${rectangle(2 * row, 5, 20.6, -12, 30)} W n ${text(2 * row, LONG, start(row))} Q`;
  const covered = (row) => `${text(2 * row, LONG, start(row) + 2)} q 1 g ${rectangle(2 * row, 20.6, 40, -12, 30)} f Q`;
  const [ruled] = table(rows, [0, 5, 20.7, 36]);
  const [, ...cells] = table(rows, [0, 5, 20, 36]);

  test.each([
    ['clipped', clipped, ruled],
    ['clipped, with no rules', clipped, ''],
    ['covered by the next cell', covered, ruled],
  ])('stays out of the next where it is %s', async (_, draw, lines) => {
    const body = (await markdownOf(pdfWith([[1, 2, 3, 4].map(draw), cells, lines]))).split('\n').slice(2);
    expect(body).toEqual(
      [1, 2, 3, 4].map((code) => expect.stringMatching(`^\\| A${code} \\| Shelf brack[et wi]* \\| Birch Metals \\|$`)),
    );
  });
});
