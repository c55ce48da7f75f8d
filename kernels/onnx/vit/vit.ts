import { join } from 'node:path';
import type { EncodeTile } from '../../backend';
import { openGpuSession } from '../../webgpu/adapter';
import { inlineGraph, writeGraph } from '../graph';
import { splitRows, type LinearKernel } from '../../linear';
import { openSession, ropeFeeds, type Runtime, type Session, type Tensor } from '../runtime';
import type { Weights } from '../../safetensors';
import { attentionGraph, connectorGraph, gpuAttentionGraph, gpuHoldingGraph, heldName, stageGraph } from './graphs';
import { addedRows, anglesAt, gatherSquares, gridPositions, patchesAt, type Picture, type PatchPosition } from './rows';
import { MERGE, type Connector, type TileVitSpec, type VitSpec } from './spec';

/** This many attention scores take 256 MB. */
const MAX_SCORES = 2 ** 26;
/** This bounds the memory of the MLP's hidden layer, and the wait for a cancel. */
const MAX_RUN_ROWS = 1024;
const CONNECTOR_FILE = 'connector';

const stageFile = (index: number): string => `stage-${index}`;

export function writeVit(
  folder: string,
  weights: Weights,
  spec: VitSpec,
  connector: Connector,
  kernel: LinearKernel,
): void {
  for (let index = 0; index <= spec.layers; index++)
    writeGraph(join(folder, stageFile(index)), (graph) => stageGraph(graph, weights, spec, kernel, index));
  writeGraph(join(folder, CONNECTOR_FILE), (graph) => connectorGraph(graph, spec, connector, kernel));
}

/** `session` runs `tileGraph`. */
export function tileEncoderOn(runtime: Runtime, session: Session, spec: TileVitSpec): EncodeTile {
  const count = spec.positions.side ** 2;
  return async (tile) => {
    const patches = patchesAt(tile, spec);
    const { rows } = await session.run({ patches: new runtime.Tensor(patches, [1, count, patches.length / count]) });
    return rows.data as Float32Array;
  };
}

export interface VitDevice {
  runtime: Runtime;
  threads: number;
  isGpu: boolean;
  /** The most attention scores at once, over all heads. */
  maxScores?: number;
}

interface Sessions {
  stages: Session[];
  attention: Session;
  connector: Session;
  holding?: Session;
}

type Tensors = Record<string, Tensor>;

/** Takes a picture through each layer in runs of rows, so that memory grows with the patches and not with their square. */
export class Vit {
  readonly #runtime: Runtime;
  readonly #maxScores: number;
  readonly #sessions: Sessions;
  readonly #spec: VitSpec;
  readonly #added: ReturnType<typeof addedRows>;

  /** `folder` is as `writeVit` left it. */
  static async open(device: VitDevice, folder: string, weights: Weights, spec: VitSpec): Promise<Vit> {
    const { runtime, threads, isGpu } = device;
    // With a memory arena, each of these many sessions would keep its own peak allocated.
    const open = (file: string, kept: string[]): Promise<Session> =>
      isGpu
        ? openGpuSession(runtime, join(folder, file), kept)
        : openSession(runtime, join(folder, file), threads, { enableCpuMemArena: false });
    const stages: Session[] = [];
    for (let index = 0; index <= spec.layers; index++)
      stages.push(await open(stageFile(index), index < spec.layers ? ['after', 'query'] : []));
    const built = (build: typeof attentionGraph): Uint8Array => inlineGraph((graph) => build(graph, spec));
    const sessions = {
      stages,
      connector: await open(CONNECTOR_FILE, []),
      attention: await (isGpu
        ? openGpuSession(runtime, built(gpuAttentionGraph), ['attended'])
        : openSession(runtime, built(attentionGraph), threads)),
      holding: isGpu
        ? await openGpuSession(runtime, built(gpuHoldingGraph), ['keys', 'values'].map(heldName))
        : undefined,
    };
    return new Vit(device, sessions, weights, spec);
  }

  private constructor(device: VitDevice, sessions: Sessions, weights: Weights, spec: VitSpec) {
    this.#runtime = device.runtime;
    this.#maxScores = device.maxScores ?? MAX_SCORES;
    this.#sessions = sessions;
    this.#spec = spec;
    this.#added = addedRows(weights, spec);
  }

  /** Returns a row for each square of patches, in reading order. `onStep` gets the share done, and cancels by throwing. */
  async encode(picture: Picture, onStep?: (share: number) => void): Promise<Float32Array[]> {
    const { patch, width } = this.#spec;
    const grid = [picture.height / patch.side, picture.width / patch.side] as const;
    const patches = (await this.#features(picture, grid, onStep)).subarray(-grid[0] * grid[1] * width);
    const rows: Float32Array[] = [];
    const squareCount = (grid[0] * grid[1]) / MERGE ** 2;
    for (let first = 0; first < squareCount; first += MAX_RUN_ROWS) {
      const count = Math.min(MAX_RUN_ROWS, squareCount - first);
      const squares = new Float32Array(count * MERGE ** 2 * width);
      gatherSquares(patches, squares, { width, columns: grid[1], merge: MERGE, first });
      const { merged } = await this.#sessions.connector.run({
        squares: new this.#runtime.Tensor(squares, [1, count, MERGE ** 2, width]),
      });
      rows.push(...splitRows(merged.data as Float32Array, merged.dims[2]));
    }
    return rows;
  }

  /** Returns the last layer's output, as [rows, width]. */
  async #features(
    picture: Picture,
    grid: readonly [rows: number, columns: number],
    onStep?: (share: number) => void,
  ): Promise<Float32Array> {
    const { stages, attention, holding } = this.#sessions;
    const { width, heads, classToken, layers } = this.#spec;
    const places = classToken ? [undefined, ...gridPositions(...grid)] : gridPositions(...grid);
    const runRows = Math.max(1, Math.min(MAX_RUN_ROWS, Math.floor(this.#maxScores / heads / places.length)));
    const runs = Array.from({ length: Math.ceil(places.length / runRows) }, (_, run) => {
      const runPlaces = places.slice(run * runRows, (run + 1) * runRows);
      const carried: Tensors = {};
      return { places: runPlaces, rope: this.#rope(runPlaces), carried };
    });
    // There are two pairs of keys and values, since a stage fills one while its attention reads the other.
    const pairs = [0, 1].map(() => [0, 1].map(() => new Float32Array(places.length * width)));
    let context: Tensors = {};
    let attended: Tensors = {};
    try {
      for (const [index, stage] of stages.entries()) {
        const [keys, values] = pairs[index % 2];
        for (const [at, run] of runs.entries()) {
          onStep?.((index + at / runs.length) / stages.length);
          if (index > 0) attended = await attention.run({ query: run.carried.query, ...context });
          const outputs = await stage.run({
            ...(index < layers && run.rope),
            ...(index > 0
              ? { before: run.carried.after, ...attended }
              : {
                  patches: this.#rows(patchesAt(picture, this.#spec, run.places), run.places.length),
                  added: this.#rows(this.#added(run.places, grid), run.places.length),
                }),
          });
          dispose(run.carried, attended);
          run.carried = { after: outputs.after, ...(outputs.query && { query: outputs.query }) };
          keys.set((outputs.keys ?? outputs.after).data as Float32Array, at * runRows * width);
          if (outputs.values) values.set(outputs.values.data as Float32Array, at * runRows * width);
        }
        if (index === layers) break;
        dispose(context);
        context = { keys: this.#rows(keys, places.length), values: this.#rows(values, places.length) };
        if (holding) context = await holding.run(context);
      }
      // The last stage has no keys, and its output took their place.
      return pairs[layers % 2][0];
    } finally {
      dispose(context, attended, ...runs.map(({ carried }) => carried));
    }
  }

  #rope(places: readonly PatchPosition[]): Tensors {
    const { positions, width, heads } = this.#spec;
    if (!('theta' in positions)) return {};
    return ropeFeeds(this.#runtime, anglesAt(places, width / heads / 2, positions.theta), places.length);
  }

  #rows(data: Float32Array, count: number): Tensor {
    return new this.#runtime.Tensor(data, [1, count, data.length / count]);
  }
}

/** Tensors are freed by hand, since the garbage collector knows nothing of a GPU's memory. */
function dispose(...groups: Tensors[]): void {
  for (const tensor of groups.flatMap((group) => Object.values(group))) tensor.dispose();
}
