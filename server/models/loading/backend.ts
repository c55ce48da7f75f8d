// Chooses the backend that runs a model's layers on this machine.
import { availableParallelism } from 'node:os';
import type { Backend } from '../../../kernels/backend';
import { chooseLevel, LEVELS, loadAddon, useLevel } from '../../../kernels/native/addon';
import { nativeBackend } from '../../../kernels/native/backend';
import { onnxBackend } from '../../../kernels/onnx/backend';
import { exactInt8Storage } from '../../../kernels/onnx/int8Probe';
import type { Runtime } from '../../../kernels/onnx/runtime';
import { adapterFloat } from '../../../kernels/webgpu/adapter';
import { webGpuBackend } from '../../../kernels/webgpu/backend';
import type { GpuFloat } from '../../../kernels/webgpu/halfLinear';
import { causeOf, Failure } from '../../util/failure';
import type { ModelOptions } from '../../api/options';
import { checkedLevel } from './kernelVerdict';

export interface CpuOptions extends Pick<ModelOptions, 'precision' | 'threads'> {
  /** The built script that checks the native module. Tools that run from the sources have none, and trust the module. */
  kernelCheck?: string;
}

export async function cpuBackend(runtime: Runtime, { precision, threads, kernelCheck }: CpuOptions): Promise<Backend> {
  const storage = precision === 'f32' ? undefined : await exactInt8Storage(runtime);
  const onnx = onnxBackend(runtime, threads, storage);
  const setting = process.env.PAGEFORK_KERNELS;
  const wanted = LEVELS.find((level) => level === setting);
  if (setting && setting !== 'onnx' && !wanted)
    throw new Failure('setup', `PAGEFORK_KERNELS is ${setting}; choose from: onnx, ${LEVELS.join(', ')}`);
  if (!storage || setting === 'onnx') return onnx;
  try {
    const level = kernelCheck ? await checkedLevel({ script: kernelCheck, wanted }) : chooseLevel(loadAddon(), wanted);
    return nativeBackend(useLevel(loadAddon(), level, threads || availableParallelism()), level, onnx);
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
