import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { DEFAULT_OPTIONS } from '../../server/api/options';
import { checkpointKey } from '../../server/models/loading/checkpoint';
import { openOnDevice } from '../../server/models/loading/device';
import { ModelHost } from '../../server/pipeline/modelHost';
import { filesIn, folderWith } from '../support/files';
import { watching } from '../support/watch';

vi.mock('../../server/models/store/store', () => ({ obtainModel: async () => ({}) }));
vi.mock('../../server/models/loading/backend', () => ({
  cpuBackend: async () => ({ kernels: { device: 'cpu' }, notes: [] }),
  gpuBackend: async () => Promise.reject(new Error('it was tried')),
}));

let home;
beforeEach(() => void vi.stubEnv('PAGEFORK_HOME', (home = folderWith())));
afterEach(() => vi.unstubAllEnvs());

const permit = { enterModel: async () => {} };

/** A model process whose GPU fails in one method. */
function hostFailingIn(failing, loss = failing === 'load' ? 'crashes' : undefined) {
  const said = [];
  let device;
  const child = {
    crashes: 0,
    hangs: 0,
    isRunning: true,
    stop() {},
    async call(method, input) {
      if (method === 'load') device = input.device === 'cpu' ? 'cpu' : 'gpu';
      if (method !== failing || device === 'cpu') return { device, notes: [] };
      if (loss) child[loss]++;
      throw new Error('the device was lost');
    },
  };
  const host = new ModelHost(child, { log: (text) => said.push(text) });
  const read = async (wanted) => {
    await host.prepare({ ...DEFAULT_OPTIONS, device: wanted }, permit, watching());
    return (await (await host.open({}, DEFAULT_OPTIONS, watching())).read(watching())).device;
  };
  return { host, said, read };
}

test('at auto, a GPU that fails in mid-page asks for another try, on the CPU', async () => {
  const { host, said, read } = hostFailingIn('read');
  await expect(read('auto')).rejects.toThrow('lost');
  expect([host.faults, await read('auto'), host.device]).toEqual([1, 'cpu', 'cpu']);
  expect(said).toEqual(['From here on, only the CPU is used: the device was lost']);
});

test('at auto, a driver that crashes the load costs nothing', async () => {
  expect(await hostFailingIn('load').read('auto')).toBe('cpu');
});

test.each(['load', 'read'])('a GPU that was asked for is never replaced, when %s fails', async (method) => {
  const { read } = hostFailingIn(method);
  for (let attempt = 0; attempt < 2; attempt++) await expect(read('gpu')).rejects.toThrow('lost');
});

/** Says why a new model process would stay on the CPU. */
async function noteOfNextRun() {
  const loader = { key: checkpointKey({}), open: async (backend) => backend };
  return (await openOnDevice({}, { device: 'auto' }, loader, { hasGpuDevice: () => true })).notes.join();
}

test.each([
  ['load', 'crashes'],
  ['read', 'hangs'],
])('a driver that loses the process in %s is not met again for a week', async (method, loss) => {
  await hostFailingIn(method, loss)
    .read('auto')
    .catch(() => {});
  expect(await noteOfNextRun()).toBe('The GPU is not used: in a recent run on it, the device was lost');
  utimesSync(join(home, filesIn(home)[0]), new Date(), new Date(Date.now() - 8 * 86_400_000));
  expect(await noteOfNextRun()).toContain('it was tried');
});

test('an error that the process survives is not held against the next run', async () => {
  await expect(hostFailingIn('read').read('auto')).rejects.toThrow('lost');
  expect(await noteOfNextRun()).toContain('it was tried');
});
