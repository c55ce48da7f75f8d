// The OCR engine's time, beside that of another port of the same model.
import { exec } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { promisify } from 'node:util';
import { sum } from '../server/util/collections';
import { WHOLE_PAGE } from '../server/core/geometry';
import { DEFAULT_OPTIONS } from '../server/api/options';
import { cropToPng } from '../server/input/crop';
import { Pipeline } from '../server/pipeline/pipeline';
import { renderFile } from './inProcess';
import type { LabelledPage } from './labelledPages';
import { statsOf } from './pipelines';
import { DIST } from './runCli';

/** Pagefork's time is that of the analysis with OCR, less that without. `peer` is given PNGs, and prints the seconds for each. */
export async function reportLines(pages: readonly LabelledPage[], out: string, peer?: string): Promise<void> {
  const pipelines = [new Pipeline(DIST), new Pipeline(DIST)];
  const secondsFor = async (path: string): Promise<number> => {
    const seconds: number[] = [];
    for (const [at, lineReader] of ['', 'none'].entries()) {
      const [stats] = await statsOf(pipelines[at], path, {
        ...DEFAULT_OPTIONS,
        effort: 'fast',
        ocr: 'always',
        lineReader,
      });
      seconds.push(stats.seconds.survey);
    }
    return seconds[0] - seconds[1];
  };
  let ours = 0;
  try {
    await secondsFor(pages[0].path);
    for (const { path } of pages) ours += await secondsFor(path);
  } finally {
    for (const pipeline of pipelines) pipeline.close();
  }
  const mean = (total: number): string => `${(total / pages.length).toFixed(2)} s a page`;
  console.log(`Pagefork, over ${pages.length} pages: ${mean(ours)}`);
  if (!peer) return;
  const images = pages.map(({ name }) => resolve(out, `${name}.png`));
  for (const [at, { path }] of pages.entries())
    writeFileSync(images[at], await cropToPng((await renderFile(path, false)).raster, WHOLE_PAGE));
  const { stdout } = await promisify(exec)([peer, ...images.map((image) => JSON.stringify(image))].join(' '));
  const other = sum(stdout.trim().split('\n').slice(-pages.length), Number);
  console.log(`The peer: ${mean(other)}. Pagefork takes ${(ours / other).toFixed(2)} of its time.`);
}
