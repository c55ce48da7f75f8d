import { closeSync, fstatSync, openSync, readSync } from 'node:fs';

/** Named weights. Matrices are row-major, [outputs, inputs]. */
export interface Weights {
  shape(name: string): readonly number[];
  floats(name: string): Float32Array;
}

interface Entry {
  dtype: string;
  shape: number[];
  data_offsets: [number, number];
}

const LENGTH_BYTES = 8;
const ELEMENT_BYTES: Record<string, number> = { BF16: 2, F32: 4 };

/** Reads tensors on demand, so that a checkpoint is never in memory whole. */
export class Safetensors implements Weights {
  readonly #path: string;
  readonly #file: number;
  readonly #dataStart: number;
  readonly #entries: Record<string, Entry | undefined>;

  constructor(path: string) {
    this.#path = path;
    this.#file = openSync(path, 'r');
    try {
      const headerBytes = Number(this.#read(0, LENGTH_BYTES).readBigUInt64LE());
      if (headerBytes > fstatSync(this.#file).size) throw new Error(`${path} is not a safetensors file`);
      this.#entries = JSON.parse(this.#read(LENGTH_BYTES, headerBytes).toString()) as Record<string, Entry>;
      this.#dataStart = LENGTH_BYTES + headerBytes;
    } catch (error) {
      this.close();
      throw error;
    }
  }

  shape(name: string): readonly number[] {
    return this.#entry(name).shape;
  }

  floats(name: string): Float32Array {
    return this.#elements(
      name,
      0,
      this.shape(name).reduce((count, side) => count * side, 1),
    );
  }

  row(name: string, index: number): Float32Array {
    const width = this.shape(name)[1];
    return this.#elements(name, index * width, width);
  }

  close(): void {
    closeSync(this.#file);
  }

  #entry(name: string): Entry {
    const entry = this.#entries[name];
    if (!entry) throw new Error(`${this.#path} has no tensor ${name}`);
    return entry;
  }

  #elements(name: string, first: number, count: number): Float32Array {
    const { dtype, data_offsets: offsets } = this.#entry(name);
    if (!(dtype in ELEMENT_BYTES)) throw new Error(`${this.#path}: ${name} has the unsupported type ${dtype}`);
    const size = ELEMENT_BYTES[dtype];
    const { buffer } = this.#read(this.#dataStart + offsets[0] + first * size, count * size);
    if (dtype === 'F32') return new Float32Array(buffer);
    // A bfloat16 is the upper half of a float32.
    const halves = new Uint16Array(buffer);
    const words = new Uint32Array(count);
    for (let index = 0; index < count; index++) words[index] = halves[index] << 16;
    return new Float32Array(words.buffer);
  }

  #read(position: number, length: number): Buffer<ArrayBuffer> {
    const bytes = Buffer.from(new ArrayBuffer(length));
    for (let done = 0; done < length;) {
      const count = readSync(this.#file, bytes, done, length - done, position + done);
      if (count === 0) throw new Error(`${this.#path} is cut short`);
      done += count;
    }
    return bytes;
  }
}
