// Lays the weights of a planned network out for the kernels, as `Convolution` in src/kernels.h describes.
import { alignedFloats, type Addon } from '../addon';
import { inWholeStrips, STRIP, type Layer, type LAYER_KINDS, type Plan } from './layer';

/** A maximum passes over a pixel with this value, and a softmax gives it no weight. */
const LOWEST = -1e30;
/** With fewer inputs, rounding them to 16 bits costs as much time as it saves. */
const MIN_POINTWISE_INPUTS = 48;
/**
 * The limits of one weight in 16 bits, and of the Euclidean length of an output's weights. The second times POINTWISE_LENGTH
 * in src/kernels.h is within 32 bits, with room for rounding.
 */
const MAX_WORDS = { one: 2 ** 15 - 1, length: 65_000 };

/** For each of the graph's input channels: the byte of a pixel that it is made from, and that byte's mean and deviation. */
export type Normalisation = readonly { byte: number; mean: number; deviation: number }[];

export interface Packed {
  kind: (typeof LAYER_KINDS)[number];
  weights: Float32Array;
  bias: Float32Array;
  /** The pixel that lies all around the input. */
  padding: Float32Array;
}

export function packLayers(addon: Addon, { layers, endsInSoftmax }: Plan, normalisation: Normalisation): Packed[] {
  const packed = layers.map((layer, at) => pack(addon, at === 0 ? onBytes(layer, normalisation) : layer));
  for (const { byte, mean } of normalisation) packed[0].padding[byte] = mean;
  if (endsInSoftmax) packed.at(-1)!.bias.fill(LOWEST, layers.at(-1)!.output.channels);
  return packed;
}

/** Folds the normalisation into the first layer, which then takes a picture's bytes as they are. */
function onBytes(layer: Layer, normalisation: Normalisation): Layer {
  const taps = layer.down.kernel * layer.across.kernel;
  const [weights, bias] = [layer.weights.slice(), layer.bias.slice()];
  layer.weights.forEach((weight, at) => {
    const [output, input] = [
      Math.floor(at / taps / normalisation.length),
      Math.floor(at / taps) % normalisation.length,
    ];
    const { byte, mean, deviation } = normalisation[input];
    weights[at + (byte - input) * taps] = weight / deviation;
    bias[output] -= (weight * mean) / deviation;
  });
  return { ...layer, weights, bias };
}

/** The channels that fill the last strip of outputs have zeros. */
function pack(addon: Addon, layer: Layer): Packed {
  const { kind, input, output, down, across } = layer;
  const bias = new Float32Array(inWholeStrips(output.channels));
  bias.set(layer.bias);
  const padding = new Float32Array(inWholeStrips(input.channels));
  if (kind === 'maximum') return { kind, weights: new Float32Array(0), bias, padding: padding.fill(LOWEST) };
  const taps = down.kernel * across.kernel;
  if (kind === 'dense' && taps === 1 && input.channels >= MIN_POINTWISE_INPUTS && input.channels % STRIP === 0)
    return { kind: 'pointwise', weights: asWords(addon, layer), bias, padding };

  const inputs = kind === 'dense' ? input.channels : 1;
  const weights = alignedFloats(addon, bias.length * taps * inputs);
  for (let channel = 0, from = 0; channel < output.channels; channel++) {
    const start = (channel - (channel % STRIP)) * taps * inputs + (channel % STRIP);
    for (let source = 0; source < inputs; source++)
      for (let tap = 0; tap < taps; tap++) weights[start + (tap * inputs + source) * STRIP] = layer.weights[from++];
  }
  return { kind: kind === 'dense' ? kind : 'depthwise', weights, bias, padding };
}

function asWords(addon: Addon, { input: { channels: inputs }, output, weights }: Layer): Float32Array {
  const outputs = inWholeStrips(output.channels);
  const packed = alignedFloats(addon, outputs * (1 + inputs / 2));
  const words = new Int16Array(packed.buffer, packed.subarray(outputs).byteOffset, outputs * inputs);
  for (let channel = 0; channel < output.channels; channel++) {
    const start = (channel - (channel % STRIP)) * inputs + 2 * (channel % STRIP);
    packed[channel] = roundRow(weights.subarray(channel * inputs, (channel + 1) * inputs), words, start);
  }
  return packed;
}

/** Writes one output's weights in pairs from `start`, and returns their step. */
function roundRow(row: Float32Array, words: Int16Array, start: number): number {
  let peak = 0;
  let squares = 0;
  for (let at = 0; at < row.length; at++) {
    peak = Math.max(peak, Math.abs(row[at]));
    squares += row[at] * row[at];
  }
  const step = Math.max(peak / MAX_WORDS.one, Math.sqrt(squares) / MAX_WORDS.length) || 1;
  for (let at = 0; at < row.length; at++) words[start + (at & ~1) * STRIP + (at & 1)] = Math.round(row[at] / step);
  return step;
}
