import { closeSync, copyFileSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { TensorShapes } from '../../kernels/checkpoint';
import { sum } from '../../server/util/collections';
import { safetensorsHeader, toBfloat16 } from '../writeSafetensors';
import { seeded } from '../pages/random';
import type { FullSize } from './fullSize';

/** A tensor repeats this many values. It is a prime, so that rows differ. */
const PERIOD = 1_000_003;

/** Makes `folder` a checkpoint, with a copy of the file `tokenizer`. Returns the bytes of its weights. */
export function writeSeededModel(folder: string, fullSize: FullSize, tokenizer: string): number {
  mkdirSync(folder, { recursive: true });
  copyFileSync(tokenizer, join(folder, 'tokenizer.json'));
  const configs: Record<string, string> = {};
  for (const [file, json] of Object.entries(fullSize.configs)) {
    configs[file] = join(folder, file);
    mkdirSync(dirname(configs[file]), { recursive: true });
    writeFileSync(configs[file], JSON.stringify(json));
  }
  return sum(Object.entries(fullSize.weights(configs)), ([file, shapes]) =>
    writeSeededWeights(join(folder, file), shapes),
  );
}

/** Writes bfloat16 weights, a tensor at a time, scaled to keep the activations near 1. Returns their bytes. */
export function writeSeededWeights(path: string, shapes: TensorShapes): number {
  const random = seeded(1);
  const tensors = Object.entries(shapes).map(([name, shape]) => {
    const count = shape.reduce((product, side) => product * side, 1);
    return { name, shape, count, dtype: 'BF16', bytes: count * Uint16Array.BYTES_PER_ELEMENT };
  });
  const file = openSync(path, 'w');
  try {
    writeFileSync(file, safetensorsHeader(tensors));
    for (const { name, shape, count } of tensors) {
      const centre = shape.length === 1 && name.endsWith('weight') ? 1 : 0;
      const spread = shape.length > 1 ? Math.sqrt((3 * shape[0]) / count) : 0.2;
      const values = toBfloat16(
        new Float32Array(Math.min(count, PERIOD)).map(() => centre + spread * (2 * random() - 1)),
      );
      for (let left = count; left > 0; left -= PERIOD) writeFileSync(file, values.subarray(0, left));
    }
  } finally {
    closeSync(file);
  }
  return sum(tensors, ({ bytes }) => bytes);
}
