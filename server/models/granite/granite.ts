import type { Runtime } from '../../../kernels/runtime';
import { dflashDrafter } from '../../decode/drafters/dflash';
import { Engine } from '../../decode/engine';
import { median } from '../../document/collections';
import type { ModelOptions } from '../../document/options';
import type { Watch } from '../../document/progress';
import { stopwatch } from '../../stopwatch';
import type { OpenPage, PageInput, PageModel } from '../pageModel';
import type { ModelPaths } from '../store/catalogue';
import { loadVocabulary } from '../vocabulary';
import { openNetwork, type Network } from './network';
import { pageReader, type Decoder, type GridPage } from './pageReader';
import { promptRows } from './prompt';
import { cutTiles } from './tiles';
import { openTrained } from './trained';

export interface Granite extends Decoder {
  network: Network;
  engine: Engine;
}

/** `trainedFolder` holds Pagefork's own trained files. */
export async function openGranite(
  runtime: Runtime,
  paths: ModelPaths,
  options: Pick<ModelOptions, 'precision' | 'threads'> & { trainedFolder: string },
  report: Watch['report'],
): Promise<Granite> {
  const trained = openTrained(options.trainedFolder);
  const network = await openNetwork(runtime, paths['model.safetensors'], options, report, { trained });
  return {
    network,
    vocabulary: await loadVocabulary(paths['tokenizer.json']),
    engine: new Engine(network.target),
    forkTokens: network.forkTokens,
    dflash: network.drafter && dflashDrafter(network.drafter),
  };
}

export function asPageModel(granite: Granite): PageModel {
  return {
    async open(input, readOptions, watch) {
      const { page, ...opened } = await prefillPage(granite, input, readOptions.cache, watch);
      return { ...opened, ...pageReader(granite, page, readOptions) };
    },
  };
}

export async function prefillPage(
  { network, vocabulary, engine }: Granite,
  { raster, guide, only }: PageInput,
  cache: boolean,
  watch: Watch,
): Promise<Pick<OpenPage, 'tiles' | 'seconds'> & { page: GridPage }> {
  const visionTime = stopwatch();
  const { tiles, filled, ...grid } = cutTiles(raster, only, median(guide.lines.flat().map(({ size }) => size)));
  const { features, encoded } = await network.encode(tiles, cache, watch);
  const vision = visionTime();

  const prefillTime = stopwatch();
  watch.report({ stage: 'prefill' });
  await engine.prefill(promptRows(vocabulary, grid, features, network.target), watch.signal);
  const extent = [raster.width / filled[0], raster.height / filled[1]] as const;
  return { tiles: encoded, seconds: { vision, prefill: prefillTime() }, page: { guide, extent } };
}
