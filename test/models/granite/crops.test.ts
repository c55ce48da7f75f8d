import { expect, test } from 'vitest';
import { readApart, withoutArray } from '../../../server/models/granite/cropReader';
import { cutCrop, planCrops } from '../../../server/models/granite/crops';
import { watching } from '../../support/watch';

const raster = { width: 1536, height: 2048, pixels: new Uint8Array(1536 * 2048 * 3).fill(255) };
const formula = (left, top, width = 300) => ({ kind: 'formula', box: [left, top, left + width, top + 60] });

function plan(...blocks) {
  const hints = { blocks, graphics: [], lines: blocks.map(({ box }) => [{ text: 'x', box, size: 26 }]) };
  return planCrops({ raster, hints, only: blocks.map(({ box }) => box) });
}

test('a small formula gets one tile, and a wide one or a paragraph is left to the page', () => {
  const [small, wide, text] = [formula(400, 480), formula(100, 1100, 1300), { ...formula(100, 1200), kind: 'text' }];
  const { crops, rest } = plan(small, wide, text);
  expect([crops.map(({ box }) => box), rest]).toEqual([[small.box], [wide.box, text.box]]);
  expect(cutCrop(raster, crops[0])).toMatchObject({ width: 512, height: 512 });
});

test('formulas that share a tile of the page are read there', () => {
  expect(plan(formula(50, 50), formula(50, 150), formula(50, 250)).crops).toEqual([]);
});

test('only an array of one cell is taken off a formula', () => {
  const textOf = (text) => withoutArray({ kind: 'formula', text }).text;
  expect(textOf('\\begin{array} { l l } a = b \\end{array}')).toBe('a = b');
  const [open, close] = ['\\begin{array} { c }', '\\end{array}'];
  for (const text of [`${open} a \\\\ b ${close}`, `${open} a & b ${close}`, `${open} a ${close} + ${open} b ${close}`])
    expect(textOf(text)).toBe(text);
});

test('boxes that are read apart come back in order, with the progress and the counts of all', async () => {
  const readerOf = (text, passes) => ({
    async readBoxes(boxes, { report }) {
      const blocks = boxes.map((box) => ({ ...box, text }));
      report({ stage: 'decode', done: 5, finished: blocks });
      return { blocks, raw: text, tokens: 5, passes, branches: boxes.length, drafters: {} };
    },
  });
  const [page, crop, monitor] = [readerOf('page', 9), readerOf('crop', 4), watching()];
  const boxes = [0, 100, 200].map((top) => formula(0, top));
  const reading = await readApart(boxes, [page, crop, page], monitor);
  expect(reading).toMatchObject({ blocks: boxes, tokens: 10, passes: 9, branches: 3 });
  expect(reading.blocks.map(({ text }) => text)).toEqual(['page', 'crop', 'page']);
  expect(monitor.steps.at(-1)).toMatchObject({ done: 10, finished: { length: 3 } });
});
