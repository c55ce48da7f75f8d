// Whether time grows in step with the page count, and memory not at all.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { launchChromium } from '../scripts/chromium';
import { outputPathsAt } from '../server/results/outputPaths';
import { readRecord } from '../server/results/record';
import { stopwatch } from '../server/util/stopwatch';
import { writeReport, writeScans } from './pages/manyPages';
import { runCli, type Usage } from './runCli';

const MOST = { time: 12, memory: 1.3 };
const STRETCHES = 5;

export interface Scale {
  /** The longer PDF has ten times as many. */
  pages: number;
  scans: number;
}

const megabytes = (bytes: number): string => `${Math.round(bytes / 1e6)} MB`;

export async function reportScale({ pages, scans }: Scale, out: string, options: readonly string[]): Promise<void> {
  const counts = pages > 0 ? [pages, 10 * pages] : [];
  const browser = await launchChromium();
  try {
    for (const count of counts) await writeReport(browser, join(out, `report${count}.pdf`), count);
    if (scans > 0) await writeScans(browser, join(out, 'scans.pdf'), scans);
  } finally {
    await browser.close();
  }
  if (pages > 0) await reportLengths(counts, out, options);
  if (scans > 0) await reportScans(scans, out, options);
}

async function reportLengths(counts: readonly number[], out: string, options: readonly string[]): Promise<void> {
  const runs = [];
  for (const count of counts) {
    const run = await parse(join(out, `report${count}`), out, ['--effort', 'fast', ...options]);
    const { seconds, cpuSeconds, peakBytes } = run;
    console.log(`${count} pages: ${seconds.toFixed(1)} s, ${cpuSeconds.toFixed(1)} s of CPU, ${megabytes(peakBytes)}`);
    runs.push(run);
  }
  const [short, long] = runs;
  const ratio = (part: keyof typeof short): string => (long[part] / short[part]).toFixed(2);
  console.log(
    `Ten times the pages: ${ratio('seconds')} times the time (at most ${MOST.time}), ` +
      `${ratio('cpuSeconds')} times the CPU time, ${ratio('peakBytes')} times the memory (at most ${MOST.memory})`,
  );
}

/** The most that all processes held at once, in each stretch of the pages. */
async function reportScans(count: number, out: string, options: readonly string[]): Promise<void> {
  const place = outputPathsAt(join(out, 'scans'));
  const peaks = Array<number>(STRETCHES).fill(0);
  let finished = 0;
  const { seconds } = await parse(join(out, 'scans'), out, options, (bytes) => {
    finished = Math.max(finished, savedPages(place.journal));
    const stretch = Math.min(STRETCHES - 1, Math.floor((STRETCHES * finished) / count));
    peaks[stretch] = Math.max(peaks[stretch], bytes);
  });
  const read = (await readRecord(place.record))!.pages.filter(({ stats }) => stats.tokens > 0).length;
  console.log(`${count} scans, of which the model read ${read}, in ${seconds.toFixed(0)} s`);
  console.log(`Memory in each fifth of them: ${peaks.map(megabytes).join(', ')}`);
  console.log(`The last fifth over the second: ${(peaks[STRETCHES - 1] / peaks[1]).toFixed(2)}`);
}

async function parse(
  stem: string,
  out: string,
  options: readonly string[],
  onResident?: (bytes: number) => void,
): Promise<Usage & { seconds: number }> {
  const time = stopwatch();
  const args = ['parse', `${stem}.pdf`, '--out', out, '--no-cache', '--overwrite', ...options];
  const { status, ...usage } = await runCli(args, onResident);
  if (status !== 0) throw new Error(`pagefork ended with status ${status}`);
  return { ...usage, seconds: time() };
}

function savedPages(work: string): number {
  try {
    return readdirSync(join(work, 'pages')).length;
  } catch {
    return 0;
  }
}
