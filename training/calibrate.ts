// Measures the vision tower's activation ranges on training/pages/, for smoothing.
// usage: npm run calibrate -- PATH/TO/model.safetensors
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sharp from 'sharp';
import { writeGraph } from '../kernels/onnx/graph';
import { loadRuntime, openSession } from '../kernels/onnx/runtime';
import { patchesShape, tileTowerGraph } from '../kernels/onnx/visionTower';
import { Safetensors } from '../kernels/safetensors';
import type { ActivationPeaks } from '../kernels/towerStages';
import { launchChromium } from '../scripts/chromium';
import type { Raster } from '../server/image/raster';
import { TOWER } from '../server/models/granite/graphs';
import { cutTiles, toPatches } from '../server/models/granite/tiles';
import { openPage } from './renderPage';

const OUTPUT = 'server/models/granite/activationPeaks.json';
// Places in each page's list of tiles. samples/report.png is left out, because the tests measure the error on it.
const TILES: Record<string, number[]> = { paper: [0, 2, 6, 8], screen: [0, 1, 2, 3], note: [3] };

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
  writeGraph(path, (graph) => tileTowerGraph(graph, new Safetensors(weightsPath), TOWER, { kind: 'calibrate' }));
  const runtime = await loadRuntime();
  const session = await openSession(runtime, path, 0);
  const sites = session.outputNames.filter((name) => name !== 'rows');
  const peaks: Partial<ActivationPeaks> = {};
  for (const tile of await calibrationTiles()) {
    const outputs = await session.run({ patches: new runtime.Tensor(toPatches(tile), patchesShape(TOWER)) });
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
