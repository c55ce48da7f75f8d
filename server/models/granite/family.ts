import { join } from 'node:path';
import type { Family } from '../family';
import { readChart } from './chart';
import { asPageModel, openGranite } from './granite';
import { graniteOverChat } from './overChat';
import { trialOf } from './trial';

export const GRANITE_FAMILY: Family = {
  async open(backend, paths, report) {
    // This file runs from dist/.
    const granite = await openGranite(backend, paths, join(__dirname, '..', 'trained'), report);
    return {
      ...asPageModel(granite),
      backend,
      kernels: granite.network.kernels,
      target: granite.network.target,
      perform: (_, [picture], options, monitor) => readChart(granite, picture, options, monitor),
      trial: () => trialOf(granite),
    };
  },
  overChat: graniteOverChat,
};
