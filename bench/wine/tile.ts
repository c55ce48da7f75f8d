// Runs inside the Windows package's dist/. It times one tile of the default model's tower on each kind of kernels.
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import type { Backend } from '../../kernels/backend';
import { Safetensors } from '../../kernels/safetensors';
import peaks from '../../server/models/granite/activationPeaks.json';
import { TOWER } from '../../server/models/granite/graphs';
import { TILE } from '../../server/models/granite/tiles';
import { sampleTile } from '../../server/models/probes/trial';
import { median } from '../../server/util/collections';
import { backendOn } from '../backendOn';

/** The kernels take turns, so that all meet the same load. The median leaves out the first try, which touches the memory. */
const TRIES = 7;

/** On one thread, CPU time is the time that a tile takes on an idle machine. */
async function cpuSecondsOf(work: () => Promise<unknown>): Promise<number> {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1e6;
}

function backendAt(level: string): Promise<Backend> {
  process.env.PAGEFORK_KERNELS = level;
  return backendOn({ precision: 'auto', threads: 1 });
}

async function main(weightsPath: string, scratch: string, levels: string[]): Promise<void> {
  const [weights, tile] = [new Safetensors(weightsPath), sampleTile(TILE)];
  const towers = [];
  for (const level of levels) {
    const tower = (await backendAt(level)).tileTower(weights, TOWER, peaks);
    const folder = mkdtempSync(join(scratch, 'tower-'));
    tower.compile(folder);
    towers.push({ level, name: tower.kernels.name, encode: await tower.open(folder), times: [] as number[] });
  }
  for (let round = 0; round < TRIES; round++) {
    for (const { level, encode, times } of towers) {
      // The module has one instruction set at a time, and opening a backend chooses it.
      await backendAt(level);
      times.push(await cpuSecondsOf(() => encode(tile)));
    }
  }
  const results = towers.map(({ name, times }) => ({ name, seconds: median(times) }));
  for (const { name, seconds } of results)
    console.log(`${name}: ${seconds.toFixed(2)} s a tile, ${(results[0].seconds / seconds).toFixed(2)} times as fast`);
}

const [weightsPath, scratch, ...levels] = process.argv.slice(2);
void main(weightsPath, scratch, ['onnx', ...(levels.length > 0 ? levels : [''])]);
