// Runs inside the Windows package's dist/. It times one tile of the default model's tower on each kind of kernels.
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { Safetensors } from '../../kernels/safetensors';
import peaks from '../../server/models/granite/activationPeaks.json';
import { TOWER } from '../../server/models/granite/graphs';
import { TILE } from '../../server/models/granite/tiles';
import { sampleTile } from '../../server/models/probes/trial';
import { median } from '../../server/util/collections';
import { backendOn } from '../backendOn';

/** The median leaves out the first try, which touches the memory. */
const TRIES = 3;

/** On one thread, CPU time is the time that a tile takes on an idle machine. */
async function cpuSecondsOf(work: () => Promise<unknown>): Promise<number> {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1e6;
}

async function main(weightsPath: string, scratch: string, levels: string[]): Promise<void> {
  const [weights, tile] = [new Safetensors(weightsPath), sampleTile(TILE)];
  const results = [];
  for (const level of levels) {
    process.env.PAGEFORK_KERNELS = level;
    const tower = (await backendOn({ precision: 'auto', threads: 1 })).tileTower(weights, TOWER, peaks);
    const folder = mkdtempSync(join(scratch, 'tower-'));
    tower.compile(folder);
    const [encode, times] = [await tower.open(folder), [] as number[]];
    while (times.length < TRIES) times.push(await cpuSecondsOf(() => encode(tile)));
    results.push({ name: tower.kernels.name, seconds: median(times) });
  }
  for (const { name, seconds } of results)
    console.log(`${name}: ${seconds.toFixed(2)} s a tile, ${(results[0].seconds / seconds).toFixed(2)} times as fast`);
}

const [weightsPath, scratch, ...levels] = process.argv.slice(2);
void main(weightsPath, scratch, ['onnx', ...(levels.length > 0 ? levels : [''])]);
