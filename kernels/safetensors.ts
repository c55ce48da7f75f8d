import { closeSync, fstatSync, openSync, readSync } from 'node:fs';

/** Named weights. Matrices are row-major, [outputs, inputs]. */
export interface Weights {
  shape(name: string): readonly number[];
  floats(name: string): Float32Array;
}

interface TensorHeader {
  dtype: string;
  shape: number[];
  data_offsets: [number, number];
}

const LENGTH_BYTES = 8;
// This limit is the format's own.
const MAX_HEADER_BYTES = 100e6;
const ELEMENT_BYTES: Record<string, number> = { BF16: 2, F32: 4 };

/** Reads tensors on demand, so that a checkpoint is never in memory whole. */
export class Safetensors implements Weights {
  readonly #path: string;
  readonly #file: number;
  readonly #dataStart: number;
  readonly #entries: Record<string, unknown>;
  readonly #size: number;

  constructor(path: string) {
    this.#path = path;
    this.#file = openSync(path, 'r');
    try {
      const { size } = fstatSync(this.#file);
      const headerBytes = Number(this.#read(0, LENGTH_BYTES).readBigUInt64LE());
      const header = headerBytes <= Math.min(size, MAX_HEADER_BYTES) && objectIn(this.#read(LENGTH_BYTES, headerBytes));
      if (!header) throw new Error(`${path} is not a safetensors file`);
      this.#entries = header;
      this.#size = size;
      this.#dataStart = LENGTH_BYTES + headerBytes;
    } catch (error) {
      this.close();
      throw error;
    }
  }

  has(name: string): boolean {
    return Object.hasOwn(this.#entries, name);
  }

  shape(name: string): readonly number[] {
    return this.#entry(name).shape;
  }

  floats(name: string): Float32Array {
    const count = this.shape(name).reduce((total, side) => total * side, 1);
    return this.#elements(name, 0, count);
  }

  row(name: string, index: number): Float32Array {
    const width = this.shape(name)[1];
    return this.#elements(name, index * width, width);
  }

  close(): void {
    closeSync(this.#file);
  }

  #entry(name: string): TensorHeader {
    if (!this.has(name)) throw new Error(`${this.#path} has no tensor ${name}`);
    const entry = this.#entries[name];
    if (!isTensorHeader(entry)) throw new Error(`${this.#path}: the header of ${name} is damaged`);
    return entry;
  }

  #elements(name: string, first: number, count: number): Float32Array {
    const { dtype, data_offsets: offsets } = this.#entry(name);
    if (!Object.hasOwn(ELEMENT_BYTES, dtype))
      throw new Error(`${this.#path}: ${name} has the unsupported type ${dtype}`);
    const size = ELEMENT_BYTES[dtype];
    // This is checked before the allocation, which a wrong header could make of any size.
    if (this.#dataStart + offsets[1] > this.#size) throw new Error(`${this.#path} is cut short`);
    if (!(first >= 0 && offsets[0] + (first + count) * size <= offsets[1]))
      throw new Error(`${this.#path}: ${name} is smaller than what is asked of it`);
    const { buffer } = this.#read(this.#dataStart + offsets[0] + first * size, count * size);
    if (dtype === 'F32') return new Float32Array(buffer);
    // A bfloat16 is the upper half of a float32.
    const halves = new Uint16Array(buffer);
    const words = new Uint32Array(count);
    for (let index = 0; index < count; index++) words[index] = halves[index] << 16;
    return new Float32Array(words.buffer);
  }

  #read(position: number, length: number): Buffer<ArrayBuffer> {
    return readFully(this.#file, this.#path, Buffer.from(new ArrayBuffer(length)), position);
  }
}

/** Fills `bytes` from `position` of an open file. `path` is only for the error. */
export function readFully<Bytes extends Uint8Array>(file: number, path: string, bytes: Bytes, position = 0): Bytes {
  for (let done = 0; done < bytes.length;) {
    const count = readSync(file, bytes, done, bytes.length - done, position + done);
    if (count === 0) throw new Error(`${path} is cut short`);
    done += count;
  }
  return bytes;
}

function objectIn(bytes: Buffer): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(bytes.toString());
    return value instanceof Object ? (value as Record<string, unknown>) : undefined;
  } catch {
    return undefined;
  }
}

function isTensorHeader(value: unknown): value is TensorHeader {
  const { dtype, shape, data_offsets: offsets } = (value ?? {}) as Partial<TensorHeader>;
  const areCounts = (list?: number[]): boolean =>
    Array.isArray(list) && list.every((count) => Number.isSafeInteger(count) && count >= 0);
  return typeof dtype === 'string' && areCounts(shape) && areCounts(offsets) && offsets!.length === 2;
}
