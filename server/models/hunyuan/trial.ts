// The built-in sample, on which two devices are compared and a machine is timed.
import { stopwatch } from '../../util/stopwatch';
import type { Timing } from '../family';
import type { Trial } from '../loading/device';
import { SAMPLE_TEXT, samplePage } from '../probes/sample';
import { openingOf, promptOf } from './localGenerator';
import type { Network } from './network';
import { PROMPTS } from './prompts';

const USUAL_PAGE = { promptRows: 3000, passes: 400, rows: 3000 };

export async function trialOf(network: Network): Promise<Trial & Timing> {
  // The first run compiles shaders and touches memory.
  await readSample(network);
  return readSample(network);
}

async function readSample(network: Network): Promise<Trial & Timing> {
  const time = stopwatch();
  const encoded = await network.encodePicture(samplePage(), false);
  const [tile, { rows, axes }] = [time(), promptOf(network, [encoded])];
  const prefix = await network.engine.prefill(rows, undefined, { axes });
  const promptRow = (time() - tile) / rows.length;
  const opening = openingOf(network, PROMPTS.text);
  const all = [...opening, ...network.vocabulary.encode(SAMPLE_TEXT)];
  // The text is forced, so that no device's choice can change what follows.
  const { confidences } = await prefix
    .decode([
      { opening, maxTokens: all.length, stop: () => undefined, steer: ({ length }) => all[length], drafters: [] },
    ])
    .finally(() => prefix.close());
  const { pass, row } = network.costs;
  return {
    features: Float32Array.from(encoded.rows.flatMap((own) => [...own])),
    probabilities: confidences[0].slice(opening.length),
    seconds:
      USUAL_PAGE.promptRows * (tile / rows.length + promptRow) + USUAL_PAGE.passes * pass + USUAL_PAGE.rows * row,
    tile,
    promptRow,
  };
}
