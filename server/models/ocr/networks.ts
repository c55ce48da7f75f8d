// What the detector and the recogniser share: their sessions, and the form of their input.
import { openSession, type Runtime, type Session, type Tensor } from '../../../kernels/onnx/runtime';
import { CHANNELS, type Raster } from '../../image/raster';
import { causeOf, Failure } from '../../util/failure';

/** ONNX Runtime, with the number of threads that a session gets. */
export interface Host {
  runtime: Runtime;
  threads: number;
}

/** For the blue, the green and the red plane, in that order, the input that stands for each value of a pixel. */
export type Levels = readonly Float32Array[];

export function levelsOf(mean: readonly number[], deviation: readonly number[]): Levels {
  return mean.map((_, plane) =>
    Float32Array.from({ length: 256 }, (_, value) => (value / 255 - mean[plane]) / deviation[plane]),
  );
}

/** These graphs are not fused by hand. Every input has its own size, so an arena would keep growing. */
export function openNetwork({ runtime, threads }: Host, model: Uint8Array): Promise<Session> {
  return openSession(runtime, model, threads, { graphOptimizationLevel: 'all', enableCpuMemArena: false });
}

/** The images are of one size. */
export function feedOf(
  { runtime }: Host,
  session: Session,
  images: readonly Raster[],
  [blue, green, red]: Levels,
): Record<string, Tensor> {
  const [{ width, height }] = images;
  const count = width * height;
  const planes = new Float32Array(images.length * count * CHANNELS);
  for (const [index, { pixels }] of images.entries()) {
    for (let from = 0, to = index * pixels.length; from < pixels.length; from += CHANNELS, to++) {
      planes[to] = blue[pixels[from + 2]];
      planes[to + count] = green[pixels[from + 1]];
      planes[to + 2 * count] = red[pixels[from]];
    }
  }
  return { [session.inputNames[0]]: new runtime.Tensor(planes, [images.length, CHANNELS, height, width]) };
}

export function unreadable(path: string): (error: unknown) => never {
  return (error) => {
    throw new Failure('setup', `the line reader's ${path} could not be loaded: ${causeOf(error)}`);
  };
}
