// ONNX Runtime's WebGPU provider says nothing of its adapter, so this finds out by trying.
import { inlineGraph } from '../onnx/graph';
import { openSession, type Runtime, type Session } from '../onnx/runtime';
import { gpuLinear, type GpuFloat } from './halfLinear';

const SIDES = { small: 16, large: 768 };
const TRIES = 3;

/** The outputs named in `kept` stay on the device. */
export function openGpuSession(
  runtime: Runtime,
  model: string | Uint8Array,
  kept: readonly string[] = [],
): Promise<Session> {
  return runtime.InferenceSession.create(model as string, {
    executionProviders: [{ name: 'webgpu', enableMatmulFp32Accumulation: true }],
    // The CPU only works out shapes.
    intraOpNumThreads: 1,
    logSeverityLevel: 4,
    graphOptimizationLevel: 'disabled',
    preferredOutputLocation: Object.fromEntries(kept.map((name) => [name, 'gpu-buffer'])),
  });
}

/** Returns the least time of a square matrix product, in seconds. It throws where the result is wrong. */
async function timeProduct(
  runtime: Runtime,
  open: (model: Uint8Array) => Promise<Session>,
  float: GpuFloat,
  side: number,
): Promise<number> {
  const ones = new Float32Array(side * side).fill(1);
  const session = await open(
    inlineGraph((graph) => {
      const x = graph.input('x', 'float32', [side, side]);
      graph.output(gpuLinear(float)(graph, x, { weight: ones, inputs: side, outputs: side }), [side, side]);
    }),
  );
  try {
    let best = Infinity;
    for (let attempt = 0; attempt < TRIES; attempt++) {
      const start = performance.now();
      const [sums] = Object.values(await session.run({ x: new runtime.Tensor(ones, [side, side]) }));
      best = Math.min(best, (performance.now() - start) / 1000);
      if ((sums.data as Float32Array).some((sum) => sum !== side)) throw new Error('the adapter multiplies wrongly');
    }
    return best;
  } finally {
    await session.release();
  }
}

/** Returns the narrowest float type that the adapter has. It throws where there is no adapter. */
export async function adapterFloat(runtime: Runtime): Promise<GpuFloat> {
  const open = (model: Uint8Array): Promise<Session> => openGpuSession(runtime, model);
  await timeProduct(runtime, open, 'float32', SIDES.small);
  return timeProduct(runtime, open, 'float16', SIDES.small).then(
    () => 'float16',
    () => 'float32',
  );
}

/** A software adapter never outruns the CPU, since it runs on the same cores with worse code. */
export async function outrunsCpu(runtime: Runtime, float: GpuFloat, threads: number): Promise<boolean> {
  const cpu = await timeProduct(runtime, (model) => openSession(runtime, model, threads), 'float32', SIDES.large);
  return (await timeProduct(runtime, (model) => openGpuSession(runtime, model), float, SIDES.large)) < cpu;
}
