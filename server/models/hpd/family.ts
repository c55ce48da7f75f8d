import { mtpDrafter } from '../../decode/drafters/mtp';
import { Engine } from '../../decode/engine';
import { stopwatch } from '../../util/stopwatch';
import type { Family } from '../family';
import { rowCostOf } from '../loading/passCosts';
import { tiledTrial } from '../probes/trial';
import { loadVocabulary } from '../reading/vocabulary';
import { Grammar } from './grammar';
import { openNetwork } from './network';
import { hpdOverChat } from './overChat';
import { pageReader } from './pageReader';
import { instructionTokens, prefixRows } from './prompt';
import { cutTiles } from './tiles';

const USUAL_PAGE = { tiles: 13, promptRows: 3400, passes: 200, rows: 2000 };

export const HPD_FAMILY: Family = {
  overChat: hpdOverChat,
  async open(backend, paths, report) {
    const vocabulary = await loadVocabulary(paths['tokenizer.json']);
    const grammar = new Grammar(vocabulary);
    const network = await openNetwork(backend, paths, report);
    const { target, tiling, costs } = network;
    const engine = new Engine(target, rowCostOf(costs));
    const reader = { vocabulary, grammar, mtp: mtpDrafter(network.mtp) };
    return {
      backend,
      kernels: network.kernels,
      target,
      async open({ raster, hints, only }, options, monitor) {
        const time = stopwatch();
        const tiles = cutTiles(raster, tiling, only, backend.addon);
        const cutting = time();
        const { features, encoded, seconds } = await network.encode(tiles, options.cache, monitor);
        const prefillTime = stopwatch();
        monitor.report({ stage: 'prefill' });
        const prefix = await engine.prefill(prefixRows(vocabulary, features, target), monitor.signal);
        const size = { width: raster.width, height: raster.height };
        return {
          tiles: encoded,
          seconds: { vision: cutting + seconds, prefill: prefillTime() },
          ...pageReader(reader, { prefix, hints, size }, options),
          close: () => prefix.close(),
        };
      },
      trial: () =>
        tiledTrial({
          ...network,
          engine,
          vocabulary,
          side: tiling.side,
          promptOf: (features) => prefixRows(vocabulary, [features], target),
          opening: instructionTokens(vocabulary, 'serial'),
          usualPage: USUAL_PAGE,
        }),
    };
  },
};
