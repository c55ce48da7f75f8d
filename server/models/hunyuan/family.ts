import type { ReadOptions } from '../../api/options';
import type { Monitor } from '../../api/progress';
import type { Raster } from '../../image/raster';
import type { ModelTask, Reply } from '../../api/task';
import type { Family } from '../family';
import type { PageModel } from '../pageModel';
import { localSpeaker } from './localSpeaker';
import { openNetwork } from './network';
import { cleaned, parseLines } from './output';
import { openPage } from './pageReader';
import { taskPrompt } from './prompts';
import { chatSpeaker, type Speaker } from './speaker';
import { trialOf } from './trial';

const MAX_TOKENS: Record<ModelTask['task'], number> = {
  spot: 16_384,
  translate: 16_384,
  chart: 4096,
  fields: 2048,
  ask: 2048,
};

export const HUNYUAN_FAMILY: Family = {
  async open(backend, paths, report) {
    const network = await openNetwork(backend, paths, report);
    return {
      ...pageModelOf(localSpeaker(network)),
      backend,
      kernels: network.kernels,
      target: network.target,
      trial: () => trialOf(network),
    };
  },
  overChat: (chat) => pageModelOf(chatSpeaker(chat)),
};

export function pageModelOf(speaker: Speaker): PageModel {
  return { open: (...request) => openPage(speaker, ...request), perform: (...request) => perform(speaker, ...request) };
}

async function perform(
  speaker: Speaker,
  modelTask: ModelTask,
  pictures: readonly Raster[],
  options: ReadOptions,
  monitor: Monitor,
): Promise<Reply> {
  const isSpotting = modelTask.task === 'spot';
  const question = { prompt: taskPrompt(modelTask), maxTokens: MAX_TOKENS[modelTask.task], isMostlyBoxes: isSpotting };
  const view = await speaker.look(pictures, options, monitor);
  const { text, ending } = await view.ask(question, monitor).finally(() => view.close());
  const isTruncated = ending !== 'complete';
  if (!isSpotting) return { text: cleaned(text), isTruncated };
  const lines = parseLines(text);
  return { text: lines.map((line) => line.text).join('\n'), lines, isTruncated };
}
