import { join } from 'node:path';
import type { Family } from '../family';
import { tiledTrial } from '../probes/trial';
import { readChart } from './chart';
import { asPageModel, openGranite } from './granite';
import { graniteOverChat } from './overChat';
import { promptRows } from './prompt';
import { TILE } from './tiles';

const USUAL_PAGE = { tiles: 14, promptRows: 1000, passes: 150, rows: 1200 };

export const GRANITE_FAMILY: Family = {
  overChat: graniteOverChat,
  async open(backend, paths, report) {
    // This file runs from dist/.
    const granite = await openGranite(backend, paths, join(__dirname, '..', 'trained'), report);
    const { network, vocabulary, engine } = granite;
    return {
      ...asPageModel(granite),
      backend,
      kernels: network.kernels,
      target: network.target,
      perform: (_, [picture], options, monitor) => readChart(granite, picture, options, monitor),
      trial: () =>
        tiledTrial({
          ...network,
          engine,
          vocabulary,
          side: TILE,
          promptOf: (features) => promptRows(vocabulary, { rows: 1, columns: 1 }, [features, features], network.target),
          opening: [vocabulary.tag('<doctag>')],
          usualPage: USUAL_PAGE,
        }),
    };
  },
};
