import type { TensorShapes } from '../../kernels/checkpoint';
import { vitShapes } from '../../kernels/onnx/vit/spec';
import { DECODER, TOWER } from '../../server/models/granite/graphs';
import { languageShapes } from '../../server/models/loading/languageModel';
import type { FullSize } from './fullSize';

const DECODER_MLP_WIDTH = 1536;

const TOWER_SHAPES: TensorShapes = {
  ...vitShapes(TOWER),
  [`${TOWER.lastNorm}.weight`]: [TOWER.width],
  [`${TOWER.lastNorm}.bias`]: [TOWER.width],
  [`${TOWER.connector}.weight`]: [DECODER.width, TOWER.width * TOWER.merge ** 2],
};

/** The default model, whose sizes are in the code and not in a config. */
export const GRANITE: FullSize = {
  configs: {},
  weights: () => ({
    'model.safetensors': { ...TOWER_SHAPES, ...languageShapes({ ...DECODER, hiddenWidth: DECODER_MLP_WIDTH }) },
  }),
};
