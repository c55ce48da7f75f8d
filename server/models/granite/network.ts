import type { Backend } from '../../../kernels/backend';
import { Safetensors } from '../../../kernels/safetensors';
import type { Monitor } from '../../api/progress';
import type { ModelKernels } from '../family';
import { openCompiled } from '../loading/compiled';
import { openLanguageModel, type LanguageModel } from '../loading/languageModel';
import { GRANITE } from '../store/catalogue';
import { MODEL_SOURCES_HASH } from '../store/sourcesHash';
import { TileCache } from '../store/tileCache';
import { tileEncoder, type TileEncoder } from '../vision/tileEncoder';
import peaks from './activationPeaks.json';
import { DECODER, EMBEDDINGS, ROWS_A_TILE, TOWER } from './graphs';
import { TILE } from './tiles';
import type { Trained } from './trained';

const FORKS = 'forks.weight';
const KEY = `${GRANITE.revision.slice(0, 8)}-${MODEL_SOURCES_HASH}`;

export interface GraniteNetwork extends TileEncoder, Omit<LanguageModel, 'kernels'> {
  kernels: ModelKernels;
  /** These tokens stand for a region's content in the layout branch. Their numbers follow the vocabulary's. */
  forkTokens: number[];
}

/** Without `trained` it is the bare model, which keeps the outputs of the layers `hiddenStateLayers`. */
export async function openNetwork(
  backend: Backend,
  weightsPath: string,
  report: Monitor['report'],
  {
    trained,
    hiddenStateLayers = trained?.drafter.spec.hiddenStateLayers ?? [],
    watched = [],
  }: { trained?: Trained; hiddenStateLayers?: readonly number[]; watched?: readonly number[] } = {},
): Promise<GraniteNetwork> {
  const spec = { ...DECODER, hiddenStateLayers };
  const weights = new Safetensors(weightsPath);
  const tower = await openCompiled(GRANITE.name, `${KEY}-vision`, backend.tileTower(weights, TOWER, peaks), report);
  const tileCache = new TileCache(GRANITE.name, tower.key, ROWS_A_TILE * DECODER.width);

  const readEmbedding = (token: number): Float32Array =>
    trained && token >= spec.vocabulary
      ? trained.forks.row(FORKS, token - spec.vocabulary)
      : weights.row(`${EMBEDDINGS}.weight`, token);
  const key = `${KEY}-${trained?.key ?? 'bare'}`;
  const source = { name: GRANITE.name, key, weights, spec, adapter: trained?.forks, watched, readEmbedding };
  const language = await openLanguageModel(backend, { ...source, drafter: trained?.drafter }, report);
  return {
    ...tileEncoder(tower.network, { side: TILE, folder: tower.folder, tileCache }),
    ...language,
    kernels: { tower: tower.kernels, decoder: language.kernels },
    forkTokens: Array.from({ length: trained?.forks.shape(FORKS)[0] ?? 0 }, (_, fork) => spec.vocabulary + fork),
  };
}
