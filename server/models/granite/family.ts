import { join } from 'node:path';
import type { Family } from '../family';
import { forcedAnswer, runTrial, sampleTile } from '../probes/trial';
import { readChart } from './chart';
import { asPageModel, openGranite } from './granite';
import { graniteOverChat } from './overChat';
import { ONE_TILE, promptRows } from './prompt';
import { TILE } from './tiles';
import { openTrained } from './trained';

const USUAL_PAGE = { tiles: 14, promptRows: 1000, passes: 150, rows: 1200 };

export const GRANITE_FAMILY: Family = {
  overChat: graniteOverChat,
  async open(backend, paths, report) {
    // This file runs from dist/.
    const granite = await openGranite(backend, paths, report, openTrained(join(__dirname, '..', 'trained')));
    const { vocabulary, target, encodeTile } = granite;
    return {
      ...granite,
      ...asPageModel(granite),
      perform: (_, [picture], options, monitor) => readChart(granite, picture, options, monitor),
      trial: () =>
        runTrial(granite, USUAL_PAGE, {
          async encode() {
            const tile = await encodeTile(sampleTile(TILE));
            return { features: [tile], rows: promptRows(vocabulary, ONE_TILE, [tile, tile], target) };
          },
          answer: forcedAnswer(vocabulary, [vocabulary.tag('<doctag>')]),
        }),
    };
  },
};
