import { expect, test } from 'vitest';
import { lineText } from '../../server/core/lines';
import { Ink } from '../../server/extract/ink/ink';
import { withLoneSigns } from '../../server/extract/ocr/loneSigns';
import { onePage, render } from '../input/support';
import { lineAt, SIZE } from '../support/analysis';

// A point is a pixel, and lengths run down from the top, as the lines' do.
const HEIGHT = 600;
const show = (x, y, text) => `BT /F ${SIZE} Tf ${x} ${HEIGHT - y - 0.78 * SIZE} Td (${text}) Tj ET`;
const WORDS = [
  [100, 100, 'Item'],
  [400, 100, 'Change'],
  [100, 140, 'Plums'],
];

/** The texts that are added, where the cell under "Change" holds `content` and the OCR engine gave `read` for it. */
async function cellWith(content, read = []) {
  const page = onePage({ size: `800 ${HEIGHT}`, content: [...WORDS.map((word) => show(...word)), content].join('\n') });
  const { raster } = await render(page, { longestSide: 800 });
  const lines = [...WORDS.map((word) => lineAt(...word)), ...read];
  return withLoneSigns(lines, [[0, 0, 800, HEIGHT]], new Ink(raster))
    .slice(WORDS.length)
    .map(lineText);
}

// The codes are Mac OS Roman's, which pdf.js gives this font.
test.each([
  ['-', '-'],
  ['–', '\\320'],
  ['—', '\\321'],
])('a lone %s is kept, whether the line reader missed it or read a 1', async (dash, code) => {
  expect(await cellWith(show(400, 140, code))).toEqual([dash]);
  expect(await cellWith(show(400, 140, code), [lineAt(400, 140, '1')])).toEqual([dash]);
});

test.each([
  ['✓', '402 452 m 406 445 l 415 459 l S'],
  ['✗', '402 445 m 414 459 l 402 459 m 414 445 l S'],
])('a lone %s is kept', async (sign, path) => {
  expect(await cellWith(`2 w ${path}`)).toEqual([sign]);
});

test.each(['1', 'X', '-4', '='])('%s stays as it was read', async (text) => {
  expect(await cellWith(show(400, 140, text), [lineAt(400, 140, text)])).toEqual([text]);
});

test.each([
  ['a full stop', show(400, 140, '.')],
  ['an underscore', show(400, 140, '_')],
  ['a mark in the margin', show(700, 140, '-')],
])('%s is no dash', async (_, content) => {
  expect(await cellWith(content)).toEqual([]);
});
