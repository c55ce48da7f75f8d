import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { total } from './report';

export const DIST = join(__dirname, '..', 'dist');

const SAMPLE_MS = 250;

/** Runs the built command. `peakBytes` sums each process's own peak, so it is an upper bound. It is 0 without Linux's /proc. */
export async function runCli(args: readonly string[]): Promise<{ status: number | null; peakBytes: number }> {
  const child = spawn(process.execPath, [join(DIST, 'cli.js'), ...args], { stdio: ['ignore', 'ignore', 'inherit'] });
  const peaks = new Map<string, number>();
  const sample = (pid: string): void => {
    const kibibytes = /VmHWM:\s*(\d+)/.exec(readProc(`${pid}/status`))?.[1];
    if (kibibytes) peaks.set(pid, 1024 * Number(kibibytes));
    readProc(`${pid}/task/${pid}/children`).match(/\d+/g)?.forEach(sample);
  };
  const sampler = setInterval(() => sample(String(child.pid)), SAMPLE_MS);
  const [status] = (await once(child, 'exit').finally(() => clearInterval(sampler))) as [number | null];
  return { status, peakBytes: total([...peaks.values()], (bytes) => bytes) };
}

function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch {
    return '';
  }
}
