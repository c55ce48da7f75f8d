import { defineConfig } from 'vitest/config';

// Under qemu, the page model takes minutes for a strip.
const TIMEOUT_MS = 3_600_000;

export default defineConfig({
  test: {
    include: ['test/platforms/*.emulated.ts'],
    testTimeout: TIMEOUT_MS,
    hookTimeout: TIMEOUT_MS,
    reporters: 'verbose',
  },
});
