// ONNX Runtime's kernels on the CPU. They run everywhere, and take every network.
import { join } from 'node:path';
import type { Backend, Compilable, Kernels } from '../backend';
import { floatLinear, type LinearKernel } from '../linear';
import { decoderGraph } from './decoderGraph';
import { DecoderSession } from './decoderSession';
import { blockGraph, contextGraph } from './dflashGraphs';
import { dflashSession } from './dflashSession';
import { writeGraph, type Graph } from './graph';
import { rowInt8Linear, tensorInt8Linear, type Int8Storage } from './int8Linear';
import { mtpGraph, mtpStep } from './mtp';
import { openSession, type Runtime, type Session } from './runtime';
import { tileGraph } from './vit/graphs';
import { tileEncoderOn, Vit, writeVit } from './vit/vit';

const FILES = { graph: 'graph.onnx', context: 'context.onnx', block: 'block.onnx' };

/** A network that is one graph. `open` gets the path of its file. */
export function oneGraph<Network>(
  kernels: Kernels,
  build: (graph: Graph) => void,
  open: (path: string) => Promise<Network>,
): Compilable<Network> {
  return {
    kernels,
    compile: (folder) => writeGraph(join(folder, FILES.graph), build),
    open: (folder) => open(join(folder, FILES.graph)),
  };
}

/** The backend works at int8 if it is given a `storage`, and otherwise at f32. */
export function onnxBackend(runtime: Runtime, threads: number, storage?: Int8Storage): Backend {
  const kernels: Kernels = {
    device: 'cpu',
    name: `ONNX Runtime, ${storage ? 'int8' : 'f32'}`,
    format: storage ? `int8-${storage}` : 'f32',
  };
  const linear: LinearKernel = storage ? rowInt8Linear(storage) : floatLinear;
  const session = (path: string): Promise<Session> => openSession(runtime, path, threads);
  return {
    kernels,
    threads,
    notes: [],
    decoder: ({ weights, spec, adapter }) =>
      oneGraph(
        kernels,
        (graph) => decoderGraph(graph, weights, spec, linear, adapter),
        async (path) => new DecoderSession(runtime, await session(path), spec),
      ),
    tileTower: (weights, spec, peaks) =>
      oneGraph(
        kernels,
        (graph) =>
          tileGraph(graph, weights, spec, storage ? { linear: tensorInt8Linear(storage), peaks } : { linear }, linear),
        async (path) => tileEncoderOn(runtime, await session(path), spec),
      ),
    vit: (weights, spec, connector) => ({
      kernels,
      compile: (folder) => writeVit(folder, weights, spec, connector(), linear),
      open: (folder) => Vit.open({ runtime, threads, isGpu: false }, folder, weights, spec),
    }),
    drafter: ({ weights, spec, embed, head }) => ({
      kernels,
      compile(folder) {
        writeGraph(join(folder, FILES.context), (graph) => contextGraph(graph, weights, spec, linear));
        writeGraph(join(folder, FILES.block), (graph) => blockGraph(graph, weights, spec, linear, head()));
      },
      async open(folder) {
        const context = await session(join(folder, FILES.context));
        const block = await session(join(folder, FILES.block));
        return dflashSession(runtime, { context, block }, spec, embed);
      },
    }),
    mtp: (weights, spec, embed) =>
      oneGraph(
        kernels,
        (graph) => mtpGraph(graph, weights, spec, linear),
        async (path) => mtpStep(runtime, await session(path), embed),
      ),
  };
}
