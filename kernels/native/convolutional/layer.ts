// The layers that the native kernels run a convolutional network as, and the feature maps between them.

/** These are in the order of `LayerKind` and `Activation` in src/kernels.h. */
export const LAYER_KINDS = ['dense', 'pointwise', 'depthwise', 'maximum'] as const;
export const ACTIVATIONS = ['Identity', 'Relu', 'Gelu', 'Sigmoid', 'HardSigmoid', 'HardSwish'] as const;
export type Activation = (typeof ACTIVATIONS)[number];

/** The kernels take channels in strips of this many, which is LANES in src/kernels.h. */
export const STRIP = 16;

export const inWholeStrips = (channels: number): number => STRIP * Math.ceil(channels / STRIP);

export interface FeatureMap {
  channels: number;
  /**
   * After a transposed convolution, one stored pixel holds a square with this side. Its channels go by row, by column,
   * and then by channel.
   */
  block: number;
  /** The concatenation in which it is stored, from the channel `offset`. */
  partOf?: { whole: FeatureMap; offset: number };
}

/** A layer's window along one axis, in pixels. `padding` is what lies before the input and after it. */
export interface Window {
  kernel: number;
  stride: number;
  padding: [before: number, after: number];
}

export const ONE_PIXEL: Window = { kernel: 1, stride: 1, padding: [0, 0] };

export interface Layer {
  /** A `mean` gives one pixel, which is the mean of all. */
  kind: 'dense' | 'depthwise' | 'maximum' | 'mean';
  input: FeatureMap;
  output: FeatureMap;
  down: Window;
  across: Window;
  /** The output repeats each pixel two to this power times, each way. */
  doublings: number;
  /** As ONNX has them: by output, by input, by row and by column. */
  weights: Float32Array;
  /** A map of one pixel, which stands in for the weights of a depthwise layer of one pixel. */
  gate?: FeatureMap;
  bias: Float32Array;
  activation: Activation;
  /** The slope of a hard sigmoid. */
  slope: number;
  /** It is added after the activation. */
  residual?: FeatureMap;
}

export interface Plan {
  input: FeatureMap;
  layers: Layer[];
  /** The graph's output is the softmax of the last layer's channels. */
  endsInSoftmax: boolean;
}

export const mapsReadBy = ({ input, gate, residual }: Layer): FeatureMap[] =>
  [input, gate, residual].filter((map) => map !== undefined);
