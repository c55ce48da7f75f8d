import type { Graph, Value } from './graph';
import { readLinear, type LinearKernel } from './linear';
import type { Weights } from './safetensors';

export interface LayerShape {
  width: number;
  heads: number;
  kvHeads: number;
  headWidth: number;
  maxPositions: number;
  ropeTheta: number;
  epsilon: number;
}

/** The parts of a Llama layer, on [1, rows, channels]. A name is a tensor's, without `.weight`. */
export interface LayerKit {
  /** Several layers give their outputs side by side. */
  linear: (input: Value, ...names: string[]) => Value;
  norm: (input: Value, name: string) => Value;
  mlp: (input: Value, name: string) => Value;
  /** RoPE, at the graph's `positions` input. */
  rotate: (input: Value) => Value;
}

export function layerKit(graph: Graph, weights: Weights, shape: LayerShape, kernel: LinearKernel): LayerKit {
  const positions = graph.input('positions', 'int64', [1, 'rows']);
  const [cosines, sines] = [Math.cos, Math.sin].map((wave) =>
    graph.constant(rotaryTable(shape, wave), [shape.maxPositions, shape.headWidth / 2]),
  );
  const linear: LayerKit['linear'] = (input, ...names) => kernel(graph, input, readLinear(weights, names));
  return {
    linear,
    norm: (input, name) =>
      graph.op('SimplifiedLayerNormalization', [input, graph.constant(weights.floats(`${name}.weight`))], {
        epsilon: { float: shape.epsilon },
      }),
    mlp(input, name) {
      const [hidden] = weights.shape(`${name}.gate_proj.weight`);
      const [gate, up] = graph.split(linear(input, `${name}.gate_proj`, `${name}.up_proj`), [hidden, hidden]);
      return linear(graph.op('Mul', [graph.op('QuickGelu', [gate], { alpha: { float: 1 } }), up]), `${name}.down_proj`);
    },
    rotate: (input) => graph.op('RotaryEmbedding', [input, positions, cosines, sines]),
  };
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
