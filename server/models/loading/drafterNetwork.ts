import type { Backend, Compilable } from '../../../kernels/backend';
import type { DFlashSpec } from '../../../kernels/dflashSpec';
import type { Linear } from '../../../kernels/linear';
import type { DraftNetwork } from '../../../kernels/onnx/dflashSession';
import type { Weights } from '../../../kernels/safetensors';

export interface DrafterFiles {
  spec: DFlashSpec;
  weights: Weights;
}

/** A drafter has no output head of its own, and uses the model's table of embeddings. */
export function drafterOn(
  backend: Backend,
  { spec, weights }: DrafterFiles,
  embed: (token: number) => Float32Array,
  vocabulary: number,
): Compilable<DraftNetwork> {
  const head = (): Linear => {
    const tokens = spec.tokens ?? Array.from({ length: vocabulary }, (_, token) => token);
    const weight = new Float32Array(tokens.length * spec.width);
    tokens.forEach((token, row) => weight.set(embed(token), row * spec.width));
    return { weight, outputs: tokens.length, inputs: spec.width };
  };
  return backend.drafter({ weights, spec, embed, head });
}
