import type { Runtime } from '../../../kernels/runtime';
import { Engine } from '../../decode/engine';
import { median } from '../../document/collections';
import type { ModelOptions } from '../../document/options';
import type { Watch } from '../../document/progress';
import { stopwatch } from '../../stopwatch';
import type { PageModel } from '../pageModel';
import type { ModelPaths } from '../store/catalogue';
import { loadVocabulary } from '../vocabulary';
import { openNetwork } from './network';
import { pageReader } from './pageReader';
import { promptRows } from './prompt';
import { cutTiles } from './tiles';

export async function loadGranite(
  runtime: Runtime,
  paths: ModelPaths,
  options: Pick<ModelOptions, 'precision' | 'threads'>,
  report: Watch['report'],
): Promise<PageModel> {
  const network = await openNetwork(runtime, paths['model.safetensors'], options, report);
  const vocabulary = await loadVocabulary(paths['tokenizer.json']);
  const engine = new Engine(network.target);
  return {
    async open({ raster, guide, only }, readOptions, watch) {
      const visionTime = stopwatch();
      const { tiles, filled, ...grid } = cutTiles(raster, only, median(guide.lines.flat().map(({ size }) => size)));
      const { features, encoded } = await network.encode(tiles, readOptions.cache, watch);
      const vision = visionTime();

      const prefillTime = stopwatch();
      watch.report({ stage: 'prefill' });
      await engine.prefill(promptRows(vocabulary, grid, features, network.target), watch.signal);
      const extent = [raster.width / filled[0], raster.height / filled[1]] as const;
      const reader = pageReader(engine, vocabulary, { guide, extent }, readOptions);
      return { tiles: encoded, seconds: { vision, prefill: prefillTime() }, ...reader };
    },
  };
}
