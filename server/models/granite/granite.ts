import { range } from 'es-toolkit';
import type { Backend } from '../../../kernels/backend';
import { Safetensors } from '../../../kernels/safetensors';
import type { ReadOptions } from '../../api/options';
import type { Monitor } from '../../api/progress';
import type { Box } from '../../core/geometry';
import type { Prefix } from '../../decode/engine';
import { sum } from '../../util/collections';
import { stopwatch } from '../../util/stopwatch';
import { openCompiled } from '../loading/compiled';
import { openLanguageModel } from '../loading/languageModel';
import type { Network } from '../loading/network';
import type { OpenPage, PageInput, PageModel } from '../pageModel';
import { loadVocabulary } from '../reading/vocabulary';
import { GRANITE, type ModelPaths } from '../store/catalogue';
import { MODEL_SOURCES_HASH } from '../store/sourcesHash';
import { TileCache } from '../store/tileCache';
import { tileEncoder, type TileEncoder } from '../vision/tileEncoder';
import peaks from './activationPeaks.json';
import { isFor, openCrop, readApart, type BoxReader } from './cropReader';
import { fontSizeOf, planCrops } from './crops';
import { numberTokens } from './elements';
import { DECODER, EMBEDDINGS, ROWS_A_TILE, TOWER } from './graphs';
import { pageReader, type GraniteParts, type GridPage } from './pageReader';
import { promptRows } from './prompt';
import { cutTiles, TILE } from './tiles';
import type { Trained } from './trained';

const FORKS = 'forks.weight';
const KEY = `${GRANITE.revision.slice(0, 8)}-${MODEL_SOURCES_HASH}`;

export type Granite = Omit<Network, 'tower'> & TileEncoder & GraniteParts;

/** Without `trained` it is the bare model, which keeps the outputs of the layers `hiddenStateLayers`. */
export async function openGranite(
  backend: Backend,
  paths: ModelPaths,
  report: Monitor['report'],
  trained?: Trained,
  hiddenStateLayers = trained?.drafter.spec.hiddenStateLayers ?? [],
): Promise<Granite> {
  const spec = { ...DECODER, hiddenStateLayers };
  const vocabulary = await loadVocabulary(paths['tokenizer.json']);
  const weights = new Safetensors(paths['model.safetensors']);
  const tower = await openCompiled(GRANITE.name, `${KEY}-vision`, backend.tileTower(weights, TOWER, peaks), report);
  const tileCache = new TileCache(GRANITE.name, tower.key, ROWS_A_TILE * DECODER.width);

  // The numbers of the fork tokens follow the vocabulary's.
  const forkTokens = trained && range(spec.vocabulary, spec.vocabulary + trained.forks.shape(FORKS)[0]);
  const readEmbedding = (token: number): Float32Array =>
    trained && token >= spec.vocabulary
      ? trained.forks.row(FORKS, token - spec.vocabulary)
      : weights.row(`${EMBEDDINGS}.weight`, token);
  const watched = [
    ...numberTokens(vocabulary),
    ...range(spec.vocabulary).filter((token) => vocabulary.spelling(token)),
  ];
  const key = `${KEY}-${trained?.key ?? 'bare'}`;
  const source = { name: GRANITE.name, key, weights, spec, adapter: trained?.forks, watched, readEmbedding };
  const language = await openLanguageModel(backend, { ...source, drafter: trained?.drafter }, report);
  return {
    ...tileEncoder(tower.network, { side: TILE, folder: tower.folder, tileCache }),
    ...language,
    backend,
    vocabulary,
    forkTokens,
    kernels: { tower: tower.kernels, decoder: language.kernels },
  };
}

export function asPageModel(granite: Granite): PageModel {
  return {
    async open(input, options, monitor) {
      const { crops, rest } = planCrops(input);
      if (crops.length === 0) return openPage(granite, input, options, monitor);
      const opened: BoxReader[] = [];
      const close = (): void => opened.forEach((reader) => reader.close());
      let page: OpenPage | undefined;
      const pageFor = async (only: readonly Box[], watcher: Monitor): Promise<OpenPage> => {
        if (!page) opened.push((page = await openPage(granite, { ...input, only }, options, watcher)));
        return page;
      };
      try {
        for (const crop of crops) opened.push(await openCrop(granite, input, crop, options, monitor));
        if (rest.length > 0) await pageFor(rest, monitor);
      } catch (error) {
        close();
        throw error;
      }
      const total = (stage: keyof OpenPage['seconds']): number => sum(opened, ({ seconds }) => seconds[stage]);
      return {
        tiles: sum(opened, ({ tiles }) => tiles),
        seconds: { vision: total('vision'), prefill: total('prefill') },
        close,
        read: async (watcher) => (await pageFor(input.only!, watcher)).read(watcher),
        async readBoxes(boxes, watcher) {
          const readers: BoxReader[] = [];
          for (const request of boxes) {
            const at = crops.findIndex((crop) => isFor(crop, request));
            // A region that the user reads as another kind needs the page after all.
            readers.push(at >= 0 ? opened[at] : await pageFor(input.only!, watcher));
          }
          return readApart(boxes, readers, watcher);
        },
      };
    },
  };
}

async function openPage(granite: Granite, input: PageInput, options: ReadOptions, monitor: Monitor): Promise<OpenPage> {
  const { page, ...opened } = await prefillPage(granite, input, options.cache, monitor);
  return { ...opened, ...pageReader(granite, page, options), close: () => page.prefix.close() };
}

export async function prefillPage(
  { encode, target, vocabulary, engine, backend, dflash }: Granite,
  { raster, hints, only }: PageInput,
  cache: boolean,
  monitor: Monitor,
): Promise<Pick<OpenPage, 'tiles' | 'seconds'> & { page: GridPage & { prefix: Prefix } }> {
  const cuttingTime = stopwatch();
  const { tiles, filled, ...grid } = cutTiles(raster, only, fontSizeOf(hints), backend.addon);
  const cutting = cuttingTime();
  const { features, encoded, seconds } = await encode(tiles, cache, monitor);

  const prefillTime = stopwatch();
  monitor.report({ stage: 'prefill' });
  const rows = promptRows(vocabulary, grid, features, target);
  const prefix = await engine.prefill(rows, monitor.signal, { drafterReach: dflash?.reach });
  return {
    tiles: encoded,
    seconds: { vision: cutting + seconds, prefill: prefillTime() },
    page: { prefix, hints, extent: [raster.width / filled[0], raster.height / filled[1]] },
  };
}
