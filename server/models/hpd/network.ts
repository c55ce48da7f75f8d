import type { Backend } from '../../../kernels/backend';
import { Checkpoint } from '../../../kernels/checkpoint';
import type { MtpStep } from '../../../kernels/onnx/mtp';
import { MERGE } from '../../../kernels/onnx/vit/spec';
import { HPD_MODEL } from '../../api/modelCards';
import type { Monitor } from '../../api/progress';
import { checkpointKey, readConfig } from '../loading/checkpoint';
import { openCompiled } from '../loading/compiled';
import type { ModelKernels } from '../family';
import { openLanguageModel, type LanguageModel } from '../loading/languageModel';
import type { ModelPaths } from '../store/catalogue';
import { TileCache } from '../store/tileCache';
import { tileEncoder, type TileEncoder } from '../vision/tileEncoder';
import { architectureOf, CONFIG, projector } from './architecture';
import type { TileRule } from './tiles';

export interface Network extends Omit<LanguageModel, 'kernels'>, TileEncoder {
  kernels: ModelKernels;
  tiling: TileRule;
  mtp: MtpStep;
}

export async function openNetwork(backend: Backend, paths: ModelPaths, report: Monitor['report']): Promise<Network> {
  const { tiling, tower, decoder, mtp, shapes } = architectureOf(readConfig(paths, CONFIG));
  const weights = new Checkpoint(Object.values(paths).filter((path) => path.endsWith('.safetensors')));
  weights.check(shapes);
  const key = checkpointKey(paths);
  const language = await openLanguageModel(backend, { name: HPD_MODEL, key, weights, spec: decoder }, report);

  const towerSource = backend.vit(weights, tower, () => projector(weights, tower));
  const vit = await openCompiled(HPD_MODEL, `${key}-tower`, towerSource, report);
  const floatsATile = (tiling.side / tower.patch.side / MERGE) ** 2 * decoder.width;
  const encodeTile: TileEncoder['encodeTile'] = async (tile, onStep) => {
    const features = new Float32Array(floatsATile);
    (await vit.network.encode(tile, onStep)).forEach((row, at) => features.set(row, at * decoder.width));
    return features;
  };
  const tileCache = new TileCache(HPD_MODEL, vit.key, floatsATile);
  const head = backend.mtp(weights, mtp, (token) => language.target.embed(token));
  return {
    ...language,
    ...tileEncoder(encodeTile, { side: tiling.side, folder: vit.folder, tileCache }),
    kernels: { tower: vit.kernels, decoder: language.kernels },
    tiling,
    mtp: (await openCompiled(HPD_MODEL, `${key}-mtp`, head, report)).network,
  };
}
