import type { ReadOptions } from '../../document/options';
import type { Watch } from '../../document/progress';
import type { Raster } from '../../document/raster';
import type { Errand, Reply } from '../../document/task';
import type { Family } from '../family';
import type { PageModel } from '../pageModel';
import { localSpeaker } from './localSpeaker';
import { openNetwork } from './network';
import { cleaned, parseLines } from './output';
import { openPage } from './pageReader';
import { errandPrompt } from './prompts';
import { chatSpeaker, type Speaker } from './speaker';
import { trialOf } from './trial';

const MAX_TOKENS: Record<Errand['task'], number> = {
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
  errand: Errand,
  pictures: readonly Raster[],
  options: ReadOptions,
  watch: Watch,
): Promise<Reply> {
  const isSpotting = errand.task === 'spot';
  const question = { prompt: errandPrompt(errand), maxTokens: MAX_TOKENS[errand.task], isMostlyBoxes: isSpotting };
  const view = await speaker.look(pictures, options, watch);
  const { text, ending } = await view.ask(question, watch).finally(() => view.close());
  const isTruncated = ending !== 'complete';
  if (!isSpotting) return { text: cleaned(text), isTruncated };
  const lines = parseLines(text);
  return { text: lines.map((line) => line.text).join('\n'), lines, isTruncated };
}
