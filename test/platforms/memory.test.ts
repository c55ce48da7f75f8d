import { afterEach, expect, test, vi } from 'vitest';
import { Pipeline } from '../../server/pipeline/pipeline';
import { folderWith } from '../support/files';

const queue = vi.hoisted(() => ({ limits: undefined }));
vi.mock('../../server/pipeline/jobQueue', () => ({
  JobQueue: class {
    constructor(limits) {
      queue.limits = limits;
    }
  },
}));
afterEach(() => vi.unstubAllEnvs().unstubAllGlobals());

test.each([
  ['darwin', false],
  ['linux', true],
])('on %s, a report of 0.1 GB of free memory holds pages back: %s', (platform, isShort) => {
  vi.stubEnv('PAGEFORK_HOME', folderWith());
  new Pipeline('dist');
  vi.stubGlobal('process', { ...process, platform, availableMemory: () => 100e6 });
  expect(queue.limits.isMemoryShort()).toBe(isShort);
});
