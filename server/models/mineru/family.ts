import type { Family } from '../family';
import { SAMPLE_BOX, samplePage } from '../probes/sample';
import { runTrial } from '../probes/trial';
import { answerOn, BLOCK, openNetwork, openPrompt, promptRows } from './network';
import { openPage, type MineruParts } from './pageReader';
import { cropPicture } from './pictures';

const USUAL_PAGE = { promptRows: 3000, passes: 200, rows: 200 * BLOCK };

export const MINERU_FAMILY: Family = {
  async open(backend, paths, report) {
    const network = await openNetwork(backend, paths, report);
    const parts: MineruParts = {
      vocabulary: network.vocabulary,
      addon: backend.addon,
      prompt: (picture, task, monitor) => openPrompt(network, picture, task, monitor),
    };
    return {
      ...network,
      open: (page, options, monitor) => openPage(parts, page, options, monitor),
      trial: () =>
        runTrial(network, USUAL_PAGE, {
          async encode() {
            const picture = cropPicture(samplePage(), { box: SAMPLE_BOX, quarterTurns: 0 });
            const features = await network.tower.network.encode(picture);
            return { features, rows: promptRows(network, features, 'text'), layout: { block: BLOCK } };
          },
          async answer(prefix) {
            // At a threshold of 0, one pass fills the whole block.
            const { confidences } = await answerOn(network, prefix, { threshold: 0, maxTokens: BLOCK });
            return Array.from({ length: BLOCK }, (_, at) => confidences[at] ?? 1);
          },
        }),
    };
  },
};
