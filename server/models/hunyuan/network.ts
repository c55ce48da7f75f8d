import type { Backend } from '../../../kernels/backend';
import { Checkpoint } from '../../../kernels/checkpoint';
import type { DraftNetwork } from '../../../kernels/onnx/dflashSession';
import { HUNYUAN_MODEL } from '../../api/modelCards';
import type { Monitor } from '../../api/progress';
import { Engine } from '../../decode/engine';
import type { ModelKernels } from '../family';
import { checkpointKey } from '../loading/checkpoint';
import { openCompiled } from '../loading/compiled';
import { drafterOn } from '../loading/drafterNetwork';
import { openLanguageModel, type LanguageModel } from '../loading/languageModel';
import { rowCostOf } from '../loading/passCosts';
import { loadVocabulary, type Vocabulary } from '../reading/vocabulary';
import type { ModelPaths } from '../store/catalogue';
import { architectureOf } from './architecture';
import { drafterFilesOf } from './drafter';
import { openVision, type EncodePicture } from './vision';

/** The model, ready to run. */
export interface Network extends Omit<LanguageModel, 'kernels'> {
  kernels: ModelKernels;
  vocabulary: Vocabulary;
  engine: Engine;
  encodePicture: EncodePicture;
  drafter?: DraftNetwork;
}

export async function openNetwork(backend: Backend, paths: ModelPaths, report: Monitor['report']): Promise<Network> {
  const shards = Object.keys(paths).filter((name) => /^model.*\.safetensors$/.test(name));
  const weights = new Checkpoint(shards.map((name) => paths[name]));
  const architecture = architectureOf(paths, weights.has('model.vit.perceive.image_end') ? 'model.vit' : 'vit');
  weights.check(architecture.shapes);
  const drafter = drafterFilesOf(paths, architecture.decoder);
  const spec = { ...architecture.decoder, hiddenStateLayers: drafter?.spec.hiddenStateLayers ?? [] };

  const key = checkpointKey(paths);
  const language = await openLanguageModel(backend, { name: HUNYUAN_MODEL, key, weights, spec }, report);
  const { encodePicture, kernels } = await openVision(backend, weights, architecture, key, report);
  const draftSource = drafter && drafterOn(backend, drafter, (token) => language.target.embed(token), spec.vocabulary);
  return {
    ...language,
    kernels: { tower: kernels, decoder: language.kernels },
    vocabulary: await loadVocabulary(paths['tokenizer.json']),
    engine: new Engine(language.target, rowCostOf(language.costs)),
    encodePicture,
    drafter: draftSource && (await openCompiled(HUNYUAN_MODEL, `${key}-drafter`, draftSource, report)).network,
  };
}
