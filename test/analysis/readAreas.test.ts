import { expect, test } from 'vitest';
import { UNMONITORED } from '../../server/api/progress';
import { lineText } from '../../server/core/lines';
import { Ink } from '../../server/extract/ink/ink';
import { readAreas } from '../../server/extract/ocr/readAreas';

/** Reads a page with two hollow marks side by side, which OCR takes for these characters. */
async function read(text, confidences) {
  const raster = { width: 300, height: 200, pixels: new Uint8Array(300 * 200 * 3).fill(255) };
  for (const left of [102, 122])
    for (let y = 92; y < 108; y++)
      for (const x of [left, left + 7, left + 14]) raster.pixels.fill(0, 3 * (300 * y + x), 3 * (300 * y + x + 2));
  const engine = {
    detect: async () => [{ x: 120, y: 100, length: 44, height: 24, angle: 0 }],
    read: async () => [...text].map((one, at) => ({ text: one, place: 0.25 + at / 2, confidence: confidences[at] })),
  };
  const ocr = { engine, raster, ink: new Ink(raster), monitor: UNMONITORED };
  return (await readAreas([[0, 0, 300, 200]], [], ocr)).map(lineText);
}

test('a Chinese word of two characters is kept where OCR is sure of one', async () => {
  expect(await read('税额', [0.68, 0.97])).toEqual(['税额']);
});

test('two unsure characters are noise', async () => {
  expect(await read('税额', [0.68, 0.7])).toEqual([]);
});
