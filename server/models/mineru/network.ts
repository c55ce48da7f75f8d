import type { Backend } from '../../../kernels/backend';
import { MINERU_MODEL } from '../../api/modelCards';
import type { Monitor } from '../../api/progress';
import { diffuse, type Diffused, type OnDiffusion } from '../../decode/diffusion';
import type { Prefix } from '../../decode/engine';
import type { Raster } from '../../image/raster';
import { stopwatch } from '../../util/stopwatch';
import { readConfig } from '../loading/checkpoint';
import { openCheckpoint, weightsOf, type Network } from '../loading/network';
import type { OpenPage } from '../pageModel';
import { templateTokens } from '../reading/vocabulary';
import type { ModelPaths } from '../store/catalogue';
import { architectureOf, CONFIG } from './architecture';

export const BLOCK = 32;

const STOPS = ['<|im_end|>', '<|endoftext|>'];

/** Each task has its words in the prompt, and a limit on the tokens of its answer. */
const TASKS = {
  layout: ['Layout Detection', 2048],
  text: ['Text Recognition', 1024],
  table: ['Table Recognition', 2048],
  formula: ['Formula Recognition', 1024],
} as const;

export type Task = keyof typeof TASKS;

/** A picture and its task, in the cache until it is closed. */
export interface Prompt extends Pick<OpenPage, 'seconds'> {
  answer(threshold: number, signal?: AbortSignal, onPass?: OnDiffusion): Promise<Required<Diffused>>;
  close(): void;
}

export async function openNetwork(backend: Backend, paths: ModelPaths, report: Monitor['report']): Promise<Network> {
  const architecture = architectureOf(readConfig(paths, CONFIG));
  return openCheckpoint(backend, { ...architecture, name: MINERU_MODEL, paths, weights: weightsOf(paths) }, report);
}

/** Unlike Qwen's, its chat template puts no line break after a role or a turn. */
export function promptRows(
  { vocabulary, target }: Network,
  features: readonly Float32Array[],
  task: Task,
): Float32Array[] {
  const rowsOf = (text: string): Float32Array[] => templateTokens(vocabulary, text).map((token) => target.embed(token));
  return [
    ...rowsOf('<|im_start|>systemYou are a helpful assistant.<|im_end|><|im_start|>user<|vision_start|>'),
    ...features,
    ...rowsOf(`<|vision_end|>\n${TASKS[task][0]}:<|im_end|><|im_start|>assistant`),
  ];
}

export async function openPrompt(network: Network, picture: Raster, task: Task, monitor: Monitor): Promise<Prompt> {
  const visionTime = stopwatch();
  const features = await network.tower.network.encode(picture, (done) => {
    monitor.signal.throwIfAborted();
    monitor.report({ stage: 'vision', done, total: 1 });
  });
  const vision = visionTime();
  const prefillTime = stopwatch();
  monitor.report({ stage: 'prefill' });
  const prefix = await network.engine.prefill(promptRows(network, features, task), monitor.signal, { block: BLOCK });
  return {
    seconds: { vision, prefill: prefillTime() },
    answer: (threshold, signal, onPass) =>
      answerOn(network, prefix, { threshold, maxTokens: TASKS[task][1] }, signal, onPass),
    close: () => prefix.close(),
  };
}

export function answerOn(
  { vocabulary }: Network,
  prefix: Prefix,
  limits: { threshold: number; maxTokens: number },
  signal?: AbortSignal,
  onPass?: OnDiffusion,
): Promise<Required<Diffused>> {
  const stops = STOPS.map((stop) => vocabulary.tag(stop));
  return diffuse(prefix, { ...limits, block: BLOCK, mask: vocabulary.tag('<|MASK|>'), stops }, signal, onPass);
}
