import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

const REAL_MODEL = 'test/**/*.model.test.ts';
const EDITOR = 'test/editor/*.model.test.ts';
// One file alone leaves cores idle while it installs, draws or waits. More would need more memory.
const FILES_AT_ONCE = 2;
const THREADS_A_FILE = Math.max(1, Math.floor(availableParallelism() / FILES_AT_ONCE));
const SLOW = { globalSetup: 'test/support/realModel.ts', testTimeout: 600_000, hookTimeout: 600_000 };

export default defineConfig({
  test: {
    setupFiles: 'test/support/seed.ts',
    maxWorkers: FILES_AT_ONCE,
    projects: [
      {
        extends: true,
        test: {
          name: 'quick',
          include: ['test/**/*.test.ts'],
          exclude: [REAL_MODEL],
          testTimeout: 120_000,
          hookTimeout: 120_000,
        },
      },
      {
        extends: true,
        test: {
          ...SLOW,
          name: 'model',
          include: [REAL_MODEL],
          exclude: [EDITOR],
          env: { PAGEFORK_MAX_THREADS: String(THREADS_A_FILE) },
        },
      },
      // The browser, the editor and the model take all the cores.
      { extends: true, test: { ...SLOW, name: 'editor', include: [EDITOR], sequence: { groupOrder: 1 } } },
    ],
  },
});
