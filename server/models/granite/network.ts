import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { decoderGraph } from '../../../kernels/decoderGraph';
import { DecoderSession } from '../../../kernels/decoderSession';
import { writeGraph } from '../../../kernels/graph';
import { rowInt8Linear, type Int8Storage } from '../../../kernels/int8Linear';
import { exactInt8Storage } from '../../../kernels/int8Probe';
import { floatLinear } from '../../../kernels/linear';
import { openSession, type Runtime, type Session } from '../../../kernels/runtime';
import { Safetensors } from '../../../kernels/safetensors';
import type { Target } from '../../decode/kvCache';
import type { ModelOptions } from '../../document/options';
import { WHITE, type Raster } from '../../document/raster';
import type { Watch } from '../../document/progress';
import { GRANITE } from '../store/catalogue';
import { openGraphs } from '../store/graphCache';
import { TileCache, toBytes, toFloats } from '../store/tileCache';
import peaks from './activationPeaks.json';
import { DECODER, EMBEDDINGS, PATCHES_SHAPE, ROWS_A_TILE, visionGraph } from './graphs';
import { toPatches, WHITE_TILE } from './tiles';

// Raise this with any change to the graphs or the calibration. It retires built graphs and encoded tiles.
const GRAPH_VERSION = 1;
const FILES = { vision: 'vision.onnx', decoder: 'decoder.onnx', whiteTile: 'white-tile.f32' };

/** The model's two graphs, ready to run. */
export interface Network {
  target: Target;
  /** Each tile's rows of the prompt, and how many tiles had to be encoded. */
  encode(
    tiles: readonly Raster[],
    cache: boolean,
    watch: Watch,
  ): Promise<{ features: Float32Array[]; encoded: number }>;
}

export async function openNetwork(
  runtime: Runtime,
  weightsPath: string,
  { precision, threads }: Pick<ModelOptions, 'precision' | 'threads'>,
  report: Watch['report'],
): Promise<Network> {
  const weights = new Safetensors(weightsPath);
  const storage = precision === 'f32' ? undefined : await exactInt8Storage(runtime);
  const key = `${GRANITE.revision.slice(0, 8)}-v${GRAPH_VERSION}-${storage ? `int8-${storage}` : 'f32'}`;
  const tileCache = new TileCache(GRANITE.name, key, ROWS_A_TILE * DECODER.width);

  const build = async (folder: string): Promise<void> => {
    report({ stage: 'build' });
    writeGraphs(folder, weights, storage);
    const vision = await openSession(runtime, join(folder, FILES.vision), threads);
    await writeFile(join(folder, FILES.whiteTile), toBytes(await encodeTile(runtime, vision, WHITE_TILE)), {
      flush: true,
    });
    await vision.release();
  };
  const { vision, decoder, whiteTile } = await openGraphs(GRANITE.name, key, build, async (folder) => ({
    whiteTile: toFloats(await readFile(join(folder, FILES.whiteTile))),
    vision: await openSession(runtime, join(folder, FILES.vision), threads),
    decoder: new DecoderSession(runtime, await openSession(runtime, join(folder, FILES.decoder), threads), DECODER),
  }));

  return {
    target: {
      width: DECODER.width,
      maxPositions: DECODER.maxPositions,
      // From the checkpoint, so that the table takes no memory.
      embed: (token) => weights.row(`${EMBEDDINGS}.weight`, token),
      run: (pass) => decoder.run(pass),
      moveSlots: (from, to, count) => decoder.moveSlots(from, to, count),
    },
    async encode(tiles, cache, watch) {
      const features: Float32Array[] = [];
      let encoded = 0;
      for (const tile of tiles) {
        watch.signal.throwIfAborted();
        watch.report({ stage: 'vision', done: features.length, total: tiles.length });
        let rows = tile.pixels.every((value) => value === WHITE) ? whiteTile : undefined;
        if (cache) rows ??= await tileCache.get(tile.pixels);
        if (!rows) {
          rows = await encodeTile(runtime, vision, tile);
          encoded++;
          if (cache) await tileCache.put(tile.pixels, rows);
        }
        features.push(rows);
      }
      return { features, encoded };
    },
  };
}

/** With no `storage`, at f32. */
function writeGraphs(folder: string, weights: Safetensors, storage: Int8Storage | undefined): void {
  writeGraph(join(folder, FILES.vision), (graph) =>
    visionGraph(graph, weights, storage ? { kind: 'int8', storage, peaks } : { kind: 'f32' }),
  );
  writeGraph(join(folder, FILES.decoder), (graph) =>
    decoderGraph(graph, weights, DECODER, storage ? rowInt8Linear(storage) : floatLinear),
  );
}

async function encodeTile(runtime: Runtime, vision: Session, tile: Raster): Promise<Float32Array> {
  const { rows } = await vision.run({ patches: new runtime.Tensor(toPatches(tile), PATCHES_SHAPE) });
  return rows.data as Float32Array;
}
