import { expect, onTestFinished, test, vi } from 'vitest';
import { DEFAULT_OPTIONS } from '../../server/api/options';
import { UNMONITORED } from '../../server/api/progress';
import { Pipeline } from '../../server/pipeline/pipeline';
import { folderWith } from '../support/files';
import { fakeModelProcess } from '../support/modelProcess';

vi.mock('../../server/models/store/store', () => ({ obtainModel: async () => ({}) }));

test('an idle model is unloaded on request, and one that a job needs is not', async () => {
  let status;
  const pipeline = new Pipeline(
    folderWith({ 'modelProcess.js': fakeModelProcess('1') }),
    undefined,
    (own) => (status = own),
  );
  onTestFinished(() => pipeline.close());
  await pipeline.prepare(DEFAULT_OPTIONS, UNMONITORED);
  const job = pipeline.prepare(DEFAULT_OPTIONS, UNMONITORED);
  pipeline.closeIfIdle();
  expect(status).toMatchObject({ busy: true, loaded: DEFAULT_OPTIONS.model });
  await job;
  pipeline.closeIfIdle();
  expect(status).toMatchObject({ busy: false, loaded: undefined });
});
