import { loadRuntime, type Runtime } from '../../kernels/onnx/runtime';
import { usableCores } from '../util/cores';
import { nativeFailure } from '../util/nativeFailure';

/** Loads ONNX Runtime, and chooses its number of threads. A `wanted` of 0 means one for each core. */
export async function runtimeWith(wanted: number): Promise<{ runtime: Runtime; threads: number }> {
  const runtime = await loadRuntime().catch((error: unknown) => {
    throw nativeFailure('ONNX Runtime', error);
  });
  return { runtime, threads: wanted || usableCores() };
}
