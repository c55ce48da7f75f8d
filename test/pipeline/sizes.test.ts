// A digital page is analysed from a quick rendering, and drawn large only for OCR and the model.
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { DEFAULT_OPTIONS } from '../../server/api/options';
import { openEnlarged } from '../../server/pipeline/enlarged';
import { Pipeline } from '../../server/pipeline/pipeline';
import { enlargedOcr } from '../../server/workers/enlargedOcr';
import { ROOT, sample } from '../support/files';
import { watching } from '../support/watch';

const [SMALL, LARGE] = [
  { width: 990, height: 1280 },
  { width: 1582, height: 2048 },
];
const near = (numbers) => numbers.map((number) => expect.closeTo(number, 6));

test('a plain digital page has the very same regions at `fast` and at `balanced`', async () => {
  const pipeline = new Pipeline(join(ROOT, 'dist'));
  onTestFinished(() => pipeline.close());
  const results = [];
  for (const effort of ['fast', 'balanced']) {
    const options = { ...DEFAULT_OPTIONS, effort, lineReader: 'none' };
    for await (const { page } of pipeline.parse({ ...watching(), path: sample('note.pdf'), options, onProgress() {} }))
      results.push(page.regions);
  }
  expect(results[0].length).toBeGreaterThan(1);
  expect(results[1]).toEqual(results[0]);
});

test("the model gets boxes in its raster's pixels, and its own come back in those of the analysis", async () => {
  const box = [99, 128.1, 495, 640.7];
  const enlarged = near([158.2, 204.96, 791, 1025.12]);
  const hints = { lines: [[{ text: 'tide', box, size: 10 }]], graphics: [box], blocks: [{ kind: 'text', box }] };
  const given = {};
  const page = await openEnlarged({ raster: LARGE, hints, only: [box] }, SMALL, async (input) => {
    Object.assign(given, input);
    return {
      read: async () => ({ blocks: [{ box: [0, 0, 791, 2048] }] }),
      async readBoxes(blocks, { report }) {
        given.asked = blocks;
        report({ stage: 'decode', done: 1, finished: blocks });
        return { blocks };
      },
    };
  });
  const monitor = watching();
  expect((await page.readBoxes([{ box }], monitor)).blocks).toEqual([{ box }]);
  expect(monitor.steps[0].finished).toEqual([{ box }]);
  expect((await page.read(monitor)).blocks).toEqual([{ box: near([0, 0, 495, 1280]) }]);
  expect(given).toMatchObject({
    only: [enlarged],
    asked: [{ box: enlarged }],
    hints: { lines: [[{ box: enlarged, size: 16 }]], graphics: [enlarged], blocks: [{ box: enlarged }] },
  });
});

test('OCR looks at the large rendering, and answers in the pixels of the small one', async () => {
  const line = { x: 791, y: 1024, length: 158.2, height: 32, angle: 0.1 };
  const calls = [];
  const engine = enlargedOcr(
    { detect: async (...call) => calls.push(call) && [line], read: async (...call) => calls.push(call) && [] },
    async () => LARGE,
  );
  const [found] = await engine.detect(SMALL, [0, 0, 495, 640], 2);
  await engine.read(SMALL, found);
  expect(Object.values(found)).toEqual(near([495, 640, 99, 20, 0.1]));
  expect(calls[0]).toEqual([LARGE, near([0, 0, 791, 1024]), 1.25]);
  expect([calls[1][0], Object.values(calls[1][1])]).toEqual([LARGE, near(Object.values(line))]);
});
