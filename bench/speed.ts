import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DEFAULT_OPTIONS, type ParseOptions } from '../server/document/options';
import type { PageStats } from '../server/document/page';
import { Pipeline } from '../server/pipeline/pipeline';
import { stopwatch } from '../server/stopwatch';
import type { LabelledPage } from './labelledPages';
import { describeStats, total } from './report';
import { DIST, runCli } from './runCli';

const TUNED: ParseOptions = { ...DEFAULT_OPTIONS, cache: false };
const BASELINE: ParseOptions = { ...TUNED, precision: 'f32', decode: 'serial' };
const STARTS = 5;

const unwatched = { signal: new AbortController().signal, report: (): void => {} };

/** Each page is read both ways in turn, so that a noisy machine slows both alike. */
export async function reportSpeed(pages: readonly LabelledPage[]): Promise<void> {
  const [tuned, baseline] = [TUNED, BASELINE].map((options) => ({
    options,
    pipeline: new Pipeline(DIST),
    stats: [] as PageStats[],
  }));
  const ratio = (from: number): string => {
    const [fast, slow] = [tuned, baseline].map(({ stats }) => total(stats.slice(from), ({ seconds }) => seconds.total));
    return `${(slow / fast).toFixed(2)} times as fast`;
  };
  try {
    for (const { name, path } of pages) {
      const from = tuned.stats.length;
      for (const { options, pipeline, stats } of [tuned, baseline]) {
        for await (const { page, failure } of pipeline.parse({
          path,
          options,
          signal: unwatched.signal,
          onProgress: () => {},
        })) {
          if (failure) throw new Error(`${path}: ${failure}`);
          stats.push(page.stats);
        }
      }
      console.log(`${name}  ${ratio(from)}  ${describeStats(tuned.stats.slice(from))}`);
    }
  } finally {
    for (const { pipeline } of [tuned, baseline]) pipeline.close();
  }
  console.log(`f32, serial: ${describeStats(baseline.stats)}`);
  console.log(`Default:     ${describeStats(tuned.stats)}`);
  console.log(`${pages.length} pages: the default is ${ratio(0)}`);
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
  const { status, peakBytes } = await runCli(['parse', ...pages.map(({ path }) => path), '--out', out, '--no-cache']);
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
  await pipeline.prepare(TUNED, unwatched).finally(() => pipeline.close());
  return time();
}
