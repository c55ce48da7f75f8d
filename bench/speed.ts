// The product against its own f32 serial reading, and against other programs, by wall time.
import { exec } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { median } from '../server/util/collections';
import { WHOLE_PAGE } from '../server/core/geometry';
import { cropToPng } from '../server/input/crop';
import { cutTiles } from '../server/models/granite/tiles';
import { stopwatch } from '../server/util/stopwatch';
import { renderFile, shippedGranite } from './inProcess';
import type { LabelledPage } from './labelledPages';
import { describeStats } from './report';
import { readOutput, runCli } from './runCli';

const FROM_PIXELS = '--effort thorough --no-cache --ocr always --line-reader none --overwrite'.split(' ');
const BASELINE = '--precision f32 --decode serial'.split(' ');
const TIMED_TILES = 5;

/** In `command`, `{image}` stands for the page as a PNG. The command prints its reading. */
export interface Peer {
  name: string;
  command: string;
}

async function parse(
  pages: readonly LabelledPage[],
  out: string,
  options: readonly string[] = [],
): Promise<{ seconds: number; peakBytes: number }> {
  const time = stopwatch();
  const { status, peakBytes } = await runCli([
    'parse',
    ...pages.map(({ path }) => path),
    '--out',
    out,
    ...FROM_PIXELS,
    ...options,
  ]);
  if (status !== 0) throw new Error(`pagefork ended with status ${status}`);
  return { seconds: time(), peakBytes };
}

const ratio = (slow: number, quick: number): string => `${(slow / quick).toFixed(2)} times as fast`;

/** Every time includes the program's start. */
export async function reportSpeed(pages: readonly LabelledPage[], out: string): Promise<void> {
  const seconds: number[] = [];
  for (const [name, options] of [
    ['default', []],
    ['f32-serial', BASELINE],
  ] as const) {
    const run = await parse(pages, join(out, name), options);
    const outputs = await Promise.all(pages.map(({ path }) => readOutput(path, join(out, name))));
    const memory = run.peakBytes > 0 ? `, ${(run.peakBytes / 1e9).toFixed(2)} GB at most` : '';
    console.log(
      `${name}: ${(run.seconds / pages.length).toFixed(2)} s a page${memory}  ${describeStats(outputs.flatMap(({ stats }) => stats))}`,
    );
    seconds.push(run.seconds);
  }
  console.log(`Against f32 serial, on ${pages.length} pages: ${ratio(seconds[1], seconds[0])}`);
}

/** Each page is a run of its own, by each program in turn. */
export async function reportPeers(peers: readonly Peer[], pages: readonly LabelledPage[], out: string): Promise<void> {
  const totals = [0, ...peers.map(() => 0)];
  for (const page of pages) {
    const image = resolve(out, 'page.png');
    writeFileSync(image, await cropToPng((await renderFile(page.path, false)).raster, WHOLE_PAGE));
    const seconds = [(await parse([page], join(out, 'alone'))).seconds];
    for (const { name, command } of peers) {
      const time = stopwatch();
      const { stdout } = await promisify(exec)(command.replaceAll('{image}', JSON.stringify(image)), {
        maxBuffer: Infinity,
      });
      seconds.push(time());
      writeFileSync(join(out, `${page.name}.${name}.txt`), stdout);
    }
    seconds.forEach((taken, at) => (totals[at] += taken));
    console.log(
      `${page.name}: ${['Pagefork', ...peers.map(({ name }) => name)].map((name, at) => `${name} ${seconds[at].toFixed(1)} s`).join(', ')}`,
    );
  }
  peers.forEach(({ name }, at) =>
    console.log(`Against ${name}, on ${pages.length} pages: ${ratio(totals[at + 1], totals[0])}`),
  );
}

/** Times the vision encoder against its f32 form. This also builds both sets of graphs, which the other comparisons need. */
export async function reportTower({ path }: LabelledPage): Promise<void> {
  const tile = cutTiles((await renderFile(path, false)).raster).tiles.at(-1)!;
  const towers = [];
  for (const precision of ['auto', 'f32'] as const)
    towers.push({ network: await shippedGranite({ precision, threads: 0 }), times: [] as number[] });
  for (let count = 0; count < TIMED_TILES; count++) {
    for (const { network, times } of towers) {
      const time = stopwatch();
      await network.encodeTile(tile);
      times.push(time());
    }
  }
  const [quantised, exact] = towers.map(({ times }) => median(times));
  console.log(
    `Against the tower at f32: ${ratio(exact, quantised)} (${quantised.toFixed(2)} and ${exact.toFixed(2)} s a tile)`,
  );
}
