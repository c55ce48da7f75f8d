// Opens a vision tower and a language model from a checkpoint whose sizes come from its config.
import type { Backend, Kernels } from '../../../kernels/backend';
import { Checkpoint, type TensorShapes } from '../../../kernels/checkpoint';
import type { Connector, VitSpec } from '../../../kernels/onnx/vit/spec';
import type { Vit } from '../../../kernels/onnx/vit/vit';
import type { Weights } from '../../../kernels/safetensors';
import type { Monitor } from '../../api/progress';
import { loadVocabulary, type Vocabulary } from '../reading/vocabulary';
import type { ModelPaths } from '../store/catalogue';
import { isShard } from '../store/checkpointFiles';
import { checkpointKey } from './checkpoint';
import { openCompiled, type Compiled } from './compiled';
import { openLanguageModel, type DrafterFiles, type LanguageModel, type LanguageSpec } from './languageModel';

export interface Architecture {
  tower: VitSpec;
  decoder: LanguageSpec;
  /** Builds the layers that turn the tower's output into rows of the prompt. */
  connector(weights: Weights): Connector;
  /** The checkpoint must have each of these tensors, in this shape. */
  shapes: TensorShapes;
}

export interface Network extends Omit<LanguageModel, 'kernels'> {
  backend: Backend;
  kernels: { tower: Kernels; decoder: Kernels };
  vocabulary: Vocabulary;
  tower: Compiled<Vit>;
}

/** `name` is the model's on the hub, under which its compiled networks are kept. */
export async function openCheckpoint(
  backend: Backend,
  source: Architecture & { name: string; paths: ModelPaths; weights: Checkpoint; drafter?: DrafterFiles },
  report: Monitor['report'],
): Promise<Network> {
  const { name, paths, weights, drafter } = source;
  weights.check(source.shapes);
  const vocabulary = await loadVocabulary(paths['tokenizer.json']);
  const key = checkpointKey(paths);
  const language = await openLanguageModel(backend, { name, key, weights, spec: source.decoder, drafter }, report);
  const vit = backend.vit(weights, source.tower, () => source.connector(weights));
  const tower = await openCompiled(name, `${key}-tower`, vit, report);
  return { ...language, backend, vocabulary, tower, kernels: { tower: tower.kernels, decoder: language.kernels } };
}

export function weightsOf(paths: ModelPaths): Checkpoint {
  return new Checkpoint(
    Object.keys(paths)
      .filter(isShard)
      .map((name) => paths[name]),
  );
}
