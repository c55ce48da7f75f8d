import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { convertGranite } from '../../../scripts/gguf/granite';
import { DEFAULT_OPTIONS } from '../../../server/api/options';
import { UNMONITORED } from '../../../server/api/progress';
import { obtainModel } from '../../../server/models/store/store';
import { Pipeline } from '../../../server/pipeline/pipeline';
import { pagefork } from '../../support/cli';
import { folderWith, makePdf, ROOT } from '../../support/files';
import { llamaServer } from '../../support/llamaServer';

const LINES = ['The river gauge is read every morning.', 'Invoice 4471 is due in March.'];
const content = LINES.map((line, at) => `BT /F 7 Tf 40 ${70 - 40 * at} Td (${line}) Tj ET`).join('\n');

test.runIf(process.platform === 'linux')('llama-server reads a page and a box with the default model', async () => {
  const folder = folderWith({ 'a.pdf': makePdf([{ content }]) });
  const [path, model, projector] = ['a.pdf', 'model.gguf', 'mmproj.gguf'].map((name) => join(folder, name));
  convertGranite(await obtainModel(DEFAULT_OPTIONS.model, {}, UNMONITORED), { model, projector });
  const url = await llamaServer('-m', model, '--mmproj', projector, ...'--api-key k3 --special -c 1024'.split(' '));

  const call = ['parse', path, '--server', url, '--ocr', 'always', '--line-reader', 'none', '--format', 'json'];
  expect((await pagefork(call)).stderr).toContain('set its key');
  const { status, stdout, stderr } = await pagefork(call, { env: { PAGEFORK_SERVER_KEY: 'k3' } });
  expect(status, stderr).toBe(0);
  const [{ regions, stats }] = JSON.parse(stdout).pages;
  // A lone line is as likely to be taken for a heading.
  const read = regions.map(({ markdown, reader }) => [markdown.replace(/^#+ /, ''), reader]);
  expect(read).toEqual(LINES.map((line) => [line, 'model']));
  expect([regions[1].box[1], stats.device]).toEqual([expect.closeTo(0.65, 1), 'server']);

  const pipeline = new Pipeline(join(ROOT, 'dist'));
  onTestFinished(() => pipeline.close());
  const options = { ...DEFAULT_OPTIONS, server: url, serverKey: 'k3', ocr: 'always', lineReader: 'none' };
  const job = { path, options, signal: UNMONITORED.signal, onProgress: () => {} };
  const { regions: inBox } = await pipeline.readBox(job, { page: 1, id: 'p1r2', box: regions[1].box, kind: 'text' });
  expect(inBox.map(({ markdown }) => markdown)).toEqual([LINES[1]]);
});
