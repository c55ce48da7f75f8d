// The product's stages in this process, so that one prefill can serve several readings.
import { join } from 'node:path';
import { MarkdownJoiner } from '../server/markdown/markdown';
import { composeRegions } from '../server/markdown/page';
import type { Block } from '../server/core/block';
import { WHOLE_PAGE } from '../server/core/geometry';
import { DEFAULT_MODEL, DEFAULT_OPTIONS, type ModelOptions } from '../server/api/options';
import { type PageStats } from '../server/core/page';
import type { Raster } from '../server/image/raster';
import type { PageAnalysis } from '../server/core/analysis';
import { UNMONITORED } from '../server/api/progress';
import { openSource } from '../server/input/openSource';
import type { RenderedPage } from '../server/input/source';
import { openGranite, type Granite } from '../server/models/granite/granite';
import { LONGEST_SIDE } from '../server/models/granite/tiles';
import { openTrained } from '../server/models/granite/trained';
import type { OpenPage } from '../server/models/pageModel';
import { obtainModel } from '../server/models/store/store';
import { readPage } from '../server/pipeline/readPage';
import { analysePage } from '../server/analysis/analysePage';
import { backendOn } from './backendOn';
import { profileOf } from '../server/models/profiles';

export const TRAINED = join(__dirname, '..', 'trained');

export async function shippedGranite(
  options: Pick<ModelOptions, 'precision' | 'threads'>,
  trainedFolder = TRAINED,
): Promise<Granite> {
  const paths = await obtainModel(DEFAULT_OPTIONS.model, {}, UNMONITORED);
  return openGranite(await backendOn(options), paths, UNMONITORED.report, openTrained(trainedFolder));
}

/** Analyses a file's first page. */
export async function renderFile(path: string, withText: boolean): Promise<RenderedPage> {
  const source = await openSource(path, undefined);
  return source.render({ page: 1, longestSide: LONGEST_SIDE, withText }).finally(() => source.close());
}

export async function analyseFile(
  path: string,
  withText: boolean,
): Promise<{ analysis: PageAnalysis; raster: Raster }> {
  const { raster, drawing } = await renderFile(path, withText);
  return analysePage(raster, drawing, {
    readPictures: true,
    loadOcrEngine: () => Promise.resolve(undefined),
    monitor: UNMONITORED,
  });
}

/** Reads and checks a page that is prefilled already. `firstSeconds` is the decoding without the retries, and `allPasses` counts them too. */
export async function parseOpenPage(
  analysis: PageAnalysis,
  page: Pick<OpenPage, 'read' | 'readBoxes'>,
): Promise<{
  blocks: Block[];
  raw: string;
  stats: PageStats;
  firstSeconds: number;
  allPasses: number;
  looped: boolean;
}> {
  const costs = { firstSeconds: 0, allPasses: 0, looped: false };
  const model = {
    profile: profileOf(DEFAULT_MODEL),
    open: () => Promise.resolve({ tiles: 0, seconds: { vision: 0, prefill: 0 } }),
    async read() {
      const reading = await page.read(UNMONITORED);
      costs.firstSeconds = reading.seconds;
      costs.allPasses += reading.passes;
      costs.looped = reading.blocks.some(({ flags }) => flags.some(({ code }) => /repetition|truncated/.test(code)));
      return reading;
    },
    async readBoxes(boxes) {
      const reading = await page.readBoxes(boxes, UNMONITORED);
      costs.allPasses += reading.passes;
      return reading;
    },
  } satisfies Parameters<typeof readPage>[2];
  return { ...(await readPage(analysis, 'thorough', model)), ...costs };
}

/** Writes Markdown in the form of dp-bench's labels. */
export function labelMarkdown(blocks: readonly Block[]): string {
  const joiner = new MarkdownJoiner();
  // The boxes do not reach the Markdown.
  const placed = blocks.map((block) => ({ ...block, box: WHOLE_PAGE }));
  return composeRegions(placed, { page: 1, tables: 'html' })
    .filter(({ markdown }) => markdown !== '')
    .map((region) => joiner.write(region))
    .join('');
}
