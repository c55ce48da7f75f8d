// The child process of families.ts.
import { DEFAULT_OPTIONS, type ModelOptions } from '../../server/api/options';
import { UNMONITORED } from '../../server/api/progress';
import { CHANNELS } from '../../server/image/raster';
import { familyOf } from '../../server/models/families';
import type { LoadedModel } from '../../server/models/family';
import type { OpenPage } from '../../server/models/pageModel';
import { measurePassCosts, type PassCosts } from '../../server/models/loading/passCosts';
import { filesInFolder } from '../../server/models/store/checkpointFiles';
import { stopwatch } from '../../server/util/stopwatch';
import { backendOn } from '../backendOn';
import { asChild } from './child';

/** Without a picture, the model is only loaded. */
export interface Job extends Pick<ModelOptions, 'precision' | 'threads' | 'device'> {
  folder: string;
  /** The width and height of the page that is encoded and prefilled, in pixels. */
  picture?: readonly number[];
}

export interface Measures {
  loadSeconds: number;
  peakBytes: number;
  page?: Pick<OpenPage, 'tiles' | 'seconds'> & { kernels: string; costs: PassCosts };
}

async function measure({ folder, picture, ...options }: Job): Promise<Measures> {
  const time = stopwatch();
  const backend = await backendOn(options);
  const model = await familyOf(folder).open(backend, await filesInFolder(folder), UNMONITORED.report);
  const [loadSeconds, page] = [time(), picture && (await measurePage(model, picture))];
  return { loadSeconds, page, peakBytes: 1024 * process.resourceUsage().maxRSS };
}

async function measurePage(model: LoadedModel, [width, height]: readonly number[]): Promise<Measures['page']> {
  const raster = { width, height, pixels: new Uint8Array(width * height * CHANNELS).map((_, at) => at % 251) };
  const input = { raster, hints: { lines: [], graphics: [], blocks: [] } };
  const page = await model.open(input, { ...DEFAULT_OPTIONS, cache: false }, UNMONITORED);
  page.close();
  const kernels = `the decoder is on ${model.kernels.decoder.name}`;
  return { kernels, tiles: page.tiles, seconds: page.seconds, costs: await measurePassCosts(model.target) };
}

asChild(measure);
