import type { Backend } from '../../../kernels/backend';
import { concatenate } from '../../../kernels/linear';
import type { MtpStep } from '../../../kernels/onnx/mtp';
import { MERGE } from '../../../kernels/onnx/vit/spec';
import { HPD_MODEL } from '../../api/modelCards';
import type { Monitor } from '../../api/progress';
import { checkpointKey, readConfig } from '../loading/checkpoint';
import { openCompiled } from '../loading/compiled';
import { openCheckpoint, weightsOf, type Network } from '../loading/network';
import type { ModelPaths } from '../store/catalogue';
import { TileCache } from '../store/tileCache';
import { tileEncoder, type TileEncoder } from '../vision/tileEncoder';
import { architectureOf, CONFIG } from './architecture';
import type { TileRule } from './tiles';

export type HpdNetwork = Network & TileEncoder & { tiling: TileRule; mtp: MtpStep };

export async function openNetwork(backend: Backend, paths: ModelPaths, report: Monitor['report']): Promise<HpdNetwork> {
  const architecture = architectureOf(readConfig(paths, CONFIG));
  const { tiling, tower: spec, decoder } = architecture;
  const weights = weightsOf(paths);
  const network = await openCheckpoint(backend, { ...architecture, name: HPD_MODEL, paths, weights }, report);
  const { tower, target } = network;

  const floatsATile = (tiling.side / spec.patch.side / MERGE) ** 2 * decoder.width;
  const tileCache = new TileCache(HPD_MODEL, tower.key, floatsATile);
  const encodeTile: TileEncoder['encodeTile'] = async (tile, onStep) =>
    concatenate(await tower.network.encode(tile, onStep));
  const head = backend.mtp(weights, architecture.mtp, (token) => target.embed(token));
  const { network: mtp } = await openCompiled(HPD_MODEL, `${checkpointKey(paths)}-mtp`, head, report);
  return {
    ...network,
    ...tileEncoder(encodeTile, { side: tiling.side, folder: tower.folder, tileCache }),
    tiling,
    mtp,
  };
}
