// Measures the vision tower's activation ranges on training/pages/, for smoothing.
// usage: npm run calibrate -- PATH/TO/model.safetensors
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sharp from 'sharp';
import { floatLinear } from '../kernels/linear';
import { writeGraph } from '../kernels/onnx/graph';
import { loadRuntime, openSession } from '../kernels/onnx/runtime';
import { tileGraph, type VitKernels } from '../kernels/onnx/vit/graphs';
import { patchesAt } from '../kernels/onnx/vit/rows';
import { Safetensors } from '../kernels/safetensors';
import type { ActivationPeaks } from '../kernels/vitLayers';
import { launchChromium } from '../scripts/chromium';
import type { Raster } from '../server/image/raster';
import { TOWER } from '../server/models/granite/graphs';
import { cutTiles } from '../server/models/granite/tiles';
import { openPage } from './renderPage';

const OUTPUT = 'server/models/granite/activationPeaks.json';
// These are indexes into each page's list of tiles. samples/report.png is left out, because the tests measure the error on it.
const TILES: Record<string, number[]> = { paper: [0, 2, 6, 8], screen: [0, 1, 2, 3], note: [3] };

/** A float layer that also outputs the peak of each input channel, under the name of its site. */
const measuringLinear: VitKernels['linear'] = (graph, x, layer) => {
  const magnitudes = graph.op('Abs', [x]);
  graph.output(graph.op('ReduceMax', [magnitudes, graph.integers([0, 1])], { keepdims: 0 }, layer.site), [
    layer.inputs,
  ]);
  return floatLinear(graph, x, layer);
};

async function calibrationTiles(): Promise<Raster[]> {
  const browser = await launchChromium();
  const chosen: Raster[] = [];
  for (const [name, places] of Object.entries(TILES)) {
    const png = await (await openPage(browser, name, 2)).locator('body').screenshot();
    const { data, info } = await sharp(png).removeAlpha().raw().toBuffer({ resolveWithObject: true });
    const { tiles } = cutTiles({ width: info.width, height: info.height, pixels: data });
    chosen.push(...places.map((place) => tiles[place]));
  }
  await browser.close();
  return chosen;
}

async function main(weightsPath: string): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'pagefork-calibrate-'));
  const path = join(folder, 'vision.onnx');
  writeGraph(path, (graph) => tileGraph(graph, new Safetensors(weightsPath), TOWER, { linear: measuringLinear }));
  const runtime = await loadRuntime();
  const session = await openSession(runtime, path, 0);
  const sites = session.outputNames.filter((name) => name !== 'rows');
  const peaks: Partial<ActivationPeaks> = {};
  for (const tile of await calibrationTiles()) {
    const patches = patchesAt(tile, TOWER);
    const count = TOWER.positions.side ** 2;
    const outputs = await session.run({ patches: new runtime.Tensor(patches, [1, count, patches.length / count]) });
    for (const site of sites) {
      // Two digits are plenty under a square root, and keep the file small.
      peaks[site] = Array.from(outputs[site].data as Float32Array, (peak, channel) =>
        Math.max(Number(peak.toPrecision(2)), peaks[site]?.[channel] ?? 0),
      );
    }
  }
  writeFileSync(OUTPUT, `${JSON.stringify(peaks)}\n`);
  await session.release();
  rmSync(folder, { recursive: true });
}

void main(process.argv[2]);
