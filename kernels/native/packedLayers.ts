// Layers in the kernels' own layout: one file of their bytes, and an index beside it.
import { closeSync, fsyncSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import type { Linear } from '../linear';
import { readFully } from '../safetensors';
import { alignedBytes, type Addon } from './addon';

/** These are in the order of `Prologue` in src/kernels.h. */
const PROLOGUES = ['plain', 'rmsNorm', 'layerNorm', 'gelu', 'gated'] as const;

/** A linear layer, fused with what is first applied to its input: the prologue, then the gain, then the shift. */
export interface FusedLinear extends Linear {
  prologue?: (typeof PROLOGUES)[number];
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

export function packLayer(addon: Addon, linear: FusedLinear): PackedLayer {
  const { weight, outputs, inputs, prologue = 'plain', epsilon = 0 } = linear;
  const {
    bias = new Float32Array(outputs),
    gain = new Float32Array(inputs).fill(1),
    shift = new Float32Array(inputs),
  } = linear;
  const bytes = alignedBytes(addon, addon.layerBytes(outputs, inputs));
  addon.pack(bytes, weight, bias, gain, shift, PROLOGUES.indexOf(prologue), epsilon);
  return { bytes, outputs };
}

/** Writes `path` and `path.json`. Each layer goes to disk as it comes. */
export function writePacked(addon: Addon, path: string, linears: Iterable<[name: string, linear: FusedLinear]>): void {
  const file = openSync(path, 'w');
  try {
    const index: Index = [];
    for (const [name, linear] of linears) {
      const { bytes, outputs } = packLayer(addon, linear);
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
  const totalBytes = index.reduce((total, { length }) => total + length, 0);
  const all = alignedBytes(addon, totalBytes);
  const file = openSync(path, 'r');
  try {
    readFully(file, path, all);
  } finally {
    closeSync(file);
  }
  let offset = 0;
  return new Map(
    index.map(({ name, length, outputs }) => [name, { bytes: all.subarray(offset, (offset += length)), outputs }]),
  );
}
