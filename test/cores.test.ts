import { expect, test } from 'vitest';
import { usableCores } from '../server/util/cores';

/** Eight cores of two threads each. */
const machine =
  (allowed, files = {}) =>
  (path) => {
    const cpu = /cpu(\d+)\/topology/.exec(path)?.[1];
    if (cpu) return cpu < 16 ? `${cpu % 8},${(cpu % 8) + 8}\n` : '';
    return (
      { '/proc/self/status': `Cpus_allowed_list:\t${allowed}\n`, '/proc/self/cgroup': '0::/a/b\n', ...files }[path] ??
      ''
    );
  };

test.each([
  ['hyperthreads', machine('0-15'), 8],
  ['processors that are not there', machine('0-127'), 8],
  ['an affinity', machine('0,2-3,8'), 3],
  ['no quota', machine('0-15', { '/sys/fs/cgroup/a/b/cpu.max': 'max 100000\n' }), 8],
  ["a parent group's quota", machine('0-15', { '/sys/fs/cgroup/a/cpu.max': '250000 100000\n' }), 2],
  ['a quota under one core', machine('0-15', { '/sys/fs/cgroup/cpu.max': '50000 100000\n' }), 1],
  [
    'an old cgroup',
    machine('0-15', {
      '/sys/fs/cgroup/cpu/cpu.cfs_quota_us': '400000\n',
      '/sys/fs/cgroup/cpu/cpu.cfs_period_us': '100000\n',
    }),
    4,
  ],
])('the cores follow %s', (_, read, cores) => expect(usableCores(read, '')).toBe(cores));

test('PAGEFORK_MAX_THREADS lowers the cores, and never raises them', () => {
  expect(['3', '99', '0', 'many'].map((most) => usableCores(machine('0-15'), most))).toEqual([3, 8, 8, 8]);
});
