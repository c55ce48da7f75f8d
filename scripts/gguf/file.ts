// The part of the GGUF format, version 3, that one model needs.
import { writeFileSync } from 'node:fs';
import { toHalves } from '../../kernels/webgpu/halfLinear';

/** A bare number is written as an integer, and a wrapped one as a float. */
export type Value = string | boolean | number | { float: number } | readonly Value[];

export interface Tensor {
  name: string;
  /** The outermost dimension comes first. */
  shape: readonly number[];
  values: Float32Array;
}

const VERSION = 3;
const ALIGNMENT = 32;
const VALUE_TYPES = { unsigned: 4, signed: 5, float: 6, boolean: 7, string: 8, array: 9 };
const TENSOR_TYPES = { f32: 0, q8: 8 };
const Q8_BLOCK = 32;

const uint32 = (value: number): Uint8Array => new Uint8Array(Uint32Array.of(value).buffer);
const uint64 = (value: number): Uint8Array => new Uint8Array(BigUint64Array.of(BigInt(value)).buffer);
const text = (value: string): Uint8Array => Buffer.concat([uint64(Buffer.byteLength(value)), Buffer.from(value)]);
const padded = (bytes: Uint8Array): Uint8Array =>
  Buffer.concat([bytes], Math.ceil(bytes.length / ALIGNMENT) * ALIGNMENT);

/** Matrices are stored as Q8_0, except for the position embeddings. */
export function writeGguf(path: string, metadata: Record<string, Value>, tensors: Iterable<Tensor>): void {
  const [index, data]: Uint8Array[][] = [[], []];
  let offset = 0;
  for (const { name, shape, values } of tensors) {
    const isQuantised = shape.length === 2 && !name.includes('position');
    const type = isQuantised ? TENSOR_TYPES.q8 : TENSOR_TYPES.f32;
    index.push(text(name), uint32(shape.length), ...shape.toReversed().map(uint64), uint32(type), uint64(offset));
    const bytes = padded(isQuantised ? quantised(values) : new Uint8Array(values.buffer));
    data.push(bytes);
    offset += bytes.length;
  }
  const entries = Object.entries(metadata).map(([key, value]) => {
    const { type, bytes } = encoded(value, VALUE_TYPES.unsigned);
    return Buffer.concat([text(key), uint32(type), bytes]);
  });
  const header = [
    Buffer.from('GGUF'),
    uint32(VERSION),
    uint64(data.length),
    uint64(entries.length),
    ...entries,
    ...index,
  ];
  writeFileSync(path, Buffer.concat([padded(Buffer.concat(header)), ...data]));
}

function encoded(value: Value, wholeType: number): { type: number; bytes: Uint8Array } {
  if (typeof value === 'string') return { type: VALUE_TYPES.string, bytes: text(value) };
  if (typeof value === 'boolean') return { type: VALUE_TYPES.boolean, bytes: Uint8Array.of(Number(value)) };
  if (typeof value === 'number') return { type: wholeType, bytes: uint32(value) };
  if ('float' in value) return { type: VALUE_TYPES.float, bytes: new Uint8Array(Float32Array.of(value.float).buffer) };
  const items = value.map((item) => encoded(item, VALUE_TYPES.signed));
  const head = [uint32(items[0].type), uint64(items.length)];
  return { type: VALUE_TYPES.array, bytes: Buffer.concat(head.concat(items.map(({ bytes }) => bytes))) };
}

/** Each block is an f16 scale, and a signed byte for each value. */
function quantised(values: Float32Array): Uint8Array {
  const scales = new Float32Array(values.length / Q8_BLOCK);
  const bytes = Buffer.alloc(scales.length * (2 + Q8_BLOCK));
  for (let block = 0; block < scales.length; block++)
    scales[block] = quantiseBlock(values, block * Q8_BLOCK, bytes, block * (2 + Q8_BLOCK) + 2);
  toHalves(scales).forEach((half, block) => bytes.writeUInt16LE(half, block * (2 + Q8_BLOCK)));
  return bytes;
}

/** Returns the block's scale. The loops run once for each weight, so they do without `Math.round`, which is slow. */
function quantiseBlock(values: Float32Array, from: number, bytes: Uint8Array, to: number): number {
  let largest = 0;
  for (let at = from; at < from + Q8_BLOCK; at++) {
    const square = values[at] * values[at];
    if (square > largest) largest = square;
  }
  const scale = largest ** 0.5 / 127;
  const factor = 1 / (scale || 1);
  // With 256 added the value is positive, so that cutting off its fraction rounds it. A byte drops the 256.
  for (let at = 0; at < Q8_BLOCK; at++) bytes[to + at] = values[from + at] * factor + 256.5;
  return scale;
}
