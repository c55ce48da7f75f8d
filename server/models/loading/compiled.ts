import type { Compilable, Kernels } from '../../../kernels/backend';
import type { Monitor } from '../../api/progress';
import { openGraphs } from '../store/graphCache';

export interface Compiled<Network> {
  network: Network;
  kernels: Kernels;
  /** The name of its folder, which stands for the weights, the code and the kernels' format. */
  key: string;
  /** What is measured or computed from the network alone may be kept here too. */
  folder: string;
}

/**
 * Opens one network of the model `name`, and compiles it at first use. `source` must change with its weights and code.
 */
export function openCompiled<Network>(
  name: string,
  source: string,
  compilable: Compilable<Network>,
  report: Monitor['report'],
): Promise<Compiled<Network>> {
  const { kernels } = compilable;
  const key = `${source}-${kernels.format}`;
  const compile = (folder: string): void => {
    report({ stage: 'build' });
    compilable.compile(folder);
  };
  return openGraphs(name, key, compile, async (folder) => ({
    network: await compilable.open(folder),
    kernels,
    key,
    folder,
  }));
}
