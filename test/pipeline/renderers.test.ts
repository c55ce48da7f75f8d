import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { DEFAULT_OPTIONS } from '../../server/api/options';
import { Pipeline } from '../../server/pipeline/pipeline';
import { Renderers } from '../../server/pipeline/renderers';
import { read } from '../support/convert';
import { folderWith, makePdf, pageSaying, ROOT } from '../support/files';
import { watching } from '../support/watch';

/** Stand-ins for the processes. Page 13 is a scan, which only `analyse` reads. */
function renderersFor(demand) {
  const children = [];
  const create = () => {
    const child = {
      calls: [],
      isRunning: false,
      stop: () => (child.isRunning = false),
      async call(method, { page }) {
        child.isRunning = true;
        child.calls.push(`${method} ${page}`);
        if (page !== 13) return [{ analysis: { sort: 'digital' } }];
        return method === 'analyse' ? [{ analysis: { sort: 'scan' } }] : undefined;
      },
    };
    children.push(child);
    return child;
  };
  return { renderers: new Renderers(create, () => demand), children };
}

test.each([
  [{ pages: 20, most: 8 }, 1],
  [{ pages: 60, most: 8 }, 2],
  [{ pages: 900, most: 2 }, 2],
  [{ pages: 900, most: 8 }, 3],
])('%o gets %i processes, once a page has proved digital', async (demand, count) => {
  const { renderers } = renderersFor(demand);
  expect(renderers.count).toBe(1);
  await renderers.at(0).analyse({ page: 1 });
  expect(renderers.count).toBe(count);
});

test('a spare process hands a scan to the main one, and ends when the model needs its memory', async () => {
  const demand = { pages: 900, most: 2 };
  const { renderers, children } = renderersFor(demand);
  await renderers.at(1).analyse({ page: 13 });
  expect(renderers.count).toBe(1);
  demand.most = 1;
  await renderers.at(1).analyse({ page: 14 });
  await renderers.at(1).crop({ page: 14 });
  expect(children.map(({ calls, isRunning }) => [calls, isRunning])).toEqual([
    [['analyse 13', 'crop 14'], true],
    [['analyseDigital 13', 'analyseDigital 14'], false],
    [[], false],
  ]);
});

test('two processes share the pages of a long file, and the pages come in order', async () => {
  const texts = Array.from({ length: 60 }, (_, at) => `This is sheet ${at + 1}.`);
  const folder = folderWith({
    'a.pdf': makePdf(texts.map(pageSaying)),
    'inputProcess.js': `require('node:fs').appendFileSync(__dirname + '/starts', 'x');
      require(${JSON.stringify(join(ROOT, 'dist/inputProcess.js'))});`,
  });
  const pipeline = Object.assign(new Pipeline(folder), { mostRenderers: 2 });
  onTestFinished(() => pipeline.close());
  const options = { ...DEFAULT_OPTIONS, lineReader: 'none' };
  const found = [];
  for await (const { page } of pipeline.parse({ ...watching(), path: join(folder, 'a.pdf'), options, onProgress() {} }))
    found.push(page.regions[0].content.text);
  expect(found).toEqual(texts);
  // A machine that is short of memory gets no spare process.
  if (process.availableMemory() > 2e9) expect(read(folder, 'starts')).toBe('xx');
});
