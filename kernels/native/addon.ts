import { join } from 'node:path';
import { reusedFloats } from '../pass';

/** The instruction sets that there are kernels for, each after those that it outruns. They all give the same bits. */
export const LEVELS = ['avx2', 'avxvnni', 'avx512', 'amx', 'dotprod', 'i8mm'] as const;
export type Level = (typeof LEVELS)[number];

/** The number of slots in a KV block, and the default width of a head. They are LANES and RUN in src/kernels.h. */
export const KV_BLOCK_SLOTS = 16;
export const HEAD_WIDTH = 64;
export const HEAD_WIDTHS: readonly number[] = [HEAD_WIDTH, 2 * HEAD_WIDTH];
/** With this table, `attend` applies no RoPE. */
export const NO_ROPE = new Float32Array(0);
/** A layer's sizes are multiples of these. */
export const LAYER_STEPS = { inputs: 64, outputs: 32 };

/** The compiled kernels. Every call blocks until it is done. */
export interface Addon {
  /** Returns 1 if this machine can run the instruction set with this index in LEVELS, and otherwise 0. */
  canRun(level: number): number;
  /** Chooses the instruction set and the number of threads for all later calls. */
  use(level: number, threads: number): void;
  /** Asks for large pages, and returns the offset of the first aligned byte. */
  align(bytes: Uint8Array): number;
  layerBytes(outputs: number, inputs: number): number;
  pack(
    layer: Uint8Array,
    weight: Float32Array,
    bias: Float32Array,
    gain: Float32Array,
    shift: Float32Array,
    entry: number,
    epsilon: number,
  ): void;
  /** Writes `y`, or with `adds` at 1 adds to it. */
  linear(layer: Uint8Array, x: Float32Array, y: Float32Array, rows: number, adds: 0 | 1): void;
  /** Returns the size of one KV head's part of a KV block. */
  kvBlockBytes(headWidth?: number): number;
  /** Stores the rows in the cache, and attends. `Attention` in src/kernels.h describes the arrays. */
  attend(
    inputs: Float32Array,
    outputs: Float32Array,
    heads: number,
    kvHeads: number,
    cache: Uint8Array,
    slots: Int32Array,
    masks: Uint16Array,
    rope: Float32Array,
    headWidth?: number,
  ): void;
  moveSlot(cache: Uint8Array, kvHeads: number, from: number, to: number, headWidth?: number): void;
  /** Returns the argmax, and writes its softmax in `probability`. */
  best(values: Float32Array, probability: Float32Array): number;
  /** Resamples an RGB picture along one axis. `Resampling` in src/kernels.h describes the filters. */
  resample(source: Uint8Array, target: Uint8Array, isDown: 0 | 1, from: number, to: number, filters: Int32Array): void;
  /** Runs one layer of a convolutional network. `Convolution` in src/kernels.h describes the arrays. The residual may be empty. */
  convolve(
    sizes: Int32Array,
    x: Float32Array,
    padding: Float32Array,
    weights: Float32Array,
    bias: Float32Array,
    residual: Float32Array,
    y: Float32Array,
    slope: number,
  ): void;
  /** Writes the mean of each channel. The pixels lie `stride` floats apart. */
  averagePixels(x: Float32Array, pixels: number, stride: number, means: Float32Array): void;
  /** Fills `indexes` with those of the largest values, largest first, and `probabilities` with their softmax. */
  rank(values: Float32Array, indexes: Int32Array, probabilities: Float32Array): void;
}

export const MODULE_PATH = join(__dirname, 'prebuilt', `${process.platform}-${process.arch}.node`);
const ALIGNMENT = 64;
let loaded: Addon | undefined;

/** It throws where there is no build for this machine. A process loads only one module. */
export function loadAddon(path = MODULE_PATH): Addon {
  if (loaded) return loaded;
  const module = { exports: {} as Addon };
  process.dlopen(module, path);
  return (loaded = module.exports);
}

export function levelsOf(addon: Addon): Level[] {
  return LEVELS.filter((_, index) => addon.canRun(index));
}

/** Returns `wanted`, or else the quickest instruction set. It throws if this machine can't run that. */
export function chooseLevel(addon: Addon, wanted?: Level): Level {
  const level = levelsOf(addon).findLast((name) => !wanted || name === wanted);
  if (!level) throw new Error(`this CPU lacks ${wanted ?? (process.arch === 'arm64' ? 'dotprod' : 'avx2')}`);
  return level;
}

export function useLevel(addon: Addon, level: Level, threads: number): Addon {
  addon.use(LEVELS.indexOf(level), threads);
  return addon;
}

/** Returns zeroed bytes that are aligned for vector loads. */
export function alignedBytes(addon: Addon, length: number): Uint8Array {
  const bytes = new Uint8Array(new ArrayBuffer(length + ALIGNMENT));
  const offset = addon.align(bytes);
  return bytes.subarray(offset, offset + length);
}

export function alignedFloats(addon: Addon, length: number): Float32Array {
  const { buffer, byteOffset } = alignedBytes(addon, length * Float32Array.BYTES_PER_ELEMENT);
  return new Float32Array(buffer, byteOffset, length);
}

/** Returns a getter for an aligned array that is reused from pass to pass. */
export function alignedScratch(addon: Addon): (length: number) => Float32Array {
  return reusedFloats((length) => alignedFloats(addon, length));
}
