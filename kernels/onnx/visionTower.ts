import type { EncodePatches } from '../backend';
import { floatLinear, readLinear, type Linear, type LinearKernel } from '../linear';
import type { Weights } from '../safetensors';
import {
  towerBlock,
  towerLinear,
  towerNorm,
  type ActivationPeaks,
  type Norm,
  type TileTowerSpec,
  type TowerSpec,
} from '../towerStages';
import type { Graph, Value } from './graph';
import { rowInt8Linear, tensorInt8Linear, type Int8Storage } from './int8Linear';
import type { Runtime, Session } from './runtime';

/** `calibrate` is `float` with one more output for each entry of ActivationPeaks. */
export type TowerMode =
  | { kind: 'float' | 'calibrate' }
  | { kind: 'gpu'; kernel: LinearKernel }
  | { kind: 'int8'; storage: Int8Storage; peaks: ActivationPeaks };

export function patchesShape({ patchesASide, patchSize }: TileTowerSpec): number[] {
  return [1, patchesASide ** 2, patchSize];
}

/** Takes one tile's `patches` to its `rows` of the prompt. */
export function tileTowerGraph(graph: Graph, weights: Weights, spec: TileTowerSpec, mode: TowerMode): void {
  const { merge, outputs } = spec;
  const rowsASide = spec.patchesASide / merge;
  const features = visionTower(graph, graph.input('patches', 'float32', patchesShape(spec)), weights, spec, mode);
  const squares = graph.reshape(features, [rowsASide, merge, rowsASide, merge, -1]);
  const merged = graph.reshape(graph.op('Transpose', [squares], { perm: [0, 2, 1, 3, 4] }), [1, rowsASide ** 2, -1]);
  const connector = readLinear(weights, [spec.connector]);
  const rows = (mode.kind === 'int8' ? rowInt8Linear(mode.storage) : floatLinear)(graph, merged, connector);
  graph.output(graph.op('Identity', [rows], {}, 'rows'), [1, rowsASide ** 2, outputs]);
}

/** `session` runs `tileTowerGraph`. */
export function patchEncoder(runtime: Runtime, session: Session, spec: TileTowerSpec): EncodePatches {
  return async (patches) =>
    (await session.run({ patches: new runtime.Tensor(patches, patchesShape(spec)) })).rows.data as Float32Array;
}

/** Takes flattened patches [1, patches, channel·y·x] to features [1, patches, width]. */
export function visionTower(graph: Graph, patches: Value, weights: Weights, spec: TowerSpec, mode: TowerMode): Value {
  const norm = (x: Value, { gain, shift }: Norm): Value =>
    graph.op('LayerNormalization', [x, graph.constant(gain), graph.constant(shift)], {
      epsilon: { float: spec.epsilon },
    });

  const linear = (x: Value, layer: Linear, site: string): Value => {
    if (mode.kind === 'calibrate') {
      graph.output(graph.op('ReduceMax', [graph.op('Abs', [x]), graph.integers([0, 1])], { keepdims: 0 }, site), [
        layer.inputs,
      ]);
    }
    if (mode.kind === 'int8') return tensorInt8Linear(mode.storage)(graph, x, layer);
    return (mode.kind === 'gpu' ? mode.kernel : floatLinear)(graph, x, layer);
  };

  const positions = `${spec.prefix}.embeddings.position_embedding.weight`;
  const embedded = floatLinear(graph, patches, towerLinear(weights, spec, 'embeddings.patch_embedding'));
  let x = graph.op('Add', [embedded, graph.constant(weights.floats(positions), weights.shape(positions))]);
  for (let index = 0; index < spec.layers; index++) {
    const { qkv, out, fc1, fc2 } = towerBlock(weights, spec, index, mode.kind === 'int8' ? mode.peaks : undefined);
    const parts = graph.split(linear(norm(x, qkv), qkv, `${index}.qkv`), [out.inputs, out.inputs, out.inputs]);
    const attended =
      mode.kind === 'gpu'
        ? plainAttention(graph, parts, spec.heads, out.inputs)
        : graph.op('MultiHeadAttention', parts, { num_heads: spec.heads });
    x = graph.op('Add', [x, linear(attended, out, `${index}.out`)]);
    const active = graph.op('FastGelu', [linear(norm(x, fc1), fc1, `${index}.fc1`)]);
    const scaled = fc2.gain ? graph.op('Mul', [active, graph.constant(fc2.gain)]) : active;
    x = graph.op('Add', [x, linear(scaled, fc2, `${index}.fc2`)]);
  }
  return norm(x, towerNorm(weights, spec, 'post_layernorm'));
}

/** WebGPU's MultiHeadAttention was up to 3% off the CPU's on lavapipe, even at f32. */
function plainAttention(graph: Graph, [query, key, value]: readonly Value[], heads: number, width: number): Value {
  const byHead = (rows: Value, perm: number[]): Value =>
    graph.op('Transpose', [graph.reshape(rows, [-1, heads, width / heads])], { perm });
  const scaled = graph.op('Mul', [query, graph.constant(Float32Array.of((width / heads) ** -0.5), [])]);
  const scores = graph.op('MatMul', [byHead(scaled, [1, 0, 2]), byHead(key, [1, 2, 0])]);
  const mixed = graph.op('MatMul', [graph.op('Softmax', [scores], { axis: -1 }), byHead(value, [1, 0, 2])]);
  return graph.reshape(graph.op('Transpose', [mixed], { perm: [1, 0, 2] }), [1, -1, width]);
}
