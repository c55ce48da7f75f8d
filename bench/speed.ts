import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sum } from '../server/document/collections';
import { DEFAULT_OPTIONS, type ParseOptions } from '../server/document/options';
import type { PageStats } from '../server/document/page';
import { Pipeline } from '../server/pipeline/pipeline';
import { stopwatch } from '../server/stopwatch';
import type { LabelledPage } from './labelledPages';
import { describeStats, UNWATCHED } from './report';
import { DIST, runCli } from './runCli';

const UNCACHED: ParseOptions = { ...DEFAULT_OPTIONS, cache: false };
const THOROUGH: ParseOptions = { ...UNCACHED, effort: 'thorough' };
const STARTS = 5;

export function reportSpeed(pages: readonly LabelledPage[]): Promise<void> {
  return compare(pages, {
    'f32, serial': { ...THOROUGH, precision: 'f32', decode: 'serial' },
    'int8, speculative': THOROUGH,
  });
}

export function reportEfforts(pages: readonly LabelledPage[]): Promise<void> {
  return compare(pages, { thorough: THOROUGH, balanced: UNCACHED, fast: { ...UNCACHED, effort: 'fast' } });
}

/** Each page is read in every way in turn, so that a noisy machine slows all alike. The first way is the baseline. */
async function compare(pages: readonly LabelledPage[], ways: Record<string, ParseOptions>): Promise<void> {
  const runs = Object.entries(ways).map(([name, options]) => ({
    name,
    options,
    pipeline: new Pipeline(DIST),
    stats: [] as PageStats[],
  }));
  try {
    for (const { path } of pages) {
      for (const { options, pipeline, stats } of runs) {
        for await (const { page } of pipeline.parse({
          path,
          options,
          signal: UNWATCHED.signal,
          onProgress: () => {},
        })) {
          if (page.failure) throw new Error(`${path}: ${page.failure}`);
          stats.push(page.stats);
        }
      }
    }
  } finally {
    for (const { pipeline } of runs) pipeline.close();
  }
  const seconds = runs.map(({ stats }) => sum(stats, (page) => page.seconds.total));
  runs.forEach(({ name, stats }, at) =>
    console.log(`${name}: ${(seconds[0] / seconds[at]).toFixed(2)} times as fast  ${describeStats(stats)}`),
  );
}

/** The time from no process to a loaded model, and the memory of a whole run. Both are with built graphs. */
export async function reportFootprint(pages: readonly LabelledPage[]): Promise<void> {
  await secondsToReady();
  const starts: number[] = [];
  while (starts.length < STARTS) starts.push(await secondsToReady());
  starts.sort((a, b) => a - b);
  console.log(
    `Ready in ${starts[STARTS >> 1].toFixed(2)} s (median of ${STARTS}; slowest ${starts[STARTS - 1].toFixed(2)} s)`,
  );

  const out = mkdtempSync(join(tmpdir(), 'pagefork-bench-'));
  const { status, peakBytes } = await runCli([
    'parse',
    ...pages.map(({ path }) => path),
    '--out',
    out,
    '--no-cache',
    '--effort',
    'thorough',
  ]);
  rmSync(out, { recursive: true });
  if (status !== 0) throw new Error(`pagefork ended with status ${status}`);
  console.log(
    peakBytes > 0
      ? `Peak memory of all processes: ${(peakBytes / 1e9).toFixed(2)} GB`
      : 'Memory is measured only on Linux',
  );
}

async function secondsToReady(): Promise<number> {
  const time = stopwatch();
  const pipeline = new Pipeline(DIST);
  await pipeline.prepare(UNCACHED, UNWATCHED).finally(() => pipeline.close());
  return time();
}
