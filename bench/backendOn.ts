import { loadRuntime } from '../kernels/runtime';
import { usableCores } from '../server/cores';
import type { ModelOptions } from '../server/document/options';
import { cpuBackend, gpuBackend, type Backend } from '../server/models/backend';

/** With no trial and no fallback, so `auto` is the CPU. */
export async function backendOn({
  device,
  precision,
  threads,
}: Pick<ModelOptions, 'precision' | 'threads'> & Partial<Pick<ModelOptions, 'device'>>): Promise<Backend> {
  const cpu = await cpuBackend(await loadRuntime(), { precision, threads: threads || usableCores() });
  return device === 'gpu' ? gpuBackend(cpu) : cpu;
}
