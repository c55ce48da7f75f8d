import { expect, test, vi } from 'vitest';
import { DEFAULT_OPTIONS } from '../../server/api/options';
import { ModelHost } from '../../server/pipeline/modelHost';
import { watching } from '../support/watch';

vi.mock('../../server/models/store/store', () => ({ obtainModel: async () => ({}) }));

const permit = { enterModel: async () => {} };

/** A model process whose GPU fails in one method. */
function hostFailingIn(failing) {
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
      if (method === 'load') child.crashes++;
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
