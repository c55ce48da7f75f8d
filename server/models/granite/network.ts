import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { decoderGraph } from '../../../kernels/decoderGraph';
import { DecoderSession, TAPS } from '../../../kernels/decoderSession';
import type { DFlashSession } from '../../../kernels/dflashSession';
import { writeGraph } from '../../../kernels/graph';
import { rowInt8Linear } from '../../../kernels/int8Linear';
import { exactInt8Storage } from '../../../kernels/int8Probe';
import { floatLinear } from '../../../kernels/linear';
import { openSession, type Runtime, type Session } from '../../../kernels/runtime';
import { Safetensors } from '../../../kernels/safetensors';
import type { SlotCaches } from '../../../kernels/slotCaches';
import type { Target } from '../../decode/kvCache';
import type { ModelOptions } from '../../document/options';
import { WHITE, type Raster } from '../../document/raster';
import type { Watch } from '../../document/progress';
import { GRANITE } from '../store/catalogue';
import { openGraphs } from '../store/graphCache';
import { TileCache, toBytes, toFloats } from '../store/tileCache';
import peaks from './activationPeaks.json';
import { openDrafter, writeDrafter } from './drafterNetwork';
import { DECODER, EMBEDDINGS, PATCHES_SHAPE, ROWS_A_TILE, visionGraph } from './graphs';
import { toPatches, WHITE_TILE } from './tiles';
import type { Trained } from './trained';

// Raise this with any change to the graphs or the calibration. It retires built graphs and encoded tiles.
const GRAPH_VERSION = 1;
const FORKS = 'forks.weight';
const FILES = { vision: 'vision.onnx', decoder: 'decoder.onnx', whiteTile: 'white-tile.f32' };

/** The model's graphs, ready to run. */
export interface Network {
  target: Target;
  caches: SlotCaches;
  /** The tokens that stand for a region's content in the layout branch. They follow the vocabulary. */
  forkTokens: number[];
  drafter?: DFlashSession;
  /** Each tile's rows of the prompt, and how many tiles had to be encoded. */
  encode(
    tiles: readonly Raster[],
    cache: boolean,
    watch: Watch,
  ): Promise<{ features: Float32Array[]; encoded: number }>;
}

/** Without `trained` it is the bare model, which keeps the outputs of the layers `taps`. */
export async function openNetwork(
  runtime: Runtime,
  weightsPath: string,
  { precision, threads }: Pick<ModelOptions, 'precision' | 'threads'>,
  report: Watch['report'],
  { trained, taps = trained?.drafter.spec.taps ?? [] }: { trained?: Trained; taps?: readonly number[] } = {},
): Promise<Network> {
  const spec = { ...DECODER, taps };
  const weights = new Safetensors(weightsPath);
  const storage = precision === 'f32' ? undefined : await exactInt8Storage(runtime);
  const key = `${GRANITE.revision.slice(0, 8)}-v${GRAPH_VERSION}-${storage ? `int8-${storage}` : 'f32'}`;
  const tileCache = new TileCache(GRANITE.name, key, ROWS_A_TILE * DECODER.width);

  // From the checkpoint, so that the table takes no memory.
  const embed = (token: number): Float32Array =>
    trained && token >= spec.vocabulary
      ? trained.forks.row(FORKS, token - spec.vocabulary)
      : weights.row(`${EMBEDDINGS}.weight`, token);

  const build = async (folder: string): Promise<void> => {
    report({ stage: 'build' });
    const kernel = storage ? rowInt8Linear(storage) : floatLinear;
    writeGraph(join(folder, FILES.vision), (graph) =>
      visionGraph(graph, weights, storage ? { kind: 'int8', storage, peaks } : { kind: 'f32' }),
    );
    writeGraph(join(folder, FILES.decoder), (graph) => decoderGraph(graph, weights, spec, kernel, trained?.forks));
    if (trained) writeDrafter(folder, trained.drafter, kernel, embed, spec.vocabulary);
    const vision = await openSession(runtime, join(folder, FILES.vision), threads);
    await writeFile(join(folder, FILES.whiteTile), toBytes(await encodeTile(runtime, vision, WHITE_TILE)), {
      flush: true,
    });
    await vision.release();
  };
  const graphKey = [key, trained?.key ?? 'bare', ...taps].join('-');
  const { vision, decoder, drafter, whiteTile } = await openGraphs(GRANITE.name, graphKey, build, async (folder) => ({
    whiteTile: toFloats(await readFile(join(folder, FILES.whiteTile))),
    vision: await openSession(runtime, join(folder, FILES.vision), threads),
    decoder: new DecoderSession(runtime, await openSession(runtime, join(folder, FILES.decoder), threads), spec),
    drafter: trained && (await openDrafter(runtime, folder, trained.drafter, threads, embed)),
  }));

  return {
    caches: decoder.caches,
    forkTokens: Array.from({ length: trained?.forks.shape(FORKS)[0] ?? 0 }, (_, fork) => spec.vocabulary + fork),
    drafter,
    target: {
      width: DECODER.width,
      maxPositions: DECODER.maxPositions,
      embed,
      run: (pass) => decoder.run(pass),
      moveSlots: (from, to, count) => decoder.caches.move(from, to, count),
      taps: (from, to) => decoder.caches.read(TAPS, from, to),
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

async function encodeTile(runtime: Runtime, vision: Session, tile: Raster): Promise<Float32Array> {
  const { rows } = await vision.run({ patches: new runtime.Tensor(toPatches(tile), PATCHES_SHAPE) });
  return rows.data as Float32Array;
}
