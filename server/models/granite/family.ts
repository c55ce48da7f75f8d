import { join } from 'node:path';
import type { Family } from '../family';
import { forcedAnswer, runTrial, sampleTile } from '../probes/trial';
import { readChart } from './chart';
import { asPageModel, openGranite } from './granite';
import { graniteOverChat } from './overChat';
import { ONE_TILE, promptRows } from './prompt';
import { TILE } from './tiles';

const USUAL_PAGE = { tiles: 14, promptRows: 1000, passes: 150, rows: 1200 };

export const GRANITE_FAMILY: Family = {
  overChat: graniteOverChat,
  async open(backend, paths, report) {
    // This file runs from dist/.
    const granite = await openGranite(backend, paths, join(__dirname, '..', 'trained'), report);
    const { network, vocabulary } = granite;
    return {
      ...asPageModel(granite),
      backend,
      kernels: network.kernels,
      target: network.target,
      perform: (_, [picture], options, monitor) => readChart(granite, picture, options, monitor),
      trial: () =>
        runTrial(network, USUAL_PAGE, {
          async encode() {
            const tile = await network.encodeTile(sampleTile(TILE));
            return { features: [tile], rows: promptRows(vocabulary, ONE_TILE, [tile, tile], network.target) };
          },
          answer: forcedAnswer(vocabulary, [vocabulary.tag('<doctag>')]),
        }),
    };
  },
};
