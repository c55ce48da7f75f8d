import type { Backend } from '../kernels/backend';
import { loadRuntime } from '../kernels/onnx/runtime';
import { usableCores } from '../server/util/cores';
import type { ModelOptions } from '../server/api/options';
import { cpuBackend, gpuBackend } from '../server/models/loading/backend';

/** Opens a backend with no trial and no fallback, so `auto` means the CPU. */
export async function backendOn({
  device,
  precision,
  threads,
}: Pick<ModelOptions, 'precision' | 'threads'> & Partial<Pick<ModelOptions, 'device'>>): Promise<Backend> {
  const runtime = await loadRuntime();
  const cpu = await cpuBackend(runtime, { precision, threads: threads || usableCores() });
  return device === 'gpu' ? gpuBackend(runtime, precision, cpu) : cpu;
}
