// Runs the detector and the recognisers: on the native kernels where those can run the graph, and otherwise on ONNX Runtime.
import { concatenate, splitRows } from '../../../kernels/linear';
import type { Addon } from '../../../kernels/native/addon';
import { STRIP, type Plan } from '../../../kernels/native/convolutional/layer';
import type { Normalisation } from '../../../kernels/native/convolutional/pack';
import { planLayers } from '../../../kernels/native/convolutional/plan';
import { nativeNetwork, planeOf, topClassesOf, type Features } from '../../../kernels/native/convolutional/run';
import { readGraph, type ReadGraph } from '../../../kernels/onnx/readGraph';
import { restOfModel } from '../../../kernels/onnx/restOfModel';
import { openSession, type Runtime, type Session, type Tensor } from '../../../kernels/onnx/runtime';
import { withTopValues } from '../../../kernels/onnx/schema';
import { CHANNELS, WHITE, type Raster } from '../../image/raster';
import { causeOf, Failure } from '../../util/failure';
import { batchedByWidth } from './batches';
import { TOP_CLASSES } from './ctc';

/** ONNX Runtime, with the number of threads that a session gets, and the native kernels where this machine has them. */
export interface Host {
  runtime: Runtime;
  threads: number;
  addon?: Addon;
}

/** For each step along a line, its `TOP_CLASSES` likeliest classes and their probabilities. */
export interface TopClasses {
  classes: ArrayLike<number>;
  probabilities: Float32Array;
}

/** The publisher gives these on 0..1, for the blue, the green and the red channel, which is the order of the networks' input. */
export function normalisationOf(mean: readonly number[], deviation: readonly number[]): Normalisation {
  return mean.map((_, at) => ({ byte: CHANNELS - 1 - at, mean: WHITE * mean[at], deviation: WHITE * deviation[at] }));
}

/** Opens a network that gives one number for each pixel. */
export async function openMapper(
  host: Host,
  model: Uint8Array,
  normalisation: Normalisation,
): Promise<(image: Raster) => Promise<Float32Array>> {
  const plan = host.addon && planLayers(readGraph(model));
  const output = plan?.layers.at(-1)!.output;
  if (plan && output!.channels === output!.block ** 2) {
    const run = nativeNetwork(host.addon!, plan, normalisation);
    return (image) => Promise.resolve(planeOf(run(image), output!.block));
  }
  const session = await openOnRuntime(host, model);
  return async (image) => {
    const outputs = await session.run({ [session.inputNames[0]]: planesOf(host, [image], normalisation) });
    return outputs[session.outputNames[0]].data as Float32Array;
  };
}

/** Opens a network that classifies the steps along a line. `blank` is any line that it takes. */
export async function openClassifier(
  host: Host,
  model: Uint8Array,
  normalisation: Normalisation,
  blank: Raster,
): Promise<{ classCount: number; classify: (line: Raster) => Promise<TopClasses> }> {
  const { addon } = host;
  const graph = addon && readGraph(model);
  const plan = graph && planLayers(graph);
  if (addon && plan?.endsInSoftmax) {
    const run = nativeNetwork(addon, plan, normalisation);
    return {
      classCount: plan.layers.at(-1)!.output.channels,
      classify: (line) => Promise.resolve(topClassesOf(addon, run(line), TOP_CLASSES)),
    };
  }
  const split = addon && graph && splitAtPooling(model, graph);
  const encode = addon && split && nativeNetwork(addon, split.backbone, normalisation);
  // All the scores of a page would be 500 MB to copy.
  const session = await openOnRuntime(host, withTopValues(split ? split.rest : model, TOP_CLASSES));
  const feed = (lines: readonly Raster[]): Record<string, Tensor> => ({
    [session.inputNames[0]]: encode ? encodedLines(host, lines, encode) : planesOf(host, lines, normalisation),
  });
  const tried = await session.run(feed([blank]));
  return {
    classCount: tried[session.outputNames[0]].dims[2],
    classify: batchedByWidth(async (lines: Raster[]) => {
      const top = await session.run(feed(lines), ['topIndices', 'topValues']);
      const classes = Array.from(top.topIndices.data as BigInt64Array, Number);
      const size = classes.length / lines.length;
      return splitRows(top.topValues.data as Float32Array, size).map((probabilities, at) => ({
        classes: classes.slice(at * size, (at + 1) * size),
        probabilities,
      }));
    }),
  };
}

/** Most of a recogniser's work lies in its convolutions, which end where the line's height is pooled. Attention may follow. */
function splitAtPooling(model: Uint8Array, graph: ReadGraph): { backbone: Plan; rest: Uint8Array } | undefined {
  const pooled = graph.nodes.find(({ type }) => type === 'AveragePool')?.output;
  const backbone = pooled && planLayers({ ...graph, output: pooled });
  if (!backbone || backbone.layers.at(-1)!.output.channels % STRIP !== 0) return undefined;
  const rest = restOfModel(model, pooled);
  return rest && { backbone, rest };
}

/** These graphs are not fused by hand. Every input has its own size, so an arena would keep growing. */
function openOnRuntime({ runtime, threads }: Host, model: Uint8Array): Promise<Session> {
  return openSession(runtime, model, threads, { graphOptimizationLevel: 'all', enableCpuMemArena: false });
}

/** The lines are of one size. */
function encodedLines({ runtime }: Host, lines: readonly Raster[], encode: (line: Raster) => Features): Tensor {
  const encoded = lines.map((line) => {
    const features = encode(line);
    return { ...features, values: features.values.slice() };
  });
  const [{ width, height, stride }] = encoded;
  return new runtime.Tensor(concatenate(encoded.map(({ values }) => values)), [lines.length, height, width, stride]);
}

/** The images are of one size. */
function planesOf({ runtime }: Host, images: readonly Raster[], normalisation: Normalisation): Tensor {
  const [{ width, height }] = images;
  const planes = new Float32Array(images.length * width * height * CHANNELS);
  let to = 0;
  for (const { pixels } of images)
    for (const { byte, mean, deviation } of normalisation)
      for (let from = byte; from < pixels.length; from += CHANNELS) planes[to++] = (pixels[from] - mean) / deviation;
  return new runtime.Tensor(planes, [images.length, CHANNELS, height, width]);
}

export function unreadable(path: string): (error: unknown) => never {
  return (error) => {
    throw new Failure('setup', `the line reader's ${path} could not be loaded: ${causeOf(error)}`);
  };
}
