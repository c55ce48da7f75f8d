import type * as Ort from 'onnxruntime-node';

export type Runtime = typeof Ort;
export type Session = Ort.InferenceSession;
export type Tensor = Ort.Tensor;

/** All code must load ONNX Runtime through this, because its library reads the telemetry switch as it loads. */
export async function loadRuntime(): Promise<Runtime> {
  process.env.ORT_DISABLE_TELEMETRY = '1';
  const loaded = await import('onnxruntime-node');
  return (loaded as { default?: Runtime }).default ?? loaded;
}

export function int64Tensor({ Tensor }: Runtime, values: readonly number[], shape = [values.length]): Tensor {
  return new Tensor(BigInt64Array.from(values, BigInt), shape);
}

/** Returns a graph's `cosines` and `sines` inputs for RoPE angles, which are [rows, pairs]. */
export function ropeFeeds({ Tensor }: Runtime, angles: Float64Array, rows: number): Record<string, Tensor> {
  const [cosines, sines] = [Math.cos, Math.sin].map(
    (wave) => new Tensor(Float32Array.from(angles.map(wave)), [rows, angles.length / rows]),
  );
  return { cosines, sines };
}

/** `model` is a path, or the file's bytes. */
export function openSession(
  runtime: Runtime,
  model: string | Uint8Array,
  threads: number,
  options: Ort.InferenceSession.SessionOptions = {},
): Promise<Session> {
  return runtime.InferenceSession.create(model as string, {
    executionProviders: ['cpu'],
    intraOpNumThreads: threads,
    logSeverityLevel: 4,
    // Row counts change from pass to pass, so a recorded allocation plan is never reused.
    enableMemPattern: false,
    // The arena grows by doubling, and Electron's allocator on macOS ends the process at an aligned block of 1 GiB.
    enableCpuMemArena: !(process.platform === 'darwin' && process.versions.electron),
    // The graphs are fused by hand, and the optimiser would take seconds at each start to find nothing.
    graphOptimizationLevel: 'disabled',
    // An idle session must not spin on the cores that another one needs.
    extra: { session: { force_spinning_stop: '1' } },
    ...options,
  });
}
