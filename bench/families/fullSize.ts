import type { TensorShapes } from '../../kernels/checkpoint';
import type { ModelPaths } from '../../server/models/store/catalogue';

/** A checkpoint with the published sizes. Files are named by their paths in its folder. */
export interface FullSize {
  configs: Record<string, object>;
  /** Gives the tensors' shapes for each weights file, from the configs that have been written. */
  weights(configs: ModelPaths): Record<string, TensorShapes>;
}
