import { expect, test } from 'vitest';
import { batchedByWidth } from '../../../server/models/ocr/batches';

test('equally wide lines share a run within its limit, and each gets its own result or failure', async () => {
  const runs = [];
  const read = batchedByWidth(async (lines) => {
    runs.push(lines.map(({ name }) => name).join(''));
    if (lines[0].name === 'x') throw new Error('broken');
    return lines.map(({ name }) => name.toUpperCase());
  });
  const widths = { a: 700, b: 80, c: 700, x: 9000, d: 700, e: 80 };
  const results = await Promise.all(
    Object.entries(widths).map(([name, width]) => read({ name, width }).catch(() => '!')),
  );
  expect([results.join(''), runs]).toEqual(['ABC!DE', ['ac', 'd', 'be', 'x']]);
});
