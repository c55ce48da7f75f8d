import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { transformBox, WHOLE_PAGE } from '../../server/core/geometry';
import { Ink } from '../../server/extract/ink/ink';
import { cutIntoSlices, sliceWith } from '../../server/analysis/slices';
import { onePage, render } from '../input/support';
import { pagefork } from '../support/cli';
import { folderWith } from '../support/files';

/** A block of 8 by 14 pixels at each place. */
function blocksIn(width, height, places) {
  const pixels = new Uint8Array(width * height * 3).fill(255);
  for (const [x, y] of places)
    for (let row = y; row < y + 14; row++) pixels.fill(0, 3 * (row * width + x), 3 * (row * width + x + 8));
  return { width, height, pixels };
}
const range = (from, to, step) => Array.from({ length: Math.ceil((to - from) / step) }, (_, at) => from + at * step);
const grid = (xs, ys) => xs.flatMap((x) => ys.map((y) => [x, y]));

test.each([
  ['one column', 400, 5000, grid(range(20, 380, 12), range(20, 4960, 22))],
  [
    'two columns with no gap in common',
    400,
    5000,
    [...grid(range(20, 170, 12), range(20, 4960, 22)), ...grid(range(220, 380, 12), range(31, 4960, 22))],
  ],
  [
    'panels side by side',
    5000,
    400,
    grid(
      range(20, 4960, 12).filter((x) => x % 500 < 400),
      range(20, 360, 22),
    ),
  ],
])('every mark of %s is whole, and in one slice', (_, width, height, places) => {
  const slices = cutIntoSlices({ raster: blocksIn(width, height, places) });
  const found = slices.flatMap(({ raster, toPage }) =>
    new Ink(raster).marks.map(({ box }) =>
      [box[0] + toPage[4] * width, box[1] + toPage[5] * height, box[2] - box[0], box[3] - box[1]]
        .map(Math.round)
        .join(),
    ),
  );
  expect(slices.length).toBeGreaterThan(2);
  expect(found.sort()).toEqual(places.map((place) => `${place},8,14`).sort());
});

test('lines that run the length of a wide page are not cut', () => {
  const raster = blocksIn(5000, 200, grid(range(20, 4960, 12), [20, 42]));
  expect(cutIntoSlices({ raster }).map(({ isOverlong }) => isOverlong)).toEqual([true]);
});

test('the slice for a box holds it', () => {
  const { raster, toPage } = sliceWith({ raster: blocksIn(400, 10_000, []) }, [0.1, 0.5, 0.9, 0.52]);
  expect([raster.height, transformBox(toPage, WHOLE_PAGE)]).toEqual([
    1400,
    [0, 0.44, 1, 0.58].map((side) => expect.closeTo(side)),
  ]);
});

test('a tall screenshot keeps its own pixels', async () => {
  const image = await sharp({ create: { width: 800, height: 12_000, channels: 3, background: 'white' } })
    .png()
    .toBuffer();
  const { raster, isLong } = await render(image, { longestSide: 2048 });
  expect([raster.width, raster.height, isLong]).toEqual([800, 12_000, true]);
});

test('each line of a very tall PDF is in the Markdown once, with its box on the whole page', async () => {
  const lines = range(0, 150, 1).map((at) => ({ text: `Entry ${at} of the log`, y: 5940 - 39 * at }));
  const content = lines.map(({ text, y }) => `BT /F 10 Tf 40 ${y} Td (${text}) Tj ET`).join('\n');
  const cwd = folderWith({ 'roll.pdf': onePage({ size: '500 6000', content }) });
  await pagefork(['parse', 'roll.pdf', '--effort', 'fast', '--line-reader', 'none', '--out', '.'], { cwd });
  const [markdown, record] = ['roll.md', 'roll.pagefork.json'].map((name) => readFileSync(join(cwd, name), 'utf8'));
  expect(markdown.match(/Entry \d+ of the log/g)).toEqual(lines.map(({ text }) => text));
  const { regions } = JSON.parse(record).pages[0];
  for (const { text, y } of lines) {
    const { box } = regions.find((region) => region.markdown.includes(text));
    expect([box[1] < 1 - (y + 3) / 6000, box[3] > 1 - (y + 3) / 6000]).toEqual([true, true]);
  }
});
