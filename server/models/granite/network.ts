import type { Backend } from '../../../kernels/backend';
import type { DraftNetwork } from '../../../kernels/onnx/dflashSession';
import { Safetensors } from '../../../kernels/safetensors';
import type { Monitor } from '../../api/progress';
import { openCompiled } from '../loading/compiled';
import { drafterOn } from '../loading/drafterNetwork';
import type { ModelKernels } from '../family';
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

/** The model, ready to run. */
export interface Network extends TileEncoder, Pick<LanguageModel, 'target' | 'costs'> {
  kernels: ModelKernels;
  /** The tokens that stand for a region's content in the layout branch. They follow the vocabulary. */
  forkTokens: number[];
  drafter?: DraftNetwork;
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
): Promise<Network> {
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
  const { target, costs, kernels } = await openLanguageModel(backend, source, report);
  const drafter = trained && drafterOn(backend, trained.drafter, (token) => target.embed(token), spec.vocabulary);
  return {
    ...tileEncoder(tower.network, { side: TILE, folder: tower.folder, tileCache }),
    target,
    costs,
    kernels: { tower: tower.kernels, decoder: kernels },
    forkTokens: Array.from({ length: trained?.forks.shape(FORKS)[0] ?? 0 }, (_, fork) => spec.vocabulary + fork),
    drafter: drafter && (await openCompiled(GRANITE.name, `${key}-drafter`, drafter, report)).network,
  };
}
