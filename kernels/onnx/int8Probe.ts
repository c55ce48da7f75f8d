import { inlineGraph } from './graph';
import { tensorInt8Linear, type Int8Storage } from './int8Linear';
import { openSession, type Runtime } from './runtime';

const SIDE = 16;

/** Tests whether signed weights, which are quicker, are exact. An x64 CPU without VNNI sums in 16 bits and saturates. */
export async function exactInt8Storage(runtime: Runtime): Promise<Int8Storage> {
  const ones = new Float32Array(SIDE * SIDE).fill(1);
  const model = inlineGraph((graph) => {
    const x = graph.input('x', 'float32', [SIDE, SIDE]);
    graph.output(tensorInt8Linear('signed')(graph, x, { weight: ones, inputs: SIDE, outputs: SIDE }), [SIDE, SIDE]);
  });
  const session = await openSession(runtime, model, 1);
  const [sums] = Object.values(await session.run({ x: new runtime.Tensor(ones, [SIDE, SIDE]) }));
  await session.release();
  return (sums.data as Float32Array).every((sum) => Math.abs(sum - SIDE) < 0.1) ? 'signed' : 'unsigned';
}
