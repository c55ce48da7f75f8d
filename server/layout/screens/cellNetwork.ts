// The cell network, as training/screens/train_cells.py defines it. It is here because it runs on the layout network's kernel.
import { createRequire } from 'node:module';
import { once } from 'es-toolkit';
import { Safetensors, type Weights } from '../../../kernels/safetensors';
import { ALPHABET } from '../../extract/screens/alphabet';
import { CELL, type CellNetwork, type Patch } from '../../extract/screens/cells';
import { WHITE } from '../../image/raster';
import { denseLayers, type Dense } from '../network/dense';

/** Rows of pixels, each with all its channels. */
interface FeatureMap {
  width: number;
  height: number;
  values: Float32Array;
}

/** A convolution's window and stride, and the zeros above and below it. Each has one column of zeros at either end. */
interface Convolution {
  width: number;
  height: number;
  stride: number;
  padding: number;
}

const HALVING: Convolution = { width: 4, height: 4, stride: 2, padding: 1 };
const WHOLE_CELL: Convolution = {
  width: CELL.width / 4 + 2,
  height: CELL.height / 4,
  stride: CELL.width / 4,
  padding: 0,
};
const NEIGHBOURS: Convolution = { width: 3, height: 1, stride: 1, padding: 0 };

function cellNetworkOf(weights: Weights): CellNetwork {
  const dense = denseLayers(weights);
  const [edges, strokes, shapes, context] = ['edges', 'strokes', 'shapes', 'context'].map((name) =>
    dense(name, 'relu'),
  );
  const head = dense('head');
  return (row) => {
    const own = convolve(convolve(convolve(joined(row), HALVING, edges), HALVING, strokes), WHOLE_CELL, shapes);
    const logits = head(own.values, convolve(own, NEIGHBOURS, context).values);
    const outputs = logits.length / row.length;
    return row.map((_, at) => logSoftmax(logits.subarray(at * outputs, at * outputs + ALPHABET.length)));
  };
}

function joined(row: readonly Patch[]): FeatureMap {
  const width = row.length * CELL.width;
  const values = new Float32Array(width * CELL.height);
  row.forEach(({ pixels }, column) => {
    for (let y = 0; y < CELL.height; y++)
      for (let x = 0; x < CELL.width; x++)
        values[y * width + column * CELL.width + x] = pixels[y * CELL.width + x] / WHITE;
  });
  return { width, height: CELL.height, values };
}

/** Lays each window out as a row of a matrix, for a dense layer. */
function convolve(map: FeatureMap, window: Convolution, layer: Dense): FeatureMap {
  const { values } = map;
  const channels = (values.length / (map.width * map.height)) | 0;
  const width = Math.floor((map.width + 2 - window.width) / window.stride) + 1;
  const height = Math.floor((map.height + 2 * window.padding - window.height) / window.stride) + 1;
  const windows = new Float32Array(width * height * window.width * window.height * channels);
  for (let y = 0, to = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const left = x * window.stride - 1;
      const first = Math.max(0, -left) * channels;
      const last = Math.min(window.width, map.width - left) * channels;
      for (let down = 0; down < window.height; down++, to += window.width * channels) {
        const row = y * window.stride - window.padding + down;
        if (row < 0 || row >= map.height) continue;
        const from = (row * map.width + left) * channels;
        for (let at = first; at < last; at++) windows[to + at] = values[from + at];
      }
    }
  }
  return { width, height, values: layer(windows) };
}

function logSoftmax(logits: Float32Array): Float32Array {
  const most = logits.reduce((a, b) => Math.max(a, b));
  const total = most + Math.log(logits.reduce((sum, logit) => sum + Math.exp(logit - most), 0));
  return logits.map((logit) => logit - total);
}

const load = once(() => {
  const weights = new Safetensors(createRequire(__filename).resolve('#screens/model.safetensors'));
  try {
    return cellNetworkOf(weights);
  } finally {
    weights.close();
  }
});

/** It loads its weights from trained/screens for the first row. */
export const shippedCellNetwork: CellNetwork = (row) => load()(row);
