import type { Graph, Value } from './graph';
import { readLinear, type LinearKernel } from '../linear';
import type { Weights } from '../safetensors';

export interface LayerShape {
  width: number;
  heads: number;
  kvHeads: number;
  headWidth: number;
  maxPositions: number;
  ropeTheta: number;
  /** For multimodal RoPE, this many frequencies, from the highest on, follow each of a row's `axes`. */
  ropeSections?: readonly number[];
  epsilon: number;
}

/** The parts of a Llama layer, on [1, rows, channels]. A name is a tensor's, without `.weight`. */
export interface LayerKit {
  /** With several names, the layers' outputs come side by side. */
  linear: (input: Value, ...names: string[]) => Value;
  norm: (input: Value, name: string) => Value;
  mlp: (input: Value, name: string) => Value;
  /** Applies an RMS norm to each of `heads` heads. */
  normHeads: (input: Value, name: string, heads: number) => Value;
  /** Applies RoPE at the `positions` input. With sections, the positions index the `cosines` and `sines` inputs. */
  rotate: (input: Value) => Value;
}

export function layerKit(graph: Graph, weights: Weights, shape: LayerShape, kernel: LinearKernel): LayerKit {
  // A graph that rotates nothing has neither the inputs nor the tables.
  let rope: Value[] | undefined;
  const linear: LayerKit['linear'] = (input, ...names) => kernel(graph, input, readLinear(weights, names));
  const norm: LayerKit['norm'] = (input, name) =>
    graph.op('SimplifiedLayerNormalization', [input, graph.constant(weights.floats(`${name}.weight`))], {
      epsilon: { float: shape.epsilon },
    });
  return {
    linear,
    norm,
    normHeads: (input, name, heads) =>
      graph.reshape(norm(graph.reshape(input, [0, 0, heads, shape.headWidth]), name), [0, 0, heads * shape.headWidth]),
    mlp(input, name) {
      const [hidden] = weights.shape(`${name}.gate_proj.weight`);
      const [gate, up] = graph.split(linear(input, `${name}.gate_proj`, `${name}.up_proj`), [hidden, hidden]);
      return linear(graph.op('Mul', [graph.op('QuickGelu', [gate], { alpha: { float: 1 } }), up]), `${name}.down_proj`);
    },
    rotate: (input) => graph.op('RotaryEmbedding', [input, ...(rope ??= ropeInputs(graph, shape))]),
  };
}

function ropeInputs(graph: Graph, shape: LayerShape): Value[] {
  const pairs = shape.headWidth / 2;
  const tables = shape.ropeSections
    ? ['cosines', 'sines'].map((name) => graph.input(name, 'float32', ['rows', pairs]))
    : [Math.cos, Math.sin].map((wave) => graph.constant(rotaryTable(shape, wave), [shape.maxPositions, pairs]));
  return [graph.input('positions', 'int64', [1, 'rows']), ...tables];
}

function rotaryTable(
  { maxPositions, headWidth, ropeTheta }: LayerShape,
  wave: (angle: number) => number,
): Float32Array {
  const pairs = headWidth / 2;
  return new Float32Array(maxPositions * pairs).map((_, index) =>
    wave(Math.floor(index / pairs) * ropeTheta ** (-(index % pairs) / pairs)),
  );
}
