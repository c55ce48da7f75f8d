import { defineConfig } from 'vitest/config';

const REAL_MODEL = 'test/**/*.model.test.ts';

export default defineConfig({
  test: {
    setupFiles: 'test/support/seed.ts',
    projects: [
      {
        extends: true,
        test: { name: 'quick', include: ['test/**/*.test.ts'], exclude: [REAL_MODEL], testTimeout: 120_000 },
      },
      {
        extends: true,
        test: {
          name: 'model',
          include: [REAL_MODEL],
          globalSetup: 'test/support/realModel.ts',
          // One model takes all the cores.
          fileParallelism: false,
          sequence: { groupOrder: 1 },
          testTimeout: 600_000,
          hookTimeout: 600_000,
        },
      },
    ],
  },
});
