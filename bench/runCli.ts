import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { sum } from '../server/util/collections';
import type { PageStats, Region } from '../server/core/page';
import { outputPathsAt } from '../server/results/outputPaths';
import { readRecord } from '../server/results/record';

export const DIST = join(__dirname, '..', 'dist');

const SAMPLE_MS = 250;
// The times in /proc count these ticks.
const TICKS_A_SECOND = 100;

/** What all the processes of a command used. Both figures are 0 without Linux's /proc. */
export interface Usage {
  /** The sum of each process's own peak, and so an upper bound. */
  peakBytes: number;
  cpuSeconds: number;
}

/** Runs the built command. `onResident` gets the bytes that its processes hold together, several times a second. */
export async function runCli(
  args: readonly string[],
  onResident?: (bytes: number) => void,
  sampleMs = SAMPLE_MS,
): Promise<Usage & { status: number | null }> {
  const child = spawn(process.execPath, [join(DIST, 'cli.js'), ...args], { stdio: ['ignore', 'ignore', 'inherit'] });
  const usages = new Map<string, Usage>();
  const sample = (pid: string): number => {
    const status = readProc(`${pid}/status`);
    const bytes = (field: string): number => 1024 * Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)?.[1] ?? 0);
    const [user, system] = readProc(`${pid}/stat`).replace(/.*\) /, '').split(' ').slice(11).map(Number);
    if (bytes('VmHWM') > 0 && system >= 0)
      usages.set(pid, { peakBytes: bytes('VmHWM'), cpuSeconds: (user + system) / TICKS_A_SECOND });
    return bytes('VmRSS') + sum(readProc(`${pid}/task/${pid}/children`).match(/\d+/g) ?? [], sample);
  };
  const sampler = setInterval(() => {
    const resident = sample(String(child.pid));
    onResident?.(resident);
  }, sampleMs);
  const [status] = (await once(child, 'exit').finally(() => clearInterval(sampler))) as [number | null];
  const total = (part: keyof Usage): number => sum([...usages.values()], (usage) => usage[part]);
  return { status, peakBytes: total('peakBytes'), cpuSeconds: total('cpuSeconds') };
}

/** Parses to Markdown in the form of dp-bench's labels, unless `options` say otherwise. */
export function parseFiles(paths: readonly string[], out: string, options: readonly string[]): Promise<number> {
  return parseWith(paths, out, [...'--keep-furniture --tables html --figures none'.split(' '), ...options]);
}

/** Gives the most bytes that were held at once. */
export async function parseWith(paths: readonly string[], out: string, options: readonly string[]): Promise<number> {
  let mostBytes = 0;
  const { status } = await runCli(['parse', ...paths, '--out', out, ...options], (bytes) => {
    mostBytes = Math.max(mostBytes, bytes);
  });
  // Status 1 means that some page failed, and that page scores as empty.
  if (status !== 0 && status !== 1) throw new Error(`pagefork ended with status ${status}`);
  return mostBytes;
}

/** What was written in `out` for a source. What is missing is empty. */
export async function readOutput(
  source: string,
  out: string,
): Promise<{ name: string; markdown: string; regions: Region[]; stats: PageStats[] }> {
  const { name } = parse(source);
  const place = outputPathsAt(join(out, name));
  const pages = (await readRecord(place.record))?.pages ?? [];
  const markdown = existsSync(place.markdown) ? readFileSync(place.markdown, 'utf8') : '';
  return { name, markdown, regions: pages.flatMap(({ regions }) => regions), stats: pages.map(({ stats }) => stats) };
}

function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch {
    return '';
  }
}
