// Layers in the kernels' own layout: one file of their bytes, and an index beside it.
import { closeSync, fsyncSync, openSync, readFileSync, readSync, writeFileSync } from 'node:fs';
import type { Linear } from '../linear';
import { alignedBytes, type Addon } from './addon';

/** In the order of `Entry` in src/kernels.h. */
const ENTRIES = ['plain', 'rmsNorm', 'layerNorm', 'gelu', 'gated'] as const;

/** A linear layer, and what is done to its input first: the entry, then the gain, then the shift. */
export interface Stage extends Linear {
  entry?: (typeof ENTRIES)[number];
  epsilon?: number;
  gain?: Float32Array;
  shift?: Float32Array;
}

export interface PackedLayer {
  bytes: Uint8Array;
  outputs: number;
}

export type PackedLayers = ReadonlyMap<string, PackedLayer>;

type Index = { name: string; length: number; outputs: number }[];

export function packLayer(addon: Addon, stage: Stage): PackedLayer {
  const { weight, outputs, inputs, entry = 'plain', epsilon = 0 } = stage;
  const {
    bias = new Float32Array(outputs),
    gain = new Float32Array(inputs).fill(1),
    shift = new Float32Array(inputs),
  } = stage;
  const bytes = alignedBytes(addon, addon.layerBytes(outputs, inputs));
  addon.pack(bytes, weight, bias, gain, shift, ENTRIES.indexOf(entry), epsilon);
  return { bytes, outputs };
}

/** Writes `path` and `path.json`. Each layer goes to disk as it comes. */
export function writePacked(addon: Addon, path: string, stages: Iterable<[name: string, stage: Stage]>): void {
  const file = openSync(path, 'w');
  try {
    const index: Index = [];
    for (const [name, stage] of stages) {
      const { bytes, outputs } = packLayer(addon, stage);
      writeFileSync(file, bytes);
      index.push({ name, length: bytes.length, outputs });
    }
    fsyncSync(file);
    writeFileSync(`${path}.json`, JSON.stringify(index), { flush: true });
  } finally {
    closeSync(file);
  }
}

export function readPacked(addon: Addon, path: string): PackedLayers {
  const index = JSON.parse(readFileSync(`${path}.json`, 'utf8')) as Index;
  const all = alignedBytes(
    addon,
    index.reduce((total, { length }) => total + length, 0),
  );
  const file = openSync(path, 'r');
  try {
    for (let done = 0; done < all.length;) {
      const count = readSync(file, all, done, all.length - done, done);
      if (count === 0) throw new Error(`${path} is cut short`);
      done += count;
    }
  } finally {
    closeSync(file);
  }
  let offset = 0;
  return new Map(
    index.map(({ name, length, outputs }) => [name, { bytes: all.subarray(offset, (offset += length)), outputs }]),
  );
}
