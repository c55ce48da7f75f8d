// The line reader's time, beside that of another port of the same model.
import { exec } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { promisify } from 'node:util';
import { sum } from '../server/document/collections';
import { WHOLE_PAGE } from '../server/document/geometry';
import type { LineReader } from '../server/document/lineReader';
import { cropToPng } from '../server/input/image';
import { chooseLineReader } from '../server/models/lineReader/files';
import { obtainLineReader } from '../server/pipeline/processes/lineReaders';
import { stopwatch } from '../server/stopwatch';
import { surveyFile } from './inProcess';
import type { LabelledPage } from './labelledPages';
import { UNWATCHED } from './report';

/** `peer` is given the pages as PNGs, and prints the seconds for each. Neither time has the start in it. */
export async function reportLines(pages: readonly LabelledPage[], out: string, peer?: string): Promise<void> {
  const { reader, lack } = await obtainLineReader({ lineReader: await chooseLineReader(''), hub: {}, threads: 0 }, UNWATCHED);
  if (!reader) throw new Error(`there is no line reader: ${lack}`);
  const seconds = { detect: 0, read: 0 };
  const timed = async <T>(part: keyof typeof seconds, work: () => Promise<T>): Promise<T> => {
    const time = stopwatch();
    return work().finally(() => (seconds[part] += time()));
  };
  const watched: LineReader = {
    detect: (...call) => timed('detect', () => reader.detect(...call)),
    read: (...call) => timed('read', () => reader.read(...call)),
  };
  await surveyFile(pages[0].path, false, reader);
  const images: string[] = [];
  for (const { path, name } of pages) {
    const { raster } = await surveyFile(path, false, watched);
    images.push(resolve(out, `${name}.png`));
    writeFileSync(images[images.length - 1], await cropToPng(raster, WHOLE_PAGE));
  }
  const mean = (total: number): string => `${(total / pages.length).toFixed(2)} s`;
  const own = seconds.detect + seconds.read;
  console.log(`A page, over ${pages.length}: ${mean(own)}, of which finding lines takes ${mean(seconds.detect)}`);
  if (!peer) return;
  const { stdout } = await promisify(exec)([peer, ...images.map((image) => JSON.stringify(image))].join(' '));
  const other = sum(stdout.trim().split('\n').slice(-pages.length), Number);
  console.log(`The peer: ${mean(other)}. Pagefork takes ${(own / other).toFixed(2)} of its time.`);
}
