// This backend runs on ONNX Runtime's WebGPU provider. A DFlash drafter stays on the CPU.
import type { Backend, Kernels } from '../backend';
import { oneGraph } from '../onnx/backend';
import { mtpGraph, mtpStep } from '../onnx/mtp';
import type { Runtime } from '../onnx/runtime';
import { tileGraph } from '../onnx/vit/graphs';
import { tileEncoderOn, Vit, writeVit } from '../onnx/vit/vit';
import { openGpuSession } from './adapter';
import { GpuDecoder } from './decoder';
import { gpuDecoderGraph } from './decoderGraph';
import { gpuLinear, type GpuFloat } from './halfLinear';

export function webGpuBackend(runtime: Runtime, float: GpuFloat, cpu: Backend): Backend {
  const kernels: Kernels = {
    device: 'gpu',
    name: `WebGPU, ${float === 'float16' ? 'f16' : 'f32'}`,
    format: `gpu-${float}`,
  };
  const linear = gpuLinear(float);
  return {
    ...cpu,
    kernels,
    decoder: ({ weights, spec, adapter, watched = [] }) =>
      oneGraph(
        kernels,
        (graph) => gpuDecoderGraph(graph, weights, spec, float, adapter),
        (path) => GpuDecoder.open(runtime, path, { spec, float, watched }),
      ),
    tileTower: (weights, spec) =>
      oneGraph(
        kernels,
        (graph) => tileGraph(graph, weights, spec, { linear, isGpu: true }),
        async (path) => tileEncoderOn(runtime, await openGpuSession(runtime, path), spec),
      ),
    vit: (weights, spec, connector) => ({
      kernels,
      compile: (folder) => writeVit(folder, weights, spec, connector(), linear),
      open: (folder) => Vit.open({ runtime, threads: cpu.threads, isGpu: true }, folder, weights, spec),
    }),
    // This head reads the whole vocabulary, so on the CPU it would be slower than the GPU's whole pass.
    mtp: (weights, spec, embed) =>
      oneGraph(
        kernels,
        (graph) => mtpGraph(graph, weights, spec, linear),
        async (path) => mtpStep(runtime, await openGpuSession(runtime, path), embed),
      ),
  };
}
