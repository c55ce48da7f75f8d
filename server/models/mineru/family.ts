import { stopwatch } from '../../util/stopwatch';
import type { Family, Timing } from '../family';
import type { Trial } from '../loading/device';
import { SAMPLE_BOX, samplePage } from '../probes/sample';
import { answerOn, BLOCK, openNetwork, openPrompt, promptRows, type Network } from './network';
import { openPage, type MineruParts } from './pageReader';
import { cropPicture } from './pictures';

const USUAL_PAGE = { pictureRows: 3000, passes: 200 };

export const MINERU_FAMILY: Family = {
  async open(backend, paths, report) {
    const network = await openNetwork(backend, paths, report);
    const reader: MineruParts = {
      vocabulary: network.vocabulary,
      addon: backend.addon,
      prompt: (picture, task, monitor) => openPrompt(network, picture, task, monitor),
    };
    return {
      backend,
      kernels: network.kernels,
      target: network.target,
      open: (page, options, monitor) => openPage(reader, page, options, monitor),
      trial: () => trialOf(network),
    };
  },
};

async function trialOf(network: Network): Promise<Trial & Timing> {
  // The first run compiles shaders and touches memory.
  await readOneBlock(network);
  return readOneBlock(network);
}

async function readOneBlock(network: Network): Promise<Trial & Timing> {
  const time = stopwatch();
  const features = await network.tower.encode(cropPicture(samplePage(), { box: SAMPLE_BOX, quarterTurns: 0 }));
  const [tile, rows] = [time(), promptRows(network, features, 'text')];
  const prefix = await network.engine.prefill(rows, undefined, { block: BLOCK });
  const prefilled = time();
  // At 0 one pass fills the block, so that no device's choice can change what follows.
  const { confidences } = await answerOn(network, prefix, { threshold: 0, maxTokens: BLOCK }).finally(() =>
    prefix.close(),
  );
  const promptRow = (prefilled - tile) / rows.length;
  return {
    features: Float32Array.from(features.flatMap((row) => [...row])),
    probabilities: Array.from({ length: BLOCK }, (_, at) => confidences[at] ?? 1),
    seconds: USUAL_PAGE.pictureRows * (tile / features.length + promptRow) + USUAL_PAGE.passes * (time() - prefilled),
    tile,
    promptRow,
  };
}
