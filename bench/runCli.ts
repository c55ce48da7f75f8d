import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { sum } from '../server/document/collections';
import type { PageStats, Region } from '../server/document/page';
import { placeAt } from '../server/pipeline/outputs/place';
import { readRecord } from '../server/pipeline/outputs/record';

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
  return { status, peakBytes: sum([...peaks.values()], (bytes) => bytes) };
}

/** In the form of dp-bench's labels, unless `options` say otherwise. */
export async function parseFiles(paths: readonly string[], out: string, options: readonly string[]): Promise<void> {
  const { status } = await runCli([
    'parse',
    ...paths,
    '--out',
    out,
    ...'--keep-furniture --tables html --figures none'.split(' '),
    ...options,
  ]);
  // At 1 some page failed, and it scores as empty.
  if (status !== 0 && status !== 1) throw new Error(`pagefork ended with status ${status}`);
}

/** What was written in `out` for a source. What is missing is empty. */
export async function readOutput(
  source: string,
  out: string,
): Promise<{ name: string; markdown: string; regions: Region[]; stats: PageStats[] }> {
  const { name } = parse(source);
  const place = placeAt(join(out, name));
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
