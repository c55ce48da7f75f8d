// Chooses the backend that runs a model's layers on this machine.
import { availableParallelism } from 'node:os';
import type { Backend } from '../../../kernels/backend';
import { LEVELS, loadAddon } from '../../../kernels/native/addon';
import { nativeBackend } from '../../../kernels/native/backend';
import { onnxBackend } from '../../../kernels/onnx/backend';
import { exactInt8Storage } from '../../../kernels/onnx/int8Probe';
import type { Runtime } from '../../../kernels/onnx/runtime';
import { adapterFloat } from '../../../kernels/webgpu/adapter';
import { webGpuBackend } from '../../../kernels/webgpu/backend';
import type { GpuFloat } from '../../../kernels/webgpu/halfLinear';
import { causeOf, Failure } from '../../util/failure';
import type { ModelOptions } from '../../api/options';

export async function cpuBackend(
  runtime: Runtime,
  { precision, threads }: Pick<ModelOptions, 'precision' | 'threads'>,
): Promise<Backend> {
  const storage = precision === 'f32' ? undefined : await exactInt8Storage(runtime);
  const onnx = onnxBackend(runtime, threads, storage);
  const wanted = process.env.PAGEFORK_KERNELS || undefined;
  if (wanted && wanted !== 'onnx' && !LEVELS.some((level) => level === wanted))
    throw new Failure('setup', `PAGEFORK_KERNELS is ${wanted}; choose from: onnx, ${LEVELS.join(', ')}`);
  if (!storage || wanted === 'onnx') return onnx;
  try {
    const addon = loadAddon();
    const level = LEVELS.slice(0, addon.level()).findLast((name) => !wanted || name === wanted);
    if (!level) throw new Error(`this CPU lacks ${wanted ?? LEVELS[0]}`);
    addon.use(LEVELS.indexOf(level) + 1, threads || availableParallelism());
    const native = nativeBackend(addon, level, onnx);
    // Such a CPU has AVX-VNNI, for which only ONNX Runtime has products, and the tower is little else.
    const hasOtherVnni = level === 'avx2' && storage === 'signed' && !wanted;
    return hasOtherVnni ? { ...native, tileTower: onnx.tileTower } : native;
  } catch (error) {
    return { ...onnx, notes: [`The native kernels are not used: ${causeOf(error)}`] };
  }
}

/** It throws where there is no adapter. */
export async function gpuBackend(
  runtime: Runtime,
  precision: ModelOptions['precision'],
  cpu: Backend,
): Promise<Backend & { float: GpuFloat }> {
  const narrowest = await adapterFloat(runtime).catch((error: unknown) => {
    const isMissing = /WebGPU adapter|backend not found/i.test((error as Error).message);
    throw new Error(isMissing ? 'there is no WebGPU adapter' : `WebGPU does not work: ${causeOf(error)}`);
  });
  const float = precision === 'f32' ? 'float32' : narrowest;
  return { ...webGpuBackend(runtime, float, cpu), float };
}
