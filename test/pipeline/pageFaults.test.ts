import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { DEFAULT_OPTIONS } from '../../server/api/options';
import { convert } from '../../server/cli/convert';
import { outputPathsAt } from '../../server/results/outputPaths';
import { Pipeline } from '../../server/pipeline/pipeline';
import { read } from '../support/convert';
import { folderWith, makePdf, pageSaying, ROOT } from '../support/files';
import { fakeModelProcess } from '../support/modelProcess';

vi.mock('../../server/models/store/store', () => ({ obtainModel: async () => ({}) }));

const FAULTS = { crashed: 'process.exit(3)', 'did not answer': 'hang()' };
const HANG = `function hang() {
  require('node:fs').writeSync(1, 'hanging');
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
}`;

/** The real one, but for its fault on page 2. */
const renderer = (fault) => `${HANG}
  process.on('message', ({ a: [request] }) => request.input?.page === 2 && ${fault});
  require(${JSON.stringify(join(ROOT, 'dist/inputProcess.js'))});`;

/** It reads nothing, so the analysis's text stands. Its fault is on the page that is taller than it is wide. */
const model = (fault) => HANG + fakeModelProcess(`(input.page.raster.height > input.page.raster.width && ${fault}, 1)`);

test.for(['the renderer', 'the model process'].flatMap((role) => Object.keys(FAULTS).map((how) => [role, how])))(
  'a page on which %s %s is marked, and the others are read',
  async ([role, how]) => {
    const isModel = role !== 'the renderer';
    const tall = { ...pageSaying('Two is here.'), extra: '/CropBox [20 0 110 100]' };
    const folder = folderWith({
      'a.pdf': makePdf([pageSaying('One is here.'), tall, pageSaying('Three is here.')]),
      'inputProcess.js': renderer(isModel ? 'false' : FAULTS[how]),
      'modelProcess.js': model(FAULTS[how]),
    });
    // Only the watchdog of the process that hangs is hurried, so a busy machine fails no sound page.
    const timers = vi.spyOn(globalThis, 'setInterval');
    function hurry() {
      const periods = timers.mock.calls.map(([, ms]) => ms);
      const own = isModel ? Math.max(...periods) : Math.min(...periods);
      const [tick] = timers.mock.calls.findLast(([, ms]) => ms === own);
      for (let ms = 0; ms < (isModel ? 600_000 : 120_000); ms += own) tick();
    }
    const pipeline = new Pipeline(folder, { log: (text) => text === 'hanging' && hurry() });
    onTestFinished(() => {
      pipeline.close();
      timers.mockRestore();
    });
    const { tally } = await convert(pipeline, {
      path: join(folder, 'a.pdf'),
      paths: outputPathsAt(join(folder, 'a')),
      options: { ...DEFAULT_OPTIONS, effort: isModel ? 'thorough' : 'fast', lineReader: 'none' },
      signal: new AbortController().signal,
      onProgress() {},
    });
    expect(tally.failures).toEqual([expect.stringContaining(`page 2: ${role} ${how}`)]);
    expect(read(folder, 'a.md')).toBe('One is here.\n\n<!-- Page 2 could not be read. -->\n\nThree is here.\n');
  },
);

test("the renderer is never sent the server's key, nor the model process a file's password", async () => {
  const spy = (name) => `process.on('message', (message) => require('node:fs').appendFileSync(
    __dirname + '/${name}.log', require('node:util').inspect(message, { depth: 5 })));`;
  const folder = folderWith({
    'a.pdf': makePdf([pageSaying('One is here.')]),
    'inputProcess.js': spy('renderer') + renderer('false'),
    'modelProcess.js': spy('model') + model('false'),
  });
  const pipeline = new Pipeline(folder);
  onTestFinished(() => pipeline.close());
  const options = { ...DEFAULT_OPTIONS, effort: 'thorough', lineReader: 'none', serverKey: 'KEY', password: 'PHRASE' };
  const job = { path: join(folder, 'a.pdf'), options, signal: new AbortController().signal, onProgress() {} };
  for await (const { page } of pipeline.parse(job)) expect(page.failure).toBeUndefined();
  await pipeline.draft(job, 1);
  await pipeline.fetchAll(job);
  expect(read(folder, 'renderer.log')).toContain('PHRASE');
  expect(read(folder, 'renderer.log')).not.toContain('KEY');
  expect(read(folder, 'model.log')).toContain('tolerance');
  expect(read(folder, 'model.log')).not.toContain('PHRASE');
});
