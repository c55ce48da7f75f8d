// Chooses the backend that runs a model's layers on this machine.
import type { Backend } from '../../../kernels/backend';
import { nativeBackend } from '../../../kernels/native/backend';
import { onnxBackend } from '../../../kernels/onnx/backend';
import { exactInt8Storage } from '../../../kernels/onnx/int8Probe';
import type { Runtime } from '../../../kernels/onnx/runtime';
import { adapterFloat } from '../../../kernels/webgpu/adapter';
import { webGpuBackend } from '../../../kernels/webgpu/backend';
import type { GpuFloat } from '../../../kernels/webgpu/halfLinear';
import { causeOf } from '../../util/failure';
import type { ModelOptions } from '../../api/options';
import { nativeKernels, wantedKernels } from './nativeKernels';

export interface CpuOptions extends Pick<ModelOptions, 'precision' | 'threads'> {
  /** The built script that checks the native module. Tools that run from the sources have none, and trust the module. */
  kernelCheck?: string;
}

export async function cpuBackend(runtime: Runtime, { precision, threads, kernelCheck }: CpuOptions): Promise<Backend> {
  const storage = precision === 'f32' ? undefined : await exactInt8Storage(runtime);
  const onnx = onnxBackend(runtime, threads, storage);
  const wanted = wantedKernels();
  if (!storage || wanted === 'onnx') return onnx;
  try {
    const { addon, level } = await nativeKernels(wanted, threads, kernelCheck);
    return nativeBackend(addon, level, onnx);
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
