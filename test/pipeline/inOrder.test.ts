import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { inOrder } from '../../server/pipeline/inOrder';

const signal = new AbortController().signal;

test("items overlap within the window, and come in order with only the oldest one's progress", async () => {
  const [told, given] = [[], []];
  let [running, most] = [0, 0];
  const items = inOrder(
    { count: 5, window: () => 3 },
    { signal, onProgress: (index) => told.push(index) },
    async (index, _, tell) => {
      most = Math.max(most, ++running);
      tell(index);
      await setTimeout(20 - 4 * index);
      running--;
      return index;
    },
  );
  for await (const item of items) given.push([item, told.at(-1)]);
  expect([given, most]).toEqual([[0, 1, 2, 3, 4].map((index) => [index, index]), 3]);
});

test('a failure comes after the items before it, and stops those after it', async () => {
  const [given, stopped] = [[], []];
  const items = inOrder({ count: 9, window: () => 3 }, { signal, onProgress() {} }, async (index, own) => {
    if (index === 1) throw new Error('broken');
    return setTimeout(index === 0 ? 10 : 60_000, index, { signal: own }).catch(() => stopped.push(index));
  });
  await expect(async () => {
    for await (const item of items) given.push(item);
  }).rejects.toThrow('broken');
  expect([given, stopped]).toEqual([[0], [2, 3]]);
});
