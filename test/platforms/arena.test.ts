import { expect, test, vi } from 'vitest';
import { openSession } from '../../kernels/onnx/runtime';

test.each([
  ['darwin', '37.0.0', false],
  ['darwin', undefined, true],
  ['win32', '37.0.0', true],
])('on %s with Electron %s, a session has a memory arena: %s', (platform, electron, hasArena) => {
  const create = vi.fn();
  vi.stubGlobal('process', { ...process, platform, versions: { electron } });
  openSession({ InferenceSession: { create } }, 'graph.onnx', 1);
  vi.unstubAllGlobals();
  expect(create.mock.lastCall[1].enableCpuMemArena).toBe(hasArena);
});
