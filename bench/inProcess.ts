// The product's stages in this process, so that one prefill can serve several readings.
import { join } from 'node:path';
import { MarkdownJoiner } from '../server/compose/markdown';
import { composeRegions } from '../server/compose/regions';
import type { Block } from '../server/document/block';
import { DEFAULT_OPTIONS, type ModelOptions } from '../server/document/options';
import { emptyStats, type PageStats } from '../server/document/page';
import type { Raster } from '../server/document/raster';
import type { Survey } from '../server/document/survey';
import { UNWATCHED } from '../server/document/progress';
import { openSource } from '../server/input/openSource';
import type { RenderedPage } from '../server/input/source';
import { openGranite, type Granite } from '../server/models/granite/granite';
import { LONGEST_SIDE } from '../server/models/granite/tiles';
import type { OpenPage } from '../server/models/pageModel';
import { obtainModel } from '../server/models/store/store';
import { readPage } from '../server/pipeline/readPage';
import { surveyPage } from '../server/survey/survey';
import { backendOn } from './backendOn';

export const TRAINED = join(__dirname, '..', 'trained');

export async function shippedGranite(
  options: Pick<ModelOptions, 'precision' | 'threads'>,
  trainedFolder = TRAINED,
): Promise<Granite> {
  const paths = await obtainModel(DEFAULT_OPTIONS.model, {}, UNWATCHED);
  return openGranite(await backendOn(options), paths, trainedFolder, UNWATCHED.report);
}

/** A file's first page. */
export async function renderFile(path: string, withText: boolean): Promise<RenderedPage> {
  const source = await openSource(path, undefined);
  return source.render({ page: 1, longestSide: LONGEST_SIDE, withText }).finally(() => source.close());
}

export async function surveyFile(path: string, withText: boolean): Promise<{ survey: Survey; raster: Raster }> {
  const { raster, drawing } = await renderFile(path, withText);
  return surveyPage(raster, drawing, {
    readPictures: true,
    lineReader: () => Promise.resolve(undefined),
    watch: UNWATCHED,
  });
}

/** Reads and checks a page that is prefilled already. `firstSeconds` is the decoding without the retries, and `allPasses` counts them too. */
export async function parseOpenPage(
  survey: Survey,
  page: Pick<OpenPage, 'read' | 'readBoxes'>,
): Promise<{
  blocks: Block[];
  raw: string;
  stats: PageStats;
  firstSeconds: number;
  allPasses: number;
  looped: boolean;
}> {
  const stats = emptyStats();
  const costs = { firstSeconds: 0, allPasses: 0, looped: false };
  const model = {
    open: () => Promise.resolve({ tiles: 0, seconds: { vision: 0, prefill: 0 } }),
    async read() {
      const reading = await page.read(UNWATCHED);
      costs.firstSeconds = reading.seconds;
      costs.allPasses += reading.passes;
      costs.looped = reading.blocks.some(({ flags }) => flags.some(({ code }) => /repetition|truncated/.test(code)));
      return reading;
    },
    async readBoxes(boxes) {
      const reading = await page.readBoxes(boxes, UNWATCHED);
      costs.allPasses += reading.passes;
      return reading;
    },
  } satisfies Parameters<typeof readPage>[2];
  return { ...(await readPage(survey, 'thorough', model, stats)), stats, ...costs };
}

/** In the form of dp-bench's labels. */
export function labelMarkdown(blocks: readonly Block[]): string {
  const joiner = new MarkdownJoiner();
  return composeRegions(blocks, { page: 1, tables: 'html' })
    .filter(({ markdown }) => markdown !== '')
    .map((region) => joiner.write(region))
    .join('');
}
