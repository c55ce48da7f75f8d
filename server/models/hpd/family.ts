import { mtpDrafter } from '../../decode/drafters/mtp';
import { stopwatch } from '../../util/stopwatch';
import type { Family } from '../family';
import { forcedAnswer, runTrial, sampleTile } from '../probes/trial';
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
    const network = await openNetwork(backend, paths, report);
    const { target, tiling, engine, vocabulary } = network;
    const parts = { vocabulary, grammar: new Grammar(vocabulary), mtp: mtpDrafter(network.mtp) };
    const promptOf = (features: readonly Float32Array[]): Float32Array[] => prefixRows(vocabulary, features, target);
    return {
      ...network,
      async open({ raster, hints, only }, options, monitor) {
        const time = stopwatch();
        const tiles = cutTiles(raster, tiling, only, backend.addon);
        const cutting = time();
        const { features, encoded, seconds } = await network.encode(tiles, options.cache, monitor);
        const prefillTime = stopwatch();
        monitor.report({ stage: 'prefill' });
        const prefix = await engine.prefill(promptOf(features), monitor.signal);
        return {
          tiles: encoded,
          seconds: { vision: cutting + seconds, prefill: prefillTime() },
          ...pageReader(parts, { prefix, hints, size: { width: raster.width, height: raster.height } }, options),
          close: () => prefix.close(),
        };
      },
      trial: () =>
        runTrial(network, USUAL_PAGE, {
          async encode() {
            const features = [await network.encodeTile(sampleTile(tiling.side))];
            return { features, rows: promptOf(features) };
          },
          answer: forcedAnswer(vocabulary, instructionTokens(vocabulary, 'serial')),
        }),
    };
  },
};
