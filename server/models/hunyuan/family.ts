import type { ReadOptions } from '../../api/options';
import type { Monitor } from '../../api/progress';
import type { ModelTask, Reply } from '../../api/task';
import type { Raster } from '../../image/raster';
import type { Family } from '../family';
import type { PageModel } from '../pageModel';
import { SAMPLE_TEXT, samplePage } from '../probes/sample';
import { forcedAnswer, runTrial } from '../probes/trial';
import { chatGenerator, type AnswerGenerator } from './generator';
import { localGenerator, openingOf, promptOf } from './localGenerator';
import { openNetwork } from './network';
import { cleaned, parseLines } from './output';
import { openPage } from './pageReader';
import { PROMPTS, taskPrompt } from './prompts';

const MAX_TOKENS: Record<ModelTask['task'], number> = {
  spot: 16_384,
  translate: 16_384,
  chart: 4096,
  fields: 2048,
  ask: 2048,
};

const USUAL_PAGE = { promptRows: 3000, passes: 400, rows: 3000 };

export const HUNYUAN_FAMILY: Family = {
  async open(backend, paths, report) {
    const network = await openNetwork(backend, paths, report);
    return {
      ...network,
      ...pageModelOf(localGenerator(network)),
      trial: () =>
        runTrial(network, USUAL_PAGE, {
          async encode() {
            const picture = await network.encodePicture(samplePage(), false);
            const { rows, axes } = promptOf(network, [picture]);
            return { features: picture.rows, rows, layout: { axes } };
          },
          answer: forcedAnswer(network.vocabulary, openingOf(network, PROMPTS.text), SAMPLE_TEXT),
        }),
    };
  },
  overChat: (chat) => pageModelOf(chatGenerator(chat)),
};

export function pageModelOf(generator: AnswerGenerator): PageModel {
  return {
    open: (...request) => openPage(generator, ...request),
    perform: (...request) => perform(generator, ...request),
  };
}

async function perform(
  generator: AnswerGenerator,
  modelTask: ModelTask,
  pictures: readonly Raster[],
  options: ReadOptions,
  monitor: Monitor,
): Promise<Reply> {
  const isSpotting = modelTask.task === 'spot';
  const question = { prompt: taskPrompt(modelTask), maxTokens: MAX_TOKENS[modelTask.task], isMostlyBoxes: isSpotting };
  const prefix = await generator.prefill(pictures, options, monitor);
  const { text, ending } = await prefix.ask(question, monitor).finally(() => prefix.close());
  const isTruncated = ending !== 'complete';
  if (!isSpotting) return { text: cleaned(text), isTruncated };
  const lines = parseLines(text);
  return { text: lines.map((line) => line.text).join('\n'), lines, isTruncated };
}
