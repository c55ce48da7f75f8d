import type { ModelOptions } from '../api/options';
import type { PageStats } from '../core/page';
import { hasGpuDevice } from '../models/loading/gpuDevice';

/** Whether the page model runs on a server or a GPU. `load` is called only where the choice of the device is the model's. */
export async function isAccelerated(
  { server, device }: Pick<ModelOptions, 'server' | 'device'>,
  load: () => Promise<PageStats['device']>,
  mayHaveGpu = hasGpuDevice,
): Promise<boolean> {
  if (server || device === 'gpu') return true;
  return device === 'auto' && mayHaveGpu() && (await load()) === 'gpu';
}
