import { closeSync, fsyncSync, openSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { ATTRIBUTE_TYPES, ELEMENT_TYPES, EXTERNAL_DATA, encodeModel, type ElementType } from './schema';

/** The name of a tensor in a graph. The empty name skips an optional input. */
export type Value = string;
/** A string is a size that is known only at run time. */
export type Shape = readonly (number | string)[];
export type Attributes = Record<string, number | number[] | string | { float: number }>;

/** A Uint16Array holds float16. */
type Data = Float32Array | Uint16Array | Uint8Array | Int8Array | BigInt64Array;

const CONTRIB_OPERATORS = new Set([
  'DynamicQuantizeMatMul',
  'FastGelu',
  'FusedMatMul',
  'MatMulIntegerToFloat',
  'MultiHeadAttention',
  'QuickGelu',
  'RotaryEmbedding',
]);
// Small tensors are stored inline, since shape inference reads no others.
const MAX_INLINE_BYTES = 1024;
// ONNX Runtime maps weights from the file, and vector loads want them aligned.
const ALIGNMENT = 4096;

/** Puts a tensor's bytes somewhere, and returns the fields of its TensorProto that say where. */
type Store = (bytes: Uint8Array) => object;

const storeInline: Store = (bytes) => ({ rawData: bytes.slice() });

/** Writes `path` and `path.data`. Weights go to disk as they are added. */
export function writeGraph(path: string, build: (graph: Graph) => void): void {
  const dataFile = openSync(`${path}.data`, 'w');
  let offset = 0;
  const graph = new Graph((bytes) => {
    if (bytes.length <= MAX_INLINE_BYTES) return storeInline(bytes);
    const place = { location: basename(`${path}.data`), offset, length: bytes.length };
    const padding = new Uint8Array((ALIGNMENT - (bytes.length % ALIGNMENT)) % ALIGNMENT);
    writeFileSync(dataFile, bytes);
    writeFileSync(dataFile, padding);
    offset += bytes.length + padding.length;
    return {
      dataLocation: EXTERNAL_DATA,
      externalData: Object.entries(place).map(([key, value]) => ({ key, value: String(value) })),
    };
  });
  try {
    build(graph);
    fsyncSync(dataFile);
    writeFileSync(path, graph.encode(), { flush: true });
  } finally {
    closeSync(dataFile);
  }
}

/** Builds a small graph in memory, with its weights inline. */
export function inlineGraph(build: (graph: Graph) => void): Uint8Array {
  const graph = new Graph(storeInline);
  build(graph);
  return graph.encode();
}

export class Graph {
  readonly #store: Store;
  readonly #proto = {
    name: 'pagefork',
    node: [] as object[],
    initializer: [] as object[],
    input: [] as object[],
    output: [] as object[],
    valueInfo: [] as object[],
  };
  readonly #shared = new Map<string, Value>();
  #valueCount = 0;

  constructor(store: Store) {
    this.#store = store;
  }

  input(name: string, type: ElementType, shape: Shape): Value {
    this.#proto.input.push(describeValue(name, type, shape));
    return name;
  }

  /** Marks the tensor `name`, which a node must produce, as an output. */
  output(name: Value, shape: Shape, type: ElementType = 'float32'): void {
    this.#proto.output.push(describeValue(name, type, shape));
  }

  constant(data: Data, dims: readonly number[] = [data.length]): Value {
    const name = this.#newName('weight');
    const bytes = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
    this.#proto.initializer.push({ name, dims, dataType: ELEMENT_TYPES[elementType(data)], ...this.#store(bytes) });
    return name;
  }

  integers(values: readonly number[]): Value {
    return this.shared(`integers ${values.join()}`, () => this.constant(BigInt64Array.from(values, BigInt)));
  }

  /** Makes a value once for each key. */
  shared(key: string, make: () => Value): Value {
    const value = this.#shared.get(key) ?? make();
    this.#shared.set(key, value);
    return value;
  }

  /** Adds a node with one output. */
  op(type: string, inputs: Value[], attributes: Attributes = {}, output = this.#newName(type)): Value {
    this.node(type, inputs, [output], attributes);
    return output;
  }

  node(opType: string, input: Value[], output: Value[], attributes: Attributes = {}): void {
    const attribute = Object.entries(attributes).map(([name, value]) => describeAttribute(name, value));
    const domain = CONTRIB_OPERATORS.has(opType) ? 'com.microsoft' : '';
    this.#proto.node.push({ name: output[0], opType, input, output, attribute, domain });
  }

  /**
   * States a float tensor's shape, where ONNX Runtime can't infer it. One name must always mean one size.
   * Its memory planner compares each tensor of unknown size with all the others, which takes seconds at each start.
   */
  sized(value: Value, shape: Shape): Value {
    this.#proto.valueInfo.push(describeValue(value, 'float32', shape));
    return value;
  }

  /** One side may be a name, or -1, and takes what is left. A side of 0 stays as it is. */
  reshape(value: Value, shape: Shape): Value {
    const sides = shape.map((side) => (typeof side === 'number' ? side : -1));
    const reshaped = this.op('Reshape', [value, this.integers(sides)]);
    return shape.some((side) => typeof side === 'string') ? this.sized(reshaped, shape) : reshaped;
  }

  cast(value: Value, type: ElementType): Value {
    return this.op('Cast', [value], { to: ELEMENT_TYPES[type] });
  }

  /** Cuts the last axis into pieces of these widths. */
  split(value: Value, widths: readonly number[] | readonly Value[]): Value[] {
    const pieces = widths.map(() => this.#newName('Split'));
    const sizes = widths.every((width) => typeof width === 'number')
      ? this.integers(widths)
      : this.shared(`widths ${widths.join()}`, () => this.op('Concat', widths as Value[], { axis: 0 }));
    this.node('Split', [value, sizes], pieces, { axis: -1 });
    return pieces;
  }

  encode(): Uint8Array {
    return encodeModel(this.#proto);
  }

  #newName(hint: string): Value {
    return `${hint}_${this.#valueCount++}`;
  }
}

function elementType(data: Data): ElementType {
  if (data instanceof Float32Array) return 'float32';
  if (data instanceof Uint16Array) return 'float16';
  if (data instanceof Uint8Array) return 'uint8';
  return data instanceof Int8Array ? 'int8' : 'int64';
}

function describeValue(name: string, type: ElementType, shape: Shape): object {
  const dim = shape.map((side) => (typeof side === 'number' ? { dimValue: side } : { dimParam: side }));
  return { name, type: { tensorType: { elemType: ELEMENT_TYPES[type], shape: { dim } } } };
}

function describeAttribute(name: string, value: Attributes[string]): object {
  if (typeof value === 'number') return { name, type: ATTRIBUTE_TYPES.int, i: value };
  if (typeof value === 'string') return { name, type: ATTRIBUTE_TYPES.string, s: value };
  if (Array.isArray(value)) return { name, type: ATTRIBUTE_TYPES.ints, ints: value };
  return { name, type: ATTRIBUTE_TYPES.float, f: value.float };
}
