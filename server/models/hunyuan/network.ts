import type { Backend } from '../../../kernels/backend';
import type { Connector } from '../../../kernels/onnx/vit/spec';
import { HUNYUAN_MODEL } from '../../api/modelCards';
import type { Monitor } from '../../api/progress';
import { openCheckpoint, weightsOf, type Network } from '../loading/network';
import type { ModelPaths } from '../store/catalogue';
import { architectureOf } from './architecture';
import { drafterFilesOf } from './drafter';
import { connectorOf, pictureEncoder, type EncodePicture } from './vision';

export type HunyuanNetwork = Network & { encodePicture: EncodePicture };

export async function openNetwork(
  backend: Backend,
  paths: ModelPaths,
  report: Monitor['report'],
): Promise<HunyuanNetwork> {
  const weights = weightsOf(paths);
  const architecture = architectureOf(paths, weights.has('model.vit.perceive.image_end') ? 'model.vit' : 'vit');
  const drafter = drafterFilesOf(paths, architecture.decoder);
  const decoder = { ...architecture.decoder, hiddenStateLayers: drafter?.spec.hiddenStateLayers ?? [] };
  const connector = (): Connector => connectorOf(weights, architecture);
  const source = { ...architecture, name: HUNYUAN_MODEL, paths, weights, decoder, connector, drafter };
  const network = await openCheckpoint(backend, source, report);
  return { ...network, encodePicture: pictureEncoder(network, weights, architecture) };
}
