// Times the pipeline in this process: by effort, by pages in flight, and until it is ready.
import { median, sum } from '../server/util/collections';
import { DEFAULT_OPTIONS, type ParseOptions } from '../server/api/options';
import type { PageStats } from '../server/core/page';
import { UNMONITORED } from '../server/api/progress';
import { Pipeline } from '../server/pipeline/pipeline';
import { stopwatch } from '../server/util/stopwatch';
import type { LabelledPage } from './labelledPages';
import { describeStats } from './report';
import { DIST } from './runCli';

const UNCACHED: ParseOptions = { ...DEFAULT_OPTIONS, cache: false };
const THOROUGH: ParseOptions = { ...UNCACHED, effort: 'thorough' };
const STARTS = 5;

export async function statsOf(pipeline: Pipeline, path: string, options: ParseOptions): Promise<PageStats[]> {
  const stats: PageStats[] = [];
  for await (const { page } of pipeline.parse({ path, options, signal: UNMONITORED.signal, onProgress: () => {} })) {
    if (page.failure) throw new Error(`${path}: ${page.failure}`);
    stats.push(page.stats);
  }
  return stats;
}

/** Each page is read at every effort in turn, so that a noisy machine slows all alike. */
export async function reportEfforts(pages: readonly LabelledPage[]): Promise<void> {
  const efforts = (['thorough', 'balanced', 'fast'] as const).map((effort) => ({ effort, stats: [] as PageStats[] }));
  const pipeline = new Pipeline(DIST);
  try {
    for (const { path } of pages)
      for (const { effort, stats } of efforts) stats.push(...(await statsOf(pipeline, path, { ...UNCACHED, effort })));
  } finally {
    pipeline.close();
  }
  const seconds = efforts.map(({ stats }) => sum(stats, (page) => page.seconds.total));
  efforts.forEach(({ effort, stats }, at) =>
    console.log(`${effort}: ${(seconds[0] / seconds[at]).toFixed(2)} times as fast  ${describeStats(stats)}`),
  );
}

/** Times each number of pages in flight. It reads from pixels with no OCR engine, on a loaded model. */
export async function reportFlight(pages: readonly LabelledPage[], counts: readonly number[]): Promise<void> {
  const options: ParseOptions = { ...THOROUGH, ocr: 'always', lineReader: 'none' };
  const pipeline = new Pipeline(DIST);
  try {
    await pipeline.prepare(options, UNMONITORED);
    for (const count of counts) {
      pipeline.pagesInFlight = count;
      const time = stopwatch();
      const stats = (await Promise.all(pages.map(({ path }) => statsOf(pipeline, path, options)))).flat();
      const [pageRate, tokenRate] = [stats.length, sum(stats, ({ tokens }) => tokens)].map((done) => done / time());
      console.log(
        `${count} in flight: ${pageRate.toFixed(3)} pages and ${tokenRate.toFixed(0)} tokens a second  ${describeStats(stats)}`,
      );
    }
  } finally {
    pipeline.close();
  }
}

/** The time from no process to a loaded model, with built graphs. */
export async function reportStart(): Promise<void> {
  const starts: number[] = [];
  while (starts.length <= STARTS) {
    const time = stopwatch();
    const pipeline = new Pipeline(DIST);
    await pipeline.prepare(UNCACHED, UNMONITORED).finally(() => pipeline.close());
    starts.push(time());
  }
  const built = starts.slice(1);
  console.log(
    `Ready in ${median(built).toFixed(2)} s (median of ${STARTS}; slowest ${Math.max(...built).toFixed(2)} s)`,
  );
}
