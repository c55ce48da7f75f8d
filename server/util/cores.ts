import { readFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { posix } from 'node:path';

/** Returns a file's text, or the empty string if the system has no such file. */
type Read = (path: string) => string;

function readSystemFile(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

/**
 * Counts the physical cores that this process may keep busy, within its affinity and its container's quota.
 * It returns 0 if only ONNX Runtime can tell, which then takes all the physical cores.
 */
export function usableCores(read: Read = readSystemFile, most = process.env.PAGEFORK_MAX_THREADS): number {
  const cores = systemCores(read);
  return most && /^[1-9]\d*$/.test(most) ? Math.min(Number(most), cores || availableParallelism()) : cores;
}

function systemCores(read: Read): number {
  const allowed = /Cpus_allowed_list:\s*(\S+)/.exec(read('/proc/self/status'))?.[1];
  if (!allowed) return availableParallelism() < cpus().length ? availableParallelism() : 0;
  const threads = allowed.split(',').flatMap((range) => {
    const [first, last = first] = range.split('-').map(Number);
    return Array.from({ length: last - first + 1 }, (_, at) => first + at);
  });
  const siblings = threads.map((cpu) => read(`/sys/devices/system/cpu/cpu${cpu}/topology/thread_siblings_list`));
  // The list may name processors that are not there, and those have no topology.
  const cores =
    new Set(siblings.filter((list) => list !== '')).size || Math.min(threads.length, availableParallelism());
  return Math.max(1, Math.min(cores, Math.floor(quota(read))));
}

/** Counts the usable cores, and falls back on the system's count of processors. */
export function coreCount(): number {
  return usableCores() || availableParallelism();
}

/** Returns the CPU quota in cores, which is the least that any cgroup up to the root sets. */
function quota(read: Read): number {
  const limits = [['cpu.cfs_quota_us', 'cpu.cfs_period_us'].map((name) => read(`/sys/fs/cgroup/cpu/${name}`))];
  for (let group = /^0::(\/.*)$/m.exec(read('/proc/self/cgroup'))?.[1] ?? '/'; ; group = posix.dirname(group)) {
    limits.push(read(posix.join('/sys/fs/cgroup', group, 'cpu.max')).split(' '));
    if (group === '/') break;
  }
  return Math.min(...limits.map(([time, period]) => Number(time) / Number(period)).filter((cores) => cores > 0));
}
