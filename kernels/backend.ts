// What a model family asks of the kernels. A family names its weights and sizes, and never learns which kernels run them.
import type { DFlashSpec } from './dflashSpec';
import type { Addon } from './native/addon';
import type { DecoderSpec } from './onnx/decoderGraph';
import type { DraftNetwork } from './onnx/dflashSession';
import type { MtpSpec, MtpStep } from './onnx/mtp';
import type { Picture } from './onnx/vit/rows';
import type { Connector, TileVitSpec, VitSpec } from './onnx/vit/spec';
import type { Vit } from './onnx/vit/vit';
import type { Linear } from './linear';
import type { Decoder } from './pass';
import type { Weights } from './safetensors';
import type { ActivationPeaks } from './vitLayers';

export interface Kernels {
  device: 'cpu' | 'gpu';
  /** The name that people see, such as "WebGPU, f16". */
  name: string;
  /** This goes into cache keys. It differs wherever the same weights would be compiled into other files. */
  format: string;
}

/** One network of a model. It is compiled into a folder once, and opened from there at each start. */
export interface Compilable<Network> {
  /** These are the kernels that run it. A backend hands a network that it can't run to another backend. */
  kernels: Kernels;
  compile(folder: string): void;
  open(folder: string): Promise<Network>;
}

export interface DecoderSource {
  weights: Weights;
  spec: DecoderSpec;
  /** A low-rank (LoRA) layer beside each MLP, which acts on the rows that ask for it. */
  adapter?: Weights;
  /** A grammar may choose among these tokens, so their logits are needed however unlikely they are. */
  watched?: readonly number[];
}

export interface DrafterSource {
  weights: Weights;
  spec: DFlashSpec;
  embed: (token: number) => Float32Array;
  /** The output head is only read when the drafter is compiled. */
  head: () => Linear;
}

/** Takes one tile to its rows of the prompt. */
export type EncodeTile = (tile: Picture) => Promise<Float32Array>;

export interface Backend {
  kernels: Kernels;
  /** The number of CPU threads, where 0 leaves the choice to ONNX Runtime. */
  threads: number;
  /** The native module also resamples pictures, wherever it is loaded. */
  addon?: Addon;
  /** These say, for the log, why a quicker backend is not in use. */
  notes: string[];
  decoder: (source: DecoderSource) => Compilable<Decoder>;
  /** A vision tower for tiles of one size. `peaks` calibrates it for 8 bits. */
  tileTower: (weights: Weights, spec: TileVitSpec, peaks: ActivationPeaks) => Compilable<EncodeTile>;
  /** A vision tower for pictures of any size. `connector` is only called when it is compiled. */
  vit: (weights: Weights, spec: VitSpec, connector: () => Connector) => Compilable<Vit>;
  drafter: (source: DrafterSource) => Compilable<DraftNetwork>;
  mtp: (weights: Weights, spec: MtpSpec, embed: DrafterSource['embed']) => Compilable<MtpStep>;
}
