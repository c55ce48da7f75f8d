// One decoder's files and their opening, for each sort of kernels.
import { decoderGraph, type DecoderSpec } from '../../kernels/decoderGraph';
import { DecoderSession } from '../../kernels/decoderSession';
import { GpuDecoder } from '../../kernels/gpu/decoder';
import { gpuDecoderGraph } from '../../kernels/gpu/decoderGraph';
import { writeGraph } from '../../kernels/graph';
import { rowInt8Linear, type Int8Storage } from '../../kernels/int8Linear';
import { floatLinear, type LinearKernel } from '../../kernels/linear';
import { decoderStages, NativeDecoder } from '../../kernels/native/decoder';
import { readPacked, writePacked } from '../../kernels/native/packedLayers';
import type { Decoder } from '../../kernels/pass';
import { openSession } from '../../kernels/runtime';
import type { Weights } from '../../kernels/safetensors';
import type { Backend } from './backend';

export function rowKernel(storage: Int8Storage | undefined): LinearKernel {
  return storage ? rowInt8Linear(storage) : floatLinear;
}

export function writeDecoder(
  { decoder: kernels }: Backend,
  path: string,
  weights: Weights,
  spec: DecoderSpec,
  adapter?: Weights,
): void {
  if (kernels.kind === 'native') return writePacked(kernels.addon, path, decoderStages(weights, spec, adapter));
  writeGraph(path, (graph) =>
    kernels.kind === 'gpu'
      ? gpuDecoderGraph(graph, weights, spec, kernels.float, adapter)
      : decoderGraph(graph, weights, spec, rowKernel(kernels.storage), adapter),
  );
}

/** `watched` are the tokens that a grammar may choose among, however unlikely they are. */
export async function openDecoder(
  { decoder: kernels, runtime, threads }: Backend,
  path: string,
  spec: DecoderSpec,
  watched: readonly number[],
): Promise<Decoder> {
  if (kernels.kind === 'native') return new NativeDecoder(kernels.addon, readPacked(kernels.addon, path), spec);
  if (kernels.kind === 'gpu') return GpuDecoder.open(runtime, path, { spec, float: kernels.float, watched });
  return new DecoderSession(runtime, await openSession(runtime, path, threads), spec);
}
