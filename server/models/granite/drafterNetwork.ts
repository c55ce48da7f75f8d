import { join } from 'node:path';
import { blockGraph, contextGraph } from '../../../kernels/dflashGraphs';
import { DFlashSession } from '../../../kernels/dflashSession';
import { writeGraph } from '../../../kernels/graph';
import type { LinearKernel } from '../../../kernels/linear';
import { openSession, type Runtime } from '../../../kernels/runtime';
import type { Trained } from './trained';

const FILES = { context: 'draft-context.onnx', block: 'draft-block.onnx' };

type Embed = (token: number) => Float32Array;

/** The model's head is its table of embeddings. */
export function writeDrafter(
  folder: string,
  { spec, weights }: Trained['drafter'],
  kernel: LinearKernel,
  embed: Embed,
  vocabulary: number,
): void {
  const tokens = spec.tokens ?? Array.from({ length: vocabulary }, (_, token) => token);
  const head = { weight: new Float32Array(tokens.length * spec.width), outputs: tokens.length, inputs: spec.width };
  tokens.forEach((token, row) => head.weight.set(embed(token), row * spec.width));
  writeGraph(join(folder, FILES.context), (graph) => contextGraph(graph, weights, spec, kernel));
  writeGraph(join(folder, FILES.block), (graph) => blockGraph(graph, weights, spec, kernel, head));
}

export async function openDrafter(
  runtime: Runtime,
  folder: string,
  { spec }: Trained['drafter'],
  threads: number,
  embed: Embed,
): Promise<DFlashSession> {
  const context = await openSession(runtime, join(folder, FILES.context), threads);
  const block = await openSession(runtime, join(folder, FILES.block), threads);
  return new DFlashSession(runtime, { context, block }, spec, embed);
}
