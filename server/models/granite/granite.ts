import type { Backend } from '../../../kernels/backend';
import { dflashDrafter } from '../../decode/drafters/dflash';
import { Engine, type Prefix } from '../../decode/engine';
import { median } from '../../document/collections';
import type { Watch } from '../../document/progress';
import { stopwatch } from '../../stopwatch';
import type { OpenPage, PageInput, PageModel } from '../pageModel';
import { rowCostOf } from '../passCosts';
import type { ModelPaths } from '../store/catalogue';
import { loadVocabulary } from '../vocabulary';
import { numberTokens } from './elements';
import { DECODER } from './graphs';
import { openNetwork, type Network } from './network';
import { pageReader, type GridPage, type Reader } from './pageReader';
import { promptRows } from './prompt';
import { cutTiles } from './tiles';
import { openTrained } from './trained';

export interface Granite extends Reader {
  network: Network;
  engine: Engine;
  backend: Backend;
}

/** `trainedFolder` holds Pagefork's own trained files. */
export async function openGranite(
  backend: Backend,
  paths: ModelPaths,
  trainedFolder: string,
  report: Watch['report'],
): Promise<Granite> {
  const trained = openTrained(trainedFolder);
  const vocabulary = await loadVocabulary(paths['tokenizer.json']);
  const tags = Array.from({ length: DECODER.vocabulary }, (_, token) => token).filter((token) =>
    vocabulary.spelling(token),
  );
  const watched = [...numberTokens(vocabulary), ...tags];
  const network = await openNetwork(backend, paths['model.safetensors'], report, { trained, watched });
  return {
    network,
    backend,
    vocabulary,
    engine: new Engine(network.target, rowCostOf(network.costs)),
    forkTokens: network.forkTokens,
    dflash: network.drafter && dflashDrafter(network.drafter),
  };
}

export function asPageModel(granite: Granite): PageModel {
  return {
    async open(input, readOptions, watch) {
      const { page, ...opened } = await prefillPage(granite, input, readOptions.cache, watch);
      return { ...opened, ...pageReader(granite, page, readOptions), close: () => page.prefix.close() };
    },
  };
}

export async function prefillPage(
  { network, vocabulary, engine, backend }: Granite,
  { raster, guide, only }: PageInput,
  cache: boolean,
  watch: Watch,
): Promise<Pick<OpenPage, 'tiles' | 'seconds'> & { page: GridPage & { prefix: Prefix } }> {
  const cuttingTime = stopwatch();
  const fontSize = median(guide.lines.flat().map(({ size }) => size));
  const { tiles, filled, ...grid } = cutTiles(raster, only, fontSize, backend.addon);
  const cutting = cuttingTime();
  const { features, encoded, seconds } = await network.encode(tiles, cache, watch);

  const prefillTime = stopwatch();
  watch.report({ stage: 'prefill' });
  const prefix = await engine.prefill(promptRows(vocabulary, grid, features, network.target), watch.signal);
  const extent = [raster.width / filled[0], raster.height / filled[1]] as const;
  return {
    tiles: encoded,
    seconds: { vision: cutting + seconds, prefill: prefillTime() },
    page: { prefix, guide, extent },
  };
}
