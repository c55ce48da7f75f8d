import { expect, test, vi } from 'vitest';
import { isAccelerated } from '../../server/pipeline/acceleration';

test.each([
  [{ server: 'http://127.0.0.1:1', device: 'cpu' }, false, 'cpu', [true, 0]],
  [{ server: '', device: 'gpu' }, false, 'cpu', [true, 0]],
  [{ server: '', device: 'cpu' }, true, 'gpu', [false, 0]],
  [{ server: '', device: 'auto' }, false, 'gpu', [false, 0]],
  [{ server: '', device: 'auto' }, true, 'cpu', [false, 1]],
  [{ server: '', device: 'auto' }, true, 'gpu', [true, 1]],
])('%j, where a GPU is there: %s, and the model takes the %s', async (options, hasGpu, taken, expected) => {
  const load = vi.fn(async () => taken);
  expect([await isAccelerated(options, load, () => hasGpu), load.mock.calls.length]).toEqual(expected);
});
