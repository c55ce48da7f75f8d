// Reads the nodes and the float constants of an ONNX file.
import { ATTRIBUTE_TYPES, ELEMENT_TYPES, messageType } from './schema';

export interface Constant {
  dims: number[];
  data: Float32Array;
}

export interface GraphNode {
  type: string;
  inputs: string[];
  /** Only a node's first output is given. */
  output: string;
  /** An attribute of another type is undefined. */
  attributes: Record<string, number | number[] | string | undefined>;
}

export interface ReadGraph {
  input: string;
  output: string;
  /** Each comes after those whose outputs it reads. */
  nodes: GraphNode[];
  /** Those that are of another type, or are stored in another file, are left out. */
  constants: Map<string, Constant>;
}

/** protobufjs gives a 64-bit integer as an object, which converts to a number. */
type Integer = number | object;

interface GraphMessage {
  node: {
    opType: string;
    input: string[];
    output: string[];
    attribute: { name: string; type: number; f: number; i: Integer; s: string; ints: Integer[] }[];
  }[];
  initializer: { name: string; dims: Integer[]; dataType: number; floatData: number[]; rawData: Uint8Array }[];
  input: { name: string }[];
  output: { name: string }[];
}

export function readGraph(model: Uint8Array): ReadGraph {
  const { graph } = messageType('Model').decode(model) as unknown as { graph: GraphMessage };
  const nodes = graph.node.map(({ opType, input, output, attribute }): GraphNode => {
    const attributes = attribute.map(({ name, type, f, i, s, ints }) => {
      const byType: Record<number, GraphNode['attributes'][string]> = {
        [ATTRIBUTE_TYPES.float]: f,
        [ATTRIBUTE_TYPES.int]: Number(i),
        [ATTRIBUTE_TYPES.string]: s,
        [ATTRIBUTE_TYPES.ints]: ints.map(Number),
      };
      return [name, byType[type]] as const;
    });
    return { type: opType, inputs: input, output: output[0], attributes: Object.fromEntries(attributes) };
  });
  const constants = new Map<string, Constant>();
  for (const { name, dims, dataType, floatData, rawData } of graph.initializer) {
    if (dataType !== ELEMENT_TYPES.float32 || floatData.length + rawData.length === 0) continue;
    // The copy is aligned, which the bytes in the file need not be.
    const data = rawData.length > 0 ? new Float32Array(new Uint8Array(rawData).buffer) : Float32Array.from(floatData);
    constants.set(name, { dims: dims.map(Number), data });
  }
  return { input: graph.input[0].name, output: graph.output[0].name, nodes, constants };
}
