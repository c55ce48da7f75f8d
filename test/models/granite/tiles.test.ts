import { expect, test } from 'vitest';
import { cutTiles } from '../../../server/models/granite/tiles';

const grey = (width, height) => ({ width, height, pixels: new Uint8Array(width * height * 3).fill(40) });

test.each([
  ['A4', 595, 842, 4, 3],
  ['US Letter', 612, 792, 4, 4],
  ['one pixel', 1, 1, 4, 4],
])('%s is stretched over its grid', (_, width, height, rows, columns) => {
  expect(cutTiles(grey(width, height))).toMatchObject({
    rows,
    columns,
    filled: [1, 1],
    tiles: { length: rows * columns + 1 },
  });
});

test('a strip is padded with its background, and not stretched', () => {
  const { rows, columns, filled, tiles } = cutTiles(grey(2048, 40));
  expect({ rows, columns, filled }).toEqual({ rows: 1, columns: 4, filled: [1, 40 / 512] });
  expect(new Set(tiles[0].pixels)).toEqual(new Set([40]));
});

test('tiles that no wanted box touches are white, and the whole page is kept', () => {
  const { tiles } = cutTiles(grey(1536, 2048), [[100, 600, 700, 900]]);
  expect([...tiles.keys()].filter((at) => tiles[at].pixels[0] === 40)).toEqual([3, 4, 12]);
});

test("a small picture is enlarged only to a page's size of letters", () => {
  expect(cutTiles(grey(400, 128), undefined, 16)).toMatchObject({
    rows: 1,
    columns: 4,
    filled: [expect.closeTo(800 / 2048), expect.closeTo(0.5, 1)],
  });
});
