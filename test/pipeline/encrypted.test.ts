import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { DEFAULT_OPTIONS } from '../../server/api/options';
import { Pipeline } from '../../server/pipeline/pipeline';
import { encryptedPdf, pdfSaying } from '../support/attachments';
import { folderWith, ROOT } from '../support/files';
import { fakeModelProcess } from '../support/modelProcess';

vi.mock('../../server/models/store/store', () => ({ obtainModel: async () => ({}) }));

/** It reads nothing, and gives as its count of tiles whether it was allowed to cache them. */
const MODEL = fakeModelProcess('Number(input.options.cache)');

const TEXT = 'The text is here.';

test('the tiles of an encrypted PDF are not cached, also where it needs no password', async () => {
  const sources = {
    'plain.pdf': pdfSaying(TEXT),
    'locked.pdf': encryptedPdf(TEXT, 'secret'),
    'open.pdf': encryptedPdf(TEXT, ''),
  };
  const folder = folderWith({
    ...sources,
    'inputProcess.js': `require(${JSON.stringify(join(ROOT, 'dist/inputProcess.js'))});`,
    'modelProcess.js': MODEL,
  });
  const pipeline = new Pipeline(folder);
  onTestFinished(() => pipeline.close());
  const cached = [];
  for (const name of Object.keys(sources)) {
    const password = name === 'open.pdf' ? undefined : 'secret';
    const options = { ...DEFAULT_OPTIONS, effort: 'thorough', lineReader: 'none', password };
    const job = { path: join(folder, name), options, signal: new AbortController().signal, onProgress() {} };
    const texts = [];
    for await (const { page } of pipeline.parse(job)) {
      texts.push(...page.regions.map(({ markdown }) => markdown));
      if (page.stats.tiles > 0) cached.push(name);
    }
    expect(texts).toContain(TEXT);
    expect((await pipeline.describe(job)).isEncrypted).toBe(name !== 'plain.pdf');
  }
  expect(cached).toEqual(['plain.pdf']);
});
