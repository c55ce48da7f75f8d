// Reads a vision transformer's layers in the form that both the ONNX graphs and the native kernels take.
import { readLinear, type Linear } from './linear';
import type { VitSpec } from './onnx/vit/spec';
import type { Weights } from './safetensors';
import { scaleLastOutputs, smooth } from './smoothing';

/** The largest magnitude of each input channel of each linear layer, by the layer's `site`. */
export type ActivationPeaks = Record<string, number[]>;

export interface Norm {
  gain: Float32Array;
  shift: Float32Array;
}

/** `site` names the layer by its index and its part, as in `3.fc1`. */
export type VitLinear = Linear & { site: string };

/** Each part is read only when it is asked for, since one graph may need just half of a layer. */
export interface VitLayer {
  qkv(): VitLinear & Norm;
  out(): VitLinear;
  fc1(): VitLinear & Norm;
  /** Its `gain` multiplies the activation's output. */
  fc2(): VitLinear & Partial<Norm>;
}

/** `factors` are folded into both the gain and the shift. */
export function readNorm(weights: Weights, name: string, factors?: Float32Array): Norm {
  const [gain, shift] = ['weight', 'bias'].map((part) =>
    weights.floats(`${name}.${part}`).map((value, at) => value * (factors?.[at] ?? 1)),
  );
  return { gain, shift };
}

/** With `peaks`, the layer is smoothed for 8 bits, and the factors are folded into what comes before each part. */
export function vitLayer(weights: Weights, spec: VitSpec, index: number, peaks?: ActivationPeaks): VitLayer {
  const names = spec.layer(index);
  const read = (part: 'qkv' | 'out' | 'fc1' | 'fc2'): [layer: VitLinear, factors: Float32Array | undefined] => {
    const layer = { ...readLinear(weights, [names[part]].flat(), { bias: true }), site: `${index}.${part}` };
    return [layer, peaks && smooth(layer, peaks[layer.site])];
  };
  return {
    qkv() {
      const [layer, factors] = read('qkv');
      // Attention is linear in each value channel, so the smoothing of `out` folds into the values.
      if (peaks) scaleLastOutputs(layer, read('out')[1]!);
      return { ...layer, ...readNorm(weights, names.norm1, factors) };
    },
    out: () => read('out')[0],
    fc1() {
      const [layer, factors] = read('fc1');
      return { ...layer, ...readNorm(weights, names.norm2, factors) };
    },
    fc2() {
      const [layer, gain] = read('fc2');
      return { ...layer, gain };
    },
  };
}
