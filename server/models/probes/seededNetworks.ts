// A tiny tower, decoder and convolutional network with seeded weights. Between them they use every native kernel.
import type { DecoderSpec } from '../../../kernels/onnx/decoderGraph';
import { inlineGraph, type Attributes, type Value } from '../../../kernels/onnx/graph';
import { COLOURS, vitShapes, type TileVitSpec } from '../../../kernels/onnx/vit/spec';
import type { Weights } from '../../../kernels/safetensors';

const WIDTH = 64;
const HIDDEN = 128;
/** Weights of this size make attention sharp enough for a wrong mask or position to show. */
const WEIGHT_SIZE = 0.2;
const GRID = 12;

/** Returns the same numbers, on -1..1, for the same name. They come from integers alone, so no CPU rounds otherwise. */
export function seededFloats(name: string, length: number): Float32Array {
  let state = Buffer.from(name).reduce((hash, byte) => Math.imul(hash ^ byte, 16777619), 2166136261);
  const values = new Float32Array(length);
  for (let at = 0; at < length; at++) {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    values[at] = Math.imul(state ^ (state >>> 15), 2246822507) / 2 ** 31;
  }
  return values;
}

function seededWeights(shape: Weights['shape']): Weights {
  return {
    shape,
    floats(name) {
      const sizes = shape(name);
      const count = sizes.reduce((product, size) => product * size);
      const isGain = sizes.length === 1 && name.endsWith('.weight');
      return seededFloats(name, count).map((value) => Number(isGain) + WEIGHT_SIZE * value);
    },
  };
}

export const TOWER: TileVitSpec = {
  layers: 1,
  width: WIDTH,
  heads: 1,
  hidden: HIDDEN,
  epsilon: 1e-6,
  activation: 'tanhGelu',
  mean: Array<number>(COLOURS).fill(0.5),
  deviation: Array<number>(COLOURS).fill(0.5),
  patch: { layer: 'patch', side: 8, hasBias: true },
  positions: { table: 'positions', shape: [GRID ** 2, WIDTH], side: GRID },
  layer: () => ({ norm1: 'norm1', qkv: ['qkv'], out: 'out', norm2: 'norm2', fc1: 'fc1', fc2: 'fc2' }),
  lastNorm: 'lastNorm',
  merge: 1,
  connector: 'connector',
};
export const TOWER_WEIGHTS = seededWeights((name) => vitShapes(TOWER)[name] ?? [WIDTH]);

export const DECODER: DecoderSpec = {
  prefix: 'decoder',
  head: 'head',
  layers: 1,
  width: WIDTH,
  heads: 2,
  kvHeads: 1,
  headWidth: 2 * WIDTH,
  vocabulary: 32,
  maxPositions: 64,
  ropeTheta: 100,
  epsilon: 1e-5,
  hiddenStateLayers: [],
};
const DECODER_SHAPES: Record<string, number[] | undefined> = {
  q_proj: [DECODER.heads * DECODER.headWidth, WIDTH],
  k_proj: [DECODER.headWidth, WIDTH],
  v_proj: [DECODER.headWidth, WIDTH],
  o_proj: [WIDTH, DECODER.heads * DECODER.headWidth],
  gate_proj: [HIDDEN, WIDTH],
  up_proj: [HIDDEN, WIDTH],
  down_proj: [WIDTH, HIDDEN],
  head: [DECODER.vocabulary, WIDTH],
};
export const DECODER_WEIGHTS = seededWeights((name) => DECODER_SHAPES[name.split('.').at(-2)!] ?? [WIDTH]);

/** A detector in miniature, which gives one number for each pixel of a picture whose sides are multiples of four. */
export function seededDetector(): Uint8Array {
  return inlineGraph((graph) => {
    let count = 0;
    const weights = (...dims: number[]): Value => {
      const size = dims.reduce((product, side) => product * side);
      const fanIn = size / dims[0];
      return graph.constant(
        seededFloats(`weights ${count++}`, size).map((value) => (2 * value) / Math.sqrt(fanIn)),
        dims,
      );
    };
    const convolved = (x: Value, dims: number[], attributes: Attributes = {}): Value =>
      graph.op('Conv', [x, weights(...dims), weights(dims[0])], {
        pads: Array<number>(4).fill(dims[2] >> 1),
        ...attributes,
      });
    const picture = graph.input('picture', 'float32', [1, COLOURS, 'height', 'width']);
    const stem = graph.op('Relu', [convolved(picture, [16, COLOURS, 3, 3], { strides: [2, 2] })]);
    const peaks = graph.op('MaxPool', [stem], { kernel_shape: [2, 2], auto_pad: 'SAME_UPPER' });
    const coarse = convolved(stem, [16, 1, 3, 3], { group: 16, strides: [2, 2] });
    const gate = graph.op('HardSigmoid', [convolved(graph.op('GlobalAveragePool', [coarse]), [16, 16, 1, 1])]);
    const gated = graph.op('Mul', [coarse, gate]);
    const hidden = graph.op('Gelu', [convolved(gated, [80, 16, 1, 1])]);
    const mixed = graph.op('Add', [gated, convolved(hidden, [16, 80, 1, 1])]);
    const enlarged = graph.op('Resize', [mixed, '', graph.constant(Float32Array.of(1, 1, 2, 2))], {
      mode: 'nearest',
      coordinate_transformation_mode: 'asymmetric',
      nearest_mode: 'floor',
    });
    const both = graph.op('Concat', [peaks, enlarged], { axis: 1 });
    const scores = graph.op('ConvTranspose', [both, weights(32, 1, 2, 2)], { strides: [2, 2] });
    graph.output(graph.op('Sigmoid', [scores]), [1, 1, 'height', 'width']);
  });
}
