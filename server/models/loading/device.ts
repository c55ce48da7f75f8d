// Decides whether a model runs on the GPU.
import { readFile } from 'node:fs/promises';
import { release } from 'node:os';
import type { Backend } from '../../../kernels/backend';
import type { Runtime } from '../../../kernels/onnx/runtime';
import { outrunsCpu } from '../../../kernels/webgpu/adapter';
import { causeOf, errorCode, Failure, hasCode } from '../../util/failure';
import type { ModelOptions } from '../../api/options';
import { sum } from '../../util/collections';
import { sha256 } from '../../util/files';
import type { Trial } from '../probes/trial';
import { inHome } from '../store/home';
import { writePrivately } from '../store/privacy';
import { cpuBackend, gpuBackend, type CpuOptions } from './backend';
import { recentGpuCrash } from './gpuCrashes';
import { hasGpuDevice } from './gpuDevice';

type Outputs = Pick<Trial, 'features' | 'probabilities'>;

export interface ModelLoader<Model> {
  /** It changes with the model's graphs. */
  key: string;
  open(backend: Backend): Promise<Model>;
  trial(model: Model): Promise<Trial>;
}

/** Tests replace this, since they have no real GPU. */
export interface Hardware {
  hasGpuDevice(): boolean;
  outrunsCpu: typeof outrunsCpu;
}

// A sound GPU differs from the CPU by less than these, which are a few times what int8 differs from f32 by.
const MAX_FEATURE_ERROR = 0.25;
const MAX_PROBABILITY_ERROR = 0.1;
const NOT_USED = 'The GPU is not used: ';

const THIS_MACHINE: Hardware = { hasGpuDevice, outrunsCpu };

/** Only `auto` falls back, and then the backend's notes say why. */
export async function openOnDevice<Model>(
  runtime: Runtime,
  { device, precision, threads, kernelCheck }: Pick<ModelOptions, 'device'> & CpuOptions,
  loader: ModelLoader<Model>,
  hardware = THIS_MACHINE,
): Promise<Model> {
  const cpu = await cpuBackend(runtime, { precision, threads, kernelCheck });
  if (device === 'cpu') return loader.open(cpu);
  try {
    if (device === 'gpu') return await loader.open(await gpuBackend(runtime, precision, cpu));
    if (!hardware.hasGpuDevice()) throw new Error('this machine has none');
    const crash = await recentGpuCrash(loader.key);
    if (crash) throw new Error(`in a recent run on it, ${crash}`);
    const gpu = await gpuBackend(runtime, precision, cpu);
    if (!(await hardware.outrunsCpu(runtime, gpu.float, threads)))
      throw new Error('its adapter is software, or slower than the CPU');
    return await openIfSound(cpu, gpu, loader);
  } catch (error) {
    if (hasCode(error, 'cancelled')) throw error;
    if (device === 'gpu') throw new Failure('setup', `the GPU can't be used: ${causeOf(error)}`);
    return loader.open({ ...cpu, notes: [...cpu.notes, `${NOT_USED}${causeOf(error)}`] });
  }
}

/** The sample is read once for a system, and the verdict is kept. */
async function openIfSound<Model>(cpu: Backend, gpu: Backend, loader: ModelLoader<Model>): Promise<Model> {
  const key = [loader.key, gpu.kernels.format, cpu.kernels.format, cpu.threads, release()];
  const path = inHome('devices', sha256(key.join()));
  const kept = await readFile(path, 'utf8').catch(() => undefined);
  if (kept) throw new Error(kept);
  if (kept === '') return loader.open(gpu);
  const keep = (verdict: string): Promise<void> => writePrivately(path, verdict).catch(() => {});
  let model: Model, trial: Trial;
  try {
    trial = await loader.trial((model = await loader.open(gpu)));
  } catch (error) {
    // A full disk or a cancel says nothing of the GPU.
    if (!errorCode(error)) await keep(`it failed on the built-in sample: ${causeOf(error)}`);
    throw error;
  }
  const notes = [...cpu.notes];
  const onCpu = await loader.open({ ...cpu, notes });
  const fault = faultOf(trial, await loader.trial(onCpu));
  await keep(fault ?? '');
  if (fault) notes.push(`${NOT_USED}${fault}`);
  return fault ? onCpu : model;
}

function faultOf(gpu: Trial, cpu: Trial): string | undefined {
  const { features, probabilities } = differenceOf(gpu, cpu);
  if (!(features <= MAX_FEATURE_ERROR && probabilities <= MAX_PROBABILITY_ERROR))
    return 'it read the built-in sample otherwise than the CPU';
  return gpu.seconds < cpu.seconds ? undefined : 'it read the built-in sample more slowly than the CPU';
}

/** Gives the relative error of the features, and the mean error of the probabilities. */
export function differenceOf(trial: Outputs, reference: Outputs): { features: number; probabilities: number } {
  const squares = reference.features.reduce((total, value) => total + value ** 2, 0);
  const errors = reference.features.reduce((total, value, at) => total + (value - trial.features[at]) ** 2, 0);
  const gaps = reference.probabilities.map((value, at) => Math.abs(value - trial.probabilities[at]));
  return { features: Math.sqrt(errors / squares), probabilities: sum(gaps, Number) / gaps.length };
}
