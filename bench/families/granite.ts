import type { TensorShapes } from '../../kernels/checkpoint';
import { CHANNELS } from '../../server/image/raster';
import { CONNECTOR, DECODER, ROWS_A_TILE, TOWER } from '../../server/models/granite/graphs';
import { PATCH } from '../../server/models/granite/tiles';
import { languageShapes } from '../../server/models/loading/languageModel';
import type { FullSize } from './fullSize';

const WIDTHS = { tower: 768, towerMlp: 3072, decoderMlp: 1536 };

function towerShapes(): TensorShapes {
  const { tower: width, towerMlp } = WIDTHS;
  const patches = TOWER.patchesASide ** 2;
  const withBias: TensorShapes = {
    'embeddings.patch_embedding': [width, CHANNELS, PATCH, PATCH],
    post_layernorm: [width],
  };
  const layer = Object.entries({
    layer_norm1: [width],
    ...Object.fromEntries(['q', 'k', 'v', 'out'].map((part) => [`self_attn.${part}_proj`, [width, width]])),
    layer_norm2: [width],
    'mlp.fc1': [towerMlp, width],
    'mlp.fc2': [width, towerMlp],
  });
  for (let index = 0; index < TOWER.layers; index++)
    for (const [name, shape] of layer) withBias[`encoder.layers.${index}.${name}`] = shape;

  const shapes: TensorShapes = {
    [`${TOWER.prefix}.embeddings.position_embedding.weight`]: [patches, width],
    [`${CONNECTOR}.weight`]: [DECODER.width, (width * patches) / ROWS_A_TILE],
  };
  for (const [name, shape] of Object.entries(withBias)) {
    shapes[`${TOWER.prefix}.${name}.weight`] = shape;
    shapes[`${TOWER.prefix}.${name}.bias`] = [shape[0]];
  }
  return shapes;
}

/** The default model, whose sizes are in the code and not in a config. */
export const GRANITE: FullSize = {
  configs: {},
  weights: () => ({
    'model.safetensors': { ...towerShapes(), ...languageShapes({ ...DECODER, hiddenWidth: WIDTHS.decoderMlp }) },
  }),
};
