import { availableParallelism, cpus } from 'node:os';
import { loadRuntime, type Runtime } from '../../../kernels/runtime';
import { nativeFailure } from '../../nativeFailure';

/** ONNX Runtime, and the number of threads to give it. `wanted` is 0 for one for each core. */
export async function runtimeWith(wanted: number): Promise<{ runtime: Runtime; threads: number }> {
  const runtime = await loadRuntime().catch((error: unknown) => {
    throw nativeFailure('ONNX Runtime', error);
  });
  // At 0, ONNX Runtime takes a thread for each physical core of the machine, even where this process may not use them all.
  const allowed = availableParallelism() < cpus().length ? availableParallelism() : 0;
  return { runtime, threads: wanted || allowed };
}
