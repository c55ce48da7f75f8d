import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { openGpuSession } from '../../../kernels/gpu/adapter';
import { gpuLinear } from '../../../kernels/gpu/halfLinear';
import { writeGraph } from '../../../kernels/graph';
import { readLinear } from '../../../kernels/linear';
import type { Addon } from '../../../kernels/native/addon';
import { readPacked, writePacked, type Stage } from '../../../kernels/native/packedLayers';
import { NativeTower, towerStages } from '../../../kernels/native/tower';
import { reusedFloats } from '../../../kernels/pass';
import { openSession } from '../../../kernels/runtime';
import type { Weights } from '../../../kernels/safetensors';
import type { TowerMode } from '../../../kernels/visionTower';
import type { Watch } from '../../document/progress';
import type { Raster } from '../../document/raster';
import { unlessMissing, writeAtomically } from '../../files';
import { stopwatch } from '../../stopwatch';
import { formatOf, type Backend, type Kernels } from '../backend';
import { GRANITE } from '../store/catalogue';
import { openGraphs } from '../store/graphCache';
import { TileCache, toBytes, toFloats } from '../store/tileCache';
import peaks from './activationPeaks.json';
import { BUILD_KEY, CONNECTOR, DECODER, mergePatches, PATCHES_SHAPE, ROWS_A_TILE, TOWER, visionGraph } from './graphs';
import { toPatches, WHITE_TILE } from './tiles';

const [TOWER_FILE, WHITE_FILE] = ['vision', 'white-tile.f32'];
const FLOATS_A_TILE = ROWS_A_TILE * DECODER.width;

export interface Vision {
  /** One tile's rows of the prompt. */
  encodeTile(tile: Raster): Promise<Float32Array>;
  /** The same for each tile, and how many of them had to be encoded. Pages take turns, so that the oldest is ready soonest. */
  encode(
    tiles: readonly Raster[],
    cache: boolean,
    watch: Watch,
  ): Promise<{ features: Float32Array[]; encoded: number; seconds: number }>;
}

interface Tower {
  write(path: string): void;
  open(path: string): Promise<Vision['encodeTile']>;
}

export async function openVision(backend: Backend, weights: Weights, report: Watch['report']): Promise<Vision> {
  const kernels = backend.tower;
  const tower = kernels.kind === 'native' ? nativeTower(kernels.addon, weights) : graphTower(backend, weights, kernels);
  const key = `${BUILD_KEY}-vision-${formatOf(kernels)}`;
  const build = (folder: string): void => {
    report({ stage: 'build' });
    tower.write(join(folder, TOWER_FILE));
  };
  const { encodeTile, whitePath } = await openGraphs(GRANITE.name, key, build, async (folder) => ({
    encodeTile: await tower.open(join(folder, TOWER_FILE)),
    whitePath: join(folder, WHITE_FILE),
  }));
  let whiteTile: Float32Array | undefined;
  const tileCache = new TileCache(GRANITE.name, key, FLOATS_A_TILE);
  const encode: Vision['encode'] = async (tiles, cache, watch) => {
    const time = stopwatch();
    const features: Float32Array[] = [];
    let encoded = 0;
    for (const tile of tiles) {
      watch.signal.throwIfAborted();
      watch.report({ stage: 'vision', done: features.length, total: tiles.length });
      let rows =
        Buffer.compare(tile.pixels, WHITE_TILE.pixels) === 0
          ? (whiteTile ??= await whiteRows(whitePath, encodeTile))
          : undefined;
      if (cache) rows ??= await tileCache.get(tile.pixels);
      if (!rows) {
        rows = await encodeTile(tile);
        encoded++;
        if (cache) await tileCache.put(tile.pixels, rows);
      }
      features.push(rows);
    }
    return { features, encoded, seconds: time() };
  };
  let earlier: Promise<unknown> = Promise.resolve();
  return {
    encodeTile,
    encode(...request) {
      const own = earlier.then(() => encode(...request));
      earlier = own.catch(() => {});
      return own;
    },
  };
}

/** They are encoded once, and kept with the tower. */
async function whiteRows(path: string, encode: Vision['encodeTile']): Promise<Float32Array> {
  const bytes = await unlessMissing(readFile(path));
  if (bytes?.length === FLOATS_A_TILE * Float32Array.BYTES_PER_ELEMENT) return toFloats(bytes);
  const rows = await encode(WHITE_TILE);
  // Where they can't be kept, they are encoded again next time.
  await writeAtomically(path, toBytes(rows)).catch(() => {});
  return rows;
}

function graphTower(
  { runtime, threads }: Backend,
  weights: Weights,
  kernels: Exclude<Kernels, { kind: 'native' }>,
): Tower {
  const mode: TowerMode =
    kernels.kind === 'gpu'
      ? { kind: 'gpu', kernel: gpuLinear(kernels.float) }
      : kernels.storage
        ? { kind: 'int8', storage: kernels.storage, peaks }
        : { kind: 'float' };
  return {
    write: (path) => writeGraph(path, (graph) => visionGraph(graph, weights, mode)),
    async open(path) {
      const session = await (kernels.kind === 'gpu'
        ? openGpuSession(runtime, path)
        : openSession(runtime, path, threads));
      return async (tile) =>
        (await session.run({ patches: new runtime.Tensor(toPatches(tile), PATCHES_SHAPE) })).rows.data as Float32Array;
    },
  };
}

function nativeTower(addon: Addon, weights: Weights): Tower {
  function* stages(): Generator<[string, Stage]> {
    yield* towerStages(weights, TOWER, peaks);
    yield ['connector', readLinear(weights, [CONNECTOR])];
  }
  return {
    write: (path) => writePacked(addon, path, stages()),
    open(path) {
      const layers = readPacked(addon, path);
      const [tower, scratch] = [new NativeTower(addon, layers, weights, TOWER), reusedFloats()];
      return Promise.resolve(async (tile) => {
        // The kernels block, so messages such as a cancel get their turn here.
        await setImmediate();
        const features = tower.encode(toPatches(tile, scratch(tile.pixels.length)));
        const [merged, rows] = [scratch(features.length), new Float32Array(FLOATS_A_TILE)];
        mergePatches(features, merged);
        addon.linear(layers.get('connector')!.bytes, merged, rows, ROWS_A_TILE, 0);
        return rows;
      });
    },
  };
}
