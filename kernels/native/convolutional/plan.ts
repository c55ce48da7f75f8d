// Turns an ONNX graph into layers for the native kernels. Each layer takes in the bias, the normalisation, the activation
// and the residual that follow it. It knows the operators of PP-OCRv6 tiny, and of the convolutions in small's recogniser.
import { countBy, isEqual, range, sumBy } from 'es-toolkit';
import type { Constant, GraphNode, ReadGraph } from '../../onnx/readGraph';
import { COLOURS } from '../../onnx/vit/spec';
import { withWholeActivations } from './activations';
import { ACTIVATIONS, ONE_PIXEL, STRIP } from './layer';
import type { Activation, FeatureMap, Layer, Plan, Window } from './layer';

/** The axes of a picture, as ONNX orders them: the batch, the channels, the height and the width. */
const PICTURE = 'NCHW';
/** These are ONNX's defaults. */
const DEFAULTS = { slope: 0.2, epsilon: 1e-5 };

/** A tensor of the graph. Whatever the order of its axes, it is stored as the same feature map. */
interface Value {
  map: FeatureMap;
  axes: string;
  /** It has one pixel, whatever the size of the picture. */
  isPooled: boolean;
  /** The layer that writes it. Only a value that no other node reads has this, since that layer may still be changed. */
  layer?: Layer;
}

class Unsupported extends Error {}

function need(condition: unknown): asserts condition {
  if (!condition) throw new Unsupported();
}

/** Gives nothing for a graph that has anything that the kernels can't run. */
export function planLayers(graph: ReadGraph): Plan | undefined {
  try {
    return new Planner(withWholeActivations(graph)).plan();
  } catch (error) {
    if (error instanceof Unsupported) return undefined;
    throw error;
  }
}

class Planner {
  readonly #layers: Layer[] = [];
  readonly #values = new Map<string, Value>();

  constructor(private readonly graph: ReadGraph) {}

  plan(): Plan {
    const { nodes, output } = this.graph;
    const input = { channels: COLOURS, block: 1 };
    this.#values.set(this.graph.input, { map: input, axes: PICTURE, isPooled: false });
    const readers = countBy(
      nodes.flatMap(({ inputs }) => inputs),
      String,
    );
    for (const node of nodes) {
      const value = this.#valueOf(node);
      this.#values.set(node.output, readers[node.output] > 1 ? { ...value, layer: undefined } : value);
    }
    // The first layer takes in the normalisation of the pixels, so no other may read them.
    need(readers[this.graph.input] === 1 && this.#layers[0]?.kind === 'dense');
    need([PICTURE, 'NWC'].includes(this.#read(output).axes));
    need(this.#read(output).map === this.#layers.at(-1)!.output);
    return { input, layers: this.#layers, endsInSoftmax: nodes.at(-1)!.type === 'Softmax' };
  }

  #valueOf(node: GraphNode): Value {
    const { type, inputs, attributes } = node;
    const x = this.#read(inputs[0]);
    if (ACTIVATIONS.includes(type as Activation)) return activated(x, node);
    switch (type) {
      case 'Conv':
        return this.#convolution(x, node);
      case 'ConvTranspose':
        return this.#transposedConvolution(x, node);
      case 'MatMul':
        return this.#product(x, this.#constant(inputs[1]));
      case 'BatchNormalization':
        return this.#normalised(x, node);
      case 'Add':
        return this.#values.has(inputs[1]) ? this.#sum(x, this.#read(inputs[1])) : biased(x, this.#constant(inputs[1]));
      case 'Mul':
        return this.#gated(x, this.#read(inputs[1]));
      case 'ReduceMean':
      case 'GlobalAveragePool':
        need(type !== 'ReduceMean' || (isEqual(attributes.axes, [2, 3]) && attributes.keepdims !== 0));
        return { ...this.#add(plain(x), x.map.channels, { kind: 'mean' }), isPooled: true };
      case 'MaxPool':
      case 'AveragePool':
        return this.#pooled(x, node);
      case 'Resize':
        return this.#enlarged(x, node);
      case 'Concat':
        need(attributes.axis === 1);
        return concatenated(inputs.map((name) => plain(this.#read(name))));
      case 'Softmax':
        need(node.output === this.graph.output && x.axes === 'NWC' && [2, -1].includes(attributes.axis as number));
        return x;
      default:
        return { ...x, axes: rearranged(x.axes, node) };
    }
  }

  #read(name: string): Value {
    need(this.#values.has(name));
    return this.#values.get(name)!;
  }

  #constant(name: string): Constant {
    need(this.graph.constants.has(name));
    return this.graph.constants.get(name)!;
  }

  /** Adds a layer. Without `parts`, it copies its input. */
  #add(x: Value, channels: number, parts: Partial<Layer>, block = 1): Value {
    const layer: Layer = {
      kind: 'depthwise',
      input: x.map,
      output: { channels, block },
      down: ONE_PIXEL,
      across: ONE_PIXEL,
      doublings: 0,
      weights: new Float32Array(channels).fill(1),
      bias: new Float32Array(channels),
      activation: 'Identity',
      slope: 0,
      ...parts,
    };
    this.#layers.push(layer);
    return { ...x, map: layer.output, layer };
  }

  #convolution(x: Value, { inputs, attributes }: GraphNode): Value {
    const { dims, data } = this.#constant(inputs[1]);
    const { group = 1 } = attributes;
    const { channels } = plain(x).map;
    need(dims.length === PICTURE.length);
    need(group === 1 ? dims[1] === channels : isEqual([group, dims[0], dims[1]], [channels, channels, 1]));
    return this.#add(x, dims[0], {
      kind: group === 1 ? 'dense' : 'depthwise',
      ...windowsOf(attributes, dims.slice(2)),
      weights: data.slice(),
      ...(inputs[2] && { bias: this.#constant(inputs[2]).data.slice() }),
    });
  }

  /** Where its windows do not overlap, it is a dense layer of one pixel that gives a block of pixels. */
  #transposedConvolution(x: Value, { inputs, attributes }: GraphNode): Value {
    const { dims, data } = this.#constant(inputs[1]);
    const [from, to, side] = dims;
    const { group = 1, output_padding: extra, output_shape: shape } = attributes;
    const apart: Window = { kernel: side, stride: side, padding: [0, 0] };
    need(x.axes === PICTURE && inputs.length === 2 && group === 1 && !extra && !shape);
    need(isEqual(windowsOf(attributes, dims.slice(2)), { down: apart, across: apart }));
    need(x.map.channels === from * x.map.block ** 2);
    const block = x.map.block * side;
    const weights = new Float32Array(block ** 2 * to * x.map.channels);
    for (const pixel of range(block ** 2)) {
      const [row, column] = [Math.floor(pixel / block), pixel % block];
      const source = Math.floor(row / side) * x.map.block + Math.floor(column / side);
      const tap = (row % side) * side + (column % side);
      for (let output = 0; output < to; output++)
        for (let input = 0; input < from; input++)
          weights[(pixel * to + output) * x.map.channels + source * from + input] =
            data[(input * to + output) * side ** 2 + tap];
    }
    return this.#add(x, block ** 2 * to, { kind: 'dense', weights }, block);
  }

  #product(x: Value, { dims, data }: Constant): Value {
    const [inputs, outputs] = dims;
    need(x.axes.endsWith('C') && x.map.block === 1 && isEqual(dims, [x.map.channels, outputs]));
    const weights = new Float32Array(data.length);
    for (let input = 0; input < inputs; input++)
      for (let output = 0; output < outputs; output++)
        weights[output * inputs + input] = data[input * outputs + output];
    return this.#add(x, outputs, { kind: 'dense', weights });
  }

  #normalised(x: Value, { inputs, attributes }: GraphNode): Value {
    const [gain, shift, mean, variance] = inputs.slice(1).map((name) => this.#constant(name).data);
    const { weights, bias } = linearLayerOf(x);
    need(x.axes[1] === 'C' && gain.length === bias.length);
    const { epsilon = DEFAULTS.epsilon } = attributes as { epsilon?: number };
    const each = weights.length / bias.length;
    gain.forEach((_, channel) => {
      const factor = gain[channel] / Math.sqrt(variance[channel] + epsilon);
      for (let at = channel * each; at < (channel + 1) * each; at++) weights[at] *= factor;
      bias[channel] = (bias[channel] - mean[channel]) * factor + shift[channel];
    });
    return x;
  }

  #sum(a: Value, b: Value): Value {
    need(a.isPooled === b.isPooled && plain(a).map.channels === plain(b).map.channels);
    // Only the last layer is sure to run after the other term is written.
    const last = this.#layers.at(-1)!;
    const [term, other] = b.layer === last ? [b, a] : [a, b];
    if (term.layer !== last || last.residual || last.kind === 'mean')
      return this.#add(term, term.map.channels, { residual: other.map });
    last.residual = other.map;
    return term;
  }

  #gated(x: Value, gate: Value): Value {
    need(gate.isPooled && plain(gate).map.channels === plain(x).map.channels);
    return this.#add(x, x.map.channels, { gate: gate.map });
  }

  #pooled(x: Value, { type, attributes }: GraphNode): Value {
    const { channels } = plain(x).map;
    const { down, across } = windowsOf(attributes, attributes.kernel_shape as number[]);
    if (type === 'MaxPool') return this.#add(x, channels, { kind: 'maximum', down, across });
    need([...down.padding, ...across.padding].every((pixels) => pixels === 0));
    const taps = down.kernel * across.kernel;
    return this.#add(x, channels, { down, across, weights: new Float32Array(channels * taps).fill(1 / taps) });
  }

  #enlarged(x: Value, { inputs, attributes }: GraphNode): Value {
    const scales = [...this.#constant(inputs[2]).data];
    const doublings = Math.log2(scales[2]);
    need(isEqual(scales, [1, 1, scales[2], scales[2]]) && Number.isInteger(doublings) && doublings >= 0);
    need(isEqual(attributes, { mode: 'nearest', coordinate_transformation_mode: 'asymmetric', nearest_mode: 'floor' }));
    need(!x.isPooled);
    return this.#add(plain(x), x.map.channels, { doublings });
  }
}

/** Requires that the value is a picture, with one stored pixel for each of its own. */
function plain(x: Value): Value {
  need(x.axes === PICTURE && x.map.block === 1);
  return x;
}

/** Requires that the value's layer ends in its bias, so that more can be folded into it. */
function linearLayerOf({ layer }: Value): Layer {
  need(layer?.activation === 'Identity' && !layer.residual && !layer.gate);
  need(layer.kind === 'dense' || layer.kind === 'depthwise');
  return layer;
}

function activated(x: Value, { type, attributes }: GraphNode): Value {
  const { alpha = DEFAULTS.slope, beta = 1 / 2, approximate = 'none' } = attributes;
  // ONNX's own HardSwish has another slope, and no attribute.
  need(beta === 1 / 2 && approximate === 'none' && (type !== 'HardSwish' || 'alpha' in attributes));
  Object.assign(linearLayerOf(x), { activation: type, slope: alpha });
  return x;
}

function biased(x: Value, { dims, data }: Constant): Value {
  const { bias } = linearLayerOf(x);
  const lengthOfChannels = dims.at(x.axes.indexOf('C') - x.axes.length) ?? 1;
  need(data.length === lengthOfChannels && [1, x.map.channels / x.map.block ** 2].includes(data.length));
  bias.forEach((_, channel) => (bias[channel] += data[channel % data.length]));
  return x;
}

/** Nothing is copied, since each part's layer writes straight into the whole. */
function concatenated(parts: readonly Value[]): Value {
  const whole = { channels: sumBy(parts, ({ map }) => map.channels), block: 1 };
  let offset = 0;
  for (const { map, layer, isPooled } of parts) {
    need(layer && !isPooled && !map.partOf && map.channels % STRIP === 0);
    map.partOf = { whole, offset };
    offset += map.channels;
  }
  return { map: whole, axes: PICTURE, isPooled: false };
}

/** A recogniser drops the height, once that is one pixel, and turns the other axes. */
function rearranged(axes: string, { type, attributes }: GraphNode): string {
  if (type === 'Transpose' && Array.isArray(attributes.perm)) return attributes.perm.map((at) => axes[at]).join('');
  need(isEqual(attributes.axes, [PICTURE.indexOf('H')]));
  if (type === 'Squeeze' && axes === PICTURE) return 'NCW';
  need(type === 'Unsqueeze' && axes === 'NCW');
  return PICTURE;
}

function windowsOf(attributes: GraphNode['attributes'], kernels: readonly number[]): Pick<Layer, 'down' | 'across'> {
  const { strides = [1, 1], pads = [0, 0, 0, 0], dilations = [1, 1] } = attributes as Record<string, number[]>;
  const { auto_pad: autoPad = 'NOTSET', ceil_mode: roundsUp } = attributes;
  need(isEqual(dilations, [1, 1]) && !roundsUp);
  need(autoPad === 'NOTSET' || (autoPad === 'SAME_UPPER' && isEqual(strides, [1, 1])));
  const [down, across] = kernels.map((kernel, axis): Window => ({
    kernel,
    stride: strides[axis],
    padding: autoPad === 'NOTSET' ? [pads[axis], pads[axis + 2]] : [(kernel - 1) >> 1, kernel >> 1],
  }));
  return { down, across };
}
