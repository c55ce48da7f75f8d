// CPU time against other parsers, on pages with ten times the content, and at start-up. It needs Linux's /proc.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { WHOLE_PAGE } from '../../server/core/geometry';
import { cropToPng } from '../../server/input/crop';
import { groupBy, median, sum } from '../../server/util/collections';
import { filesOf } from '../documents';
import { renderFile } from '../inProcess';
import { labelledPages } from '../labelledPages';
import { isHeldOut } from '../report';
import { DIST, parseWith, readOutput } from '../runCli';

export const CPU_PARTS = ['start', 'digital', 'scans', 'large'] as const;

export interface CpuTimeFlags {
  /** A Python that has the peers. */
  python: string;
  /** One in this many of the documents, and of the pages from pixels, is taken. */
  every: number;
  scansEvery: number;
  efforts: string[];
  parts: (typeof CPU_PARTS)[number][];
  /** The `cli.js` of an earlier build, to compare the start with. */
  before?: string;
  out: string;
}

const ONE_PAGE = join(__dirname, '../../samples/note.pdf');
const STARTS = 5;
// The times in /proc count these ticks.
const TICKS_A_SECOND = 100;
// The peers write no pictures, and run on one thread.
const AS_PEERS = '--figures none --threads 1 --no-cache --overwrite'.split(' ');

/** Gives the user and system time of all the processes that `work` starts and waits for, with their own children. */
async function cpuSecondsOf(work: () => unknown): Promise<number> {
  const ticks = (): number =>
    sum(readFileSync('/proc/self/stat', 'utf8').replace(/.*\) /, '').split(' ').slice(13, 15), Number);
  const before = ticks();
  await work();
  return (ticks() - before) / TICKS_A_SECOND;
}

function parseOne(cli: string, path: string, ...options: string[]): Promise<number> {
  return cpuSecondsOf(() => execFileSync(process.execPath, [cli, 'parse', path, ...options], { stdio: 'ignore' }));
}

async function startOf(cli: string): Promise<number> {
  const runs = [];
  // The first run fills the caches, and does not count.
  while (runs.length <= STARTS) runs.push(await parseOne(cli, ONE_PAGE));
  return median(runs.slice(1));
}

/** Every time includes the program's start. Held-out files are left out, since speed is tuned on what is run here. */
export async function reportCpuTime(data: string, flags: CpuTimeFlags): Promise<void> {
  const { parts, every, scansEvery, before, out } = flags;
  const cli = join(DIST, 'cli.js');
  const start = await startOf(cli);
  console.log(`One digital page: ${start.toFixed(2)} s`);
  if (parts.includes('start') && before) {
    const earlier = await startOf(before);
    console.log(
      `  The earlier build: ${earlier.toFixed(2)} s, and this one takes ${(start / earlier).toFixed(2)} of that`,
    );
  }
  if (parts.includes('digital')) {
    const files = ['readoc', 'icdar2013'].flatMap((set) => filesOf(join(data, set)));
    const paths = files.filter(({ index }) => !isHeldOut(index)).filter((_, at) => at % every === 0);
    await compare(
      'readoc and icdar2013',
      paths.map(({ path }) => path),
      ['pymupdf4llm', 'liteparse'],
      flags,
    );
  }
  if (parts.includes('scans')) {
    const paths = [];
    for (const { name, path, index } of labelledPages(join(data, 'dp-bench'), scansEvery)) {
      if (isHeldOut(index)) continue;
      paths.push(join(out, `${name}.png`));
      writeFileSync(paths[paths.length - 1], await cropToPng((await renderFile(path, false)).raster, WHOLE_PAGE));
    }
    await compare('dp-bench from pixels', paths, ['faster-paddle'], flags);
  }
  if (parts.includes('large')) await reportPairs(join(data, 'cases/large'), cli, start);
}

async function compare(title: string, paths: string[], peers: string[], flags: CpuTimeFlags): Promise<void> {
  const { python, efforts, out } = flags;
  const theirs = [];
  for (const peer of peers) {
    const call = [join(__dirname, 'with_parser.py'), peer, join(out, peer), ...paths];
    theirs.push({
      peer,
      seconds: await cpuSecondsOf(() => execFileSync(python, call, { stdio: ['ignore', 'ignore', 2] })),
    });
  }
  for (const effort of efforts) {
    const folder = join(out, effort);
    let mostBytes = 0;
    const own = await cpuSecondsOf(
      async () => (mostBytes = await parseWith(paths, folder, ['--effort', effort, ...AS_PEERS])),
    );
    const pages = (await Promise.all(paths.map((path) => readOutput(path, folder)))).flatMap(({ stats }) => stats);
    const aPage = (seconds: number): string => `${(seconds / pages.length).toFixed(3)} s a page`;
    const modelled = pages.filter(({ tokens }) => tokens > 0).length;
    console.log(
      `${title}, ${effort}: ${aPage(own)} over ${pages.length} pages, of which the model read ${modelled}; ` +
        `${(mostBytes / 1e9).toFixed(2)} GB at most`,
    );
    for (const { peer, seconds } of theirs)
      console.log(`  ${peer}: ${aPage(seconds)}, so Pagefork is ${(seconds / own).toFixed(2)} times as fast`);
  }
}

/** The files are named KIND-COUNT.pdf, and each kind has two counts. */
async function reportPairs(folder: string, cli: string, start: number): Promise<void> {
  const names = readdirSync(folder).sort((a, b) => a.length - b.length);
  for (const [kind, pair] of groupBy(names, (name) => name.split('-')[0])) {
    const seconds = [];
    for (const name of pair) seconds.push((await parseOne(cli, join(folder, name), '--effort', 'fast')) - start);
    const [small, large] = seconds;
    console.log(
      `Ten times the ${kind}: ${(large / small).toFixed(1)} times the time (${small.toFixed(2)} and ${large.toFixed(2)} s beyond the start)`,
    );
  }
}
