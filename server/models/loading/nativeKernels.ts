// Loads the native kernels, on the instruction set that suits this machine and the user's setting.
import { availableParallelism } from 'node:os';
import { chooseLevel, LEVELS, loadAddon, useLevel, type Addon, type Level } from '../../../kernels/native/addon';
import { Failure } from '../../util/failure';
import { checkedLevel } from './kernelVerdict';

export function wantedKernels(): Level | 'onnx' | undefined {
  const setting = process.env.PAGEFORK_KERNELS;
  const wanted = (['onnx', ...LEVELS] as const).find((name) => name === setting);
  if (setting && !wanted)
    throw new Failure('setup', `PAGEFORK_KERNELS is ${setting}; choose from: onnx, ${LEVELS.join(', ')}`);
  return wanted;
}

/** It throws the reason not to use them. Without the built script `kernelCheck`, the module is trusted. */
export async function nativeKernels(
  wanted: Level | undefined,
  threads: number,
  kernelCheck?: string,
): Promise<{ addon: Addon; level: Level }> {
  const level = kernelCheck ? await checkedLevel({ script: kernelCheck, wanted }) : chooseLevel(loadAddon(), wanted);
  return { addon: useLevel(loadAddon(), level, threads || availableParallelism()), level };
}
