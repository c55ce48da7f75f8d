// A picture, at its own size, to rows of the prompt.
import { limitFunction } from 'p-limit';
import type { Backend, Kernels } from '../../../kernels/backend';
import { readLinear, type Linear } from '../../../kernels/linear';
import type { Addon } from '../../../kernels/native/addon';
import { normRuns } from '../../../kernels/native/rows';
import { MERGE, type Connector } from '../../../kernels/onnx/vit/spec';
import type { Weights } from '../../../kernels/safetensors';
import { HUNYUAN_MODEL } from '../../api/modelCards';
import type { Monitor } from '../../api/progress';
import type { Raster } from '../../image/raster';
import { openCompiled } from '../loading/compiled';
import { TileCache } from '../store/tileCache';
import { fittedSize, type SizeLimits } from '../vision/pictures';
import { BICUBIC, resample } from '../vision/resample';
import type { Architecture } from './architecture';

/** About a page's. It only tells the cache how many pictures fit. */
const USUAL_ROWS = 3000;

export interface EncodedPicture {
  /** A row that begins it, its grid with a newline after each line, and a row that ends it. */
  rows: Float32Array[];
  /** The rows in a line of the grid, with its newline. */
  lineLength: number;
  /** It was not in the cache. */
  isEncoded: boolean;
}

/** Pictures take turns, so that one tower's worth of memory is in use. `onStep` is as for `Vit.encode`. */
export type EncodePicture = (
  picture: Raster,
  cache: boolean,
  onStep?: (share: number) => void,
) => Promise<EncodedPicture>;

export function resized(picture: Raster, limits: SizeLimits, addon?: Addon): Raster {
  return resample(picture, ...fittedSize(picture, limits), addon, BICUBIC);
}

/** `modelKey` changes with the weights and the graphs. */
export async function openVision(
  backend: Backend,
  weights: Weights,
  architecture: Architecture,
  modelKey: string,
  report: Monitor['report'],
): Promise<{ encodePicture: EncodePicture; kernels: Kernels }> {
  const { tower: spec, limits, decoder } = architecture;
  const source = backend.vit(weights, spec, () => connectorOf(weights, architecture));
  const { network: tower, key, kernels } = await openCompiled(HUNYUAN_MODEL, `${modelKey}-tower`, source, report);
  const { begin, newline, end } = marksOf(weights, architecture);

  const encodePicture: EncodePicture = async (picture, cache, onStep) => {
    const sized = resized(picture, limits, backend.addon);
    const kept = new TileCache(HUNYUAN_MODEL, `${key}-${sized.width}`, USUAL_ROWS * decoder.width);
    const [across, down] = [sized.width / limits.step, sized.height / limits.step];
    let grid = cache ? await kept.get(sized.pixels) : undefined;
    const isEncoded = !grid;
    if (!grid) {
      grid = new Float32Array(across * down * decoder.width);
      for (const [at, row] of (await tower.encode(sized, onStep)).entries()) grid.set(row, at * decoder.width);
      if (cache) await kept.put(sized.pixels, grid);
    }
    const rows = [begin];
    for (let at = 0; at < across * down; at++) {
      rows.push(grid.subarray(at * decoder.width, (at + 1) * decoder.width));
      if ((at + 1) % across === 0) rows.push(newline);
    }
    return { rows: [...rows, end], lineLength: across + 1, isEncoded };
  };
  return { encodePicture: limitFunction(encodePicture, { concurrency: 1 }), kernels };
}

function connectorOf(weights: Weights, { tower, connector }: Architecture): Connector {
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

/** The rows that are the same for every picture. */
function marksOf(
  weights: Weights,
  { tower, connector }: Architecture,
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
