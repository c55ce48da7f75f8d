import type { Linear } from './linear';

// This floor keeps a dead channel from getting a factor of zero or infinity.
const MIN_PEAK = 1e-4;

/**
 * SmoothQuant: moves the range of each input channel from the activations into the weights.
 * Changes `layer`, and returns the factors by which its input must now be multiplied.
 */
export function smooth(layer: Linear, activationPeaks: readonly number[]): Float32Array {
  const { weight, outputs, inputs } = layer;
  const weightPeaks = new Float32Array(inputs).fill(MIN_PEAK);
  for (let output = 0; output < outputs; output++) {
    for (let input = 0; input < inputs; input++) {
      weightPeaks[input] = Math.max(weightPeaks[input], Math.abs(weight[output * inputs + input]));
    }
  }
  const factors = weightPeaks.map((peak, input) => Math.sqrt(peak / Math.max(activationPeaks[input], MIN_PEAK)));
  for (let output = 0; output < outputs; output++) {
    for (let input = 0; input < inputs; input++) weight[output * inputs + input] /= factors[input];
  }
  return factors;
}

/** Multiplies the last outputs of `layer` by `factors`, at no cost at run time. */
export function scaleLastOutputs({ weight, bias, outputs, inputs }: Linear, factors: Float32Array): void {
  factors.forEach((factor, index) => {
    const output = outputs - factors.length + index;
    for (let input = 0; input < inputs; input++) weight[output * inputs + input] *= factor;
    if (bias) bias[output] *= factor;
  });
}
