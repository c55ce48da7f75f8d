// Turns a picture, at its own size, into rows of the prompt.
import { chunk } from 'es-toolkit';
import { limitFunction } from 'p-limit';
import { concatenate, readLinear, splitRows, type Linear } from '../../../kernels/linear';
import type { Addon } from '../../../kernels/native/addon';
import { normRuns } from '../../../kernels/native/rows';
import { MERGE, type Connector } from '../../../kernels/onnx/vit/spec';
import type { Weights } from '../../../kernels/safetensors';
import { HUNYUAN_MODEL } from '../../api/modelCards';
import type { Raster } from '../../image/raster';
import type { Network } from '../loading/network';
import { TileCache } from '../store/tileCache';
import { fittedSize, type SizeLimits } from '../vision/pictures';
import { BICUBIC, resample } from '../vision/resample';
import type { HunyuanArchitecture } from './architecture';

/** A page gives about this many rows. It only tells the cache how many pictures fit. */
const USUAL_ROWS = 3000;

export interface EncodedPicture {
  /** A row begins the picture, its grid follows with a newline after each line, and a row ends it. */
  rows: Float32Array[];
  /** A line of the grid has this many rows, with its newline. */
  lineLength: number;
  /** The picture was not in the cache. */
  isEncoded: boolean;
}

/** Pictures go one at a time, so that one tower's worth of memory is in use. `onStep` is as for `Vit.encode`. */
export type EncodePicture = (
  picture: Raster,
  cache: boolean,
  onStep?: (share: number) => void,
) => Promise<EncodedPicture>;

export function resized(picture: Raster, limits: SizeLimits, addon?: Addon): Raster {
  return resample(picture, ...fittedSize(picture, limits), addon, BICUBIC);
}

export function pictureEncoder(
  { backend, tower }: Network,
  weights: Weights,
  architecture: HunyuanArchitecture,
): EncodePicture {
  const { limits, decoder } = architecture;
  const { begin, newline, end } = marksOf(weights, architecture);
  const encode: EncodePicture = async (picture, cache, onStep) => {
    const sized = resized(picture, limits, backend.addon);
    const tileCache = new TileCache(HUNYUAN_MODEL, `${tower.key}-${sized.width}`, USUAL_ROWS * decoder.width);
    const kept = cache ? await tileCache.get(sized.pixels) : undefined;
    const grid = kept ?? concatenate(await tower.network.encode(sized, onStep));
    if (cache && !kept) await tileCache.put(sized.pixels, grid);
    const across = sized.width / limits.step;
    const lines = chunk(splitRows(grid, decoder.width), across).flatMap((line) => [...line, newline]);
    return { rows: [begin, ...lines, end], lineLength: across + 1, isEncoded: !kept };
  };
  return limitFunction(encode, { concurrency: 1 });
}

export function connectorOf(weights: Weights, { tower, connector }: HunyuanArchitecture): Connector {
  const read = (name: string): Linear => readLinear(weights, [`${connector}.${name}`], { bias: true });
  return (graph, squares, kernel) => {
    const norm = (x: string, name: string): string =>
      graph.op('SimplifiedLayerNormalization', [x, graph.constant(weights.floats(`${connector}.${name}.weight`))], {
        epsilon: { float: tower.epsilon },
      });
    // A convolution's weights go by channel first, and then by place.
    const byChannel = graph.op('Transpose', [norm(squares, 'before_rms')], { perm: [0, 1, 3, 2] });
    const merged = kernel(graph, graph.reshape(byChannel, [0, 0, MERGE ** 2 * tower.width]), read('proj.0'));
    return norm(kernel(graph, kernel(graph, graph.op('Gelu', [merged]), read('proj.2')), read('mlp')), 'after_rms');
  };
}

/** Works out the rows that are the same for every picture. */
function marksOf(
  weights: Weights,
  { tower, connector }: HunyuanArchitecture,
): Record<'begin' | 'newline' | 'end', Float32Array> {
  const [begin, wide, end] = ['begin', 'newline', 'end'].map((name) => weights.floats(`${connector}.image_${name}`));
  const { weight, bias, inputs } = readLinear(weights, [`${connector}.mlp`], { bias: true });
  const newline = bias!.map((shift, row) =>
    wide.reduce((sum, value, at) => sum + value * weight[row * inputs + at], shift),
  );
  for (const row of [begin, newline, end])
    normRuns(row, weights.floats(`${connector}.after_rms.weight`), tower.epsilon);
  return { begin, newline, end };
}
