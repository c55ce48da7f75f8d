// Chooses what runs a model's layers on this machine.
import { availableParallelism } from 'node:os';
import { adapterFloat } from '../../kernels/gpu/adapter';
import type { GpuFloat } from '../../kernels/gpu/halfLinear';
import type { Int8Storage } from '../../kernels/int8Linear';
import { exactInt8Storage } from '../../kernels/int8Probe';
import { LEVELS, loadAddon, type Addon, type Level } from '../../kernels/native/addon';
import type { Runtime } from '../../kernels/runtime';
import { causeOf, Failure } from '../document/failure';
import type { ModelOptions } from '../document/options';

/** Pagefork's own kernels, or ONNX Runtime's on the CPU at int8 (with `storage`) or f32, or its WebGPU ones. */
export type Kernels =
  | { kind: 'native'; addon: Addon; level: Level }
  | { kind: 'graph'; storage?: Int8Storage }
  | { kind: 'gpu'; float: GpuFloat };

export interface Backend {
  runtime: Runtime;
  threads: number;
  tower: Kernels;
  decoder: Kernels;
  /** For a drafter's graphs. None at f32. */
  storage?: Int8Storage;
  /** Where the native kernels are in use at all. */
  addon?: Addon;
  /** Why it is not the quickest sort, for the log. */
  notes: string[];
}

export async function cpuBackend(
  runtime: Runtime,
  { precision, threads }: Pick<ModelOptions, 'precision' | 'threads'>,
): Promise<Backend> {
  const storage = precision === 'f32' ? undefined : await exactInt8Storage(runtime);
  const graph: Kernels = { kind: 'graph', storage };
  const backend: Backend = { runtime, threads, tower: graph, decoder: graph, storage, notes: [] };
  const wanted = process.env.PAGEFORK_KERNELS || undefined;
  if (wanted && wanted !== 'onnx' && !LEVELS.some((level) => level === wanted))
    throw new Failure('setup', `PAGEFORK_KERNELS is ${wanted}; choose from: onnx, ${LEVELS.join(', ')}`);
  if (!storage || wanted === 'onnx') return backend;
  try {
    const addon = loadAddon();
    const level = LEVELS.slice(0, addon.level()).findLast((own) => !wanted || own === wanted);
    if (!level) throw new Error(`this CPU lacks ${wanted ?? LEVELS[0]}`);
    addon.use(LEVELS.indexOf(level) + 1, threads || availableParallelism());
    const native: Kernels = { kind: 'native', addon, level };
    // Such a CPU has AVX-VNNI, for which only ONNX Runtime has products, and the tower is little else.
    const hasOtherVnni = level === 'avx2' && storage === 'signed' && !wanted;
    return { ...backend, addon, tower: hasOtherVnni ? graph : native, decoder: native };
  } catch (error) {
    return { ...backend, notes: [`The native kernels are not used: ${causeOf(error)}`] };
  }
}

/** A drafter stays on the CPU. It throws where there is no adapter. */
export async function gpuBackend(cpu: Backend): Promise<Backend & { decoder: { kind: 'gpu' } }> {
  const float = await adapterFloat(cpu.runtime).catch((error: unknown) => {
    const isMissing = /WebGPU adapter|backend not found/i.test((error as Error).message);
    throw new Error(isMissing ? 'there is no WebGPU adapter' : `WebGPU does not work: ${causeOf(error)}`);
  });
  const gpu = { kind: 'gpu', float: cpu.storage ? float : 'float32' } as const;
  return { ...cpu, tower: gpu, decoder: gpu };
}

export function describeKernels(kernels: Kernels): string {
  if (kernels.kind === 'native') return `native int8, ${kernels.level === 'avx2' ? 'AVX2' : 'AVX-512 VNNI'}`;
  if (kernels.kind === 'gpu') return `WebGPU, ${kernels.float === 'float16' ? 'f16' : 'f32'}`;
  return `ONNX Runtime, ${kernels.storage ? 'int8' : 'f32'}`;
}

/** It changes where the same weights would be built into other files. */
export function formatOf(kernels: Kernels): string {
  if (kernels.kind === 'native') return 'native';
  if (kernels.kind === 'gpu') return `gpu-${kernels.float}`;
  return kernels.storage ? `int8-${kernels.storage}` : 'f32';
}
