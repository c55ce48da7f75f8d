import type { Backend } from '../../../kernels/backend';
import type { Monitor } from '../../api/progress';
import { dflashDrafter } from '../../decode/drafters/dflash';
import type { Engine, Prefix } from '../../decode/engine';
import { median } from '../../util/collections';
import { stopwatch } from '../../util/stopwatch';
import type { OpenPage, PageInput, PageModel } from '../pageModel';
import { loadVocabulary } from '../reading/vocabulary';
import type { ModelPaths } from '../store/catalogue';
import { numberTokens } from './elements';
import { DECODER } from './graphs';
import { openNetwork, type GraniteNetwork } from './network';
import { pageReader, type GraniteParts, type GridPage } from './pageReader';
import { promptRows } from './prompt';
import { cutTiles } from './tiles';
import { openTrained } from './trained';

export interface Granite extends GraniteParts {
  network: GraniteNetwork;
  engine: Engine;
  backend: Backend;
}

/** `trainedFolder` holds Pagefork's own trained files. */
export async function openGranite(
  backend: Backend,
  paths: ModelPaths,
  trainedFolder: string,
  report: Monitor['report'],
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
    engine: network.engine,
    forkTokens: network.forkTokens,
    dflash: network.dflash && dflashDrafter(network.dflash),
  };
}

export function asPageModel(granite: Granite): PageModel {
  return {
    async open(input, readOptions, monitor) {
      const { page, ...opened } = await prefillPage(granite, input, readOptions.cache, monitor);
      return { ...opened, ...pageReader(granite, page, readOptions), close: () => page.prefix.close() };
    },
  };
}

export async function prefillPage(
  { network, vocabulary, engine, backend }: Granite,
  { raster, hints, only }: PageInput,
  cache: boolean,
  monitor: Monitor,
): Promise<Pick<OpenPage, 'tiles' | 'seconds'> & { page: GridPage & { prefix: Prefix } }> {
  const cuttingTime = stopwatch();
  const fontSize = median(hints.lines.flat().map(({ size }) => size));
  const { tiles, filled, ...grid } = cutTiles(raster, only, fontSize, backend.addon);
  const cutting = cuttingTime();
  const { features, encoded, seconds } = await network.encode(tiles, cache, monitor);

  const prefillTime = stopwatch();
  monitor.report({ stage: 'prefill' });
  const prefix = await engine.prefill(promptRows(vocabulary, grid, features, network.target), monitor.signal);
  const extent = [raster.width / filled[0], raster.height / filled[1]] as const;
  return {
    tiles: encoded,
    seconds: { vision: cutting + seconds, prefill: prefillTime() },
    page: { prefix, hints, extent },
  };
}
