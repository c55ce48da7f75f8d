import { once } from 'es-toolkit';
import protobuf from 'protobufjs';

// The fields of onnx.proto that the graphs use, with their published numbers. A raw message keeps its parts as bytes, with all their fields.
const SCHEMA = `
syntax = "proto2";
message Model { optional int64 irVersion = 1; optional Graph graph = 7; repeated Opset opsetImport = 8; }
message Metadata { repeated Entry entries = 14; }
message RawModel { optional int64 irVersion = 1; optional RawGraph graph = 7; repeated bytes opsetImport = 8; }
message RawGraph {
  repeated bytes node = 1; optional string name = 2; repeated bytes initializer = 5;
  repeated Value input = 11; repeated bytes output = 12;
}
message Opset { optional string domain = 1; optional int64 version = 2; }
message Graph {
  repeated Node node = 1; optional string name = 2; repeated Tensor initializer = 5;
  repeated Value input = 11; repeated Value output = 12; repeated Value valueInfo = 13;
}
message Node {
  repeated string input = 1; repeated string output = 2; optional string name = 3; optional string opType = 4;
  repeated Attribute attribute = 5; optional string domain = 7;
}
message Attribute {
  optional string name = 1; optional float f = 2; optional int64 i = 3; optional string s = 4;
  repeated int64 ints = 8; optional int32 type = 20;
}
message Tensor {
  repeated int64 dims = 1; optional int32 dataType = 2; repeated float floatData = 4; optional string name = 8;
  optional bytes rawData = 9; repeated Entry externalData = 13; optional int32 dataLocation = 14;
}
message Entry { optional string key = 1; optional string value = 2; }
message Value { optional string name = 1; optional Type type = 2; }
message Type { optional TensorType tensorType = 1; }
message TensorType { optional int32 elemType = 1; optional Shape shape = 2; }
message Shape { repeated Dimension dim = 1; }
message Dimension { optional int64 dimValue = 1; optional string dimParam = 2; }
`;

export const ELEMENT_TYPES = { float32: 1, uint8: 2, int8: 3, int32: 6, int64: 7, float16: 10 } as const;
export const ATTRIBUTE_TYPES = { float: 1, int: 2, string: 3, ints: 7 } as const;
export const EXTERNAL_DATA = 1;

export type ElementType = keyof typeof ELEMENT_TYPES;

const parsedSchema = once(() => protobuf.parse(SCHEMA).root);

/** The protobuf type of this name in SCHEMA. */
export const messageType = (name: string): protobuf.Type => parsedSchema().lookupType(name);

export function encodeModel(graph: object): Uint8Array {
  const opsetImport = [
    { domain: '', version: 21 },
    { domain: 'com.microsoft', version: 1 },
  ];
  return messageType('Model').encode({ irVersion: 10, graph, opsetImport }).finish();
}

/** Returns the model with two more outputs, `topValues` and `topIndices`, over the last axis of its first output. */
export function withTopValues(model: Uint8Array, count: number): Uint8Array {
  const type = messageType('Model');
  const [scores] = (type.decode(model) as unknown as { graph: { output: { name: string }[] } }).graph.output;
  const output = [
    { name: 'topValues', type: { tensorType: { elemType: ELEMENT_TYPES.float32 } } },
    { name: 'topIndices', type: { tensorType: { elemType: ELEMENT_TYPES.int64 } } },
  ];
  const rawData = new Uint8Array(BigInt64Array.of(BigInt(count)).buffer);
  const graph = {
    initializer: [{ name: 'topCount', dims: [1], dataType: ELEMENT_TYPES.int64, rawData }],
    node: [{ opType: 'TopK', input: [scores.name, 'topCount'], output: output.map(({ name }) => name) }],
    output,
  };
  // Protobuf merges messages that follow one another, so fields that SCHEMA lacks are kept.
  return Buffer.concat([model, type.encode({ graph }).finish()]);
}

/** Reads a model file's `metadata_props`, which onnxruntime-node does not give. */
export function readMetadata(model: Uint8Array): Map<string, string> {
  const decoded = messageType('Metadata').decode(model);
  const { entries } = decoded as unknown as { entries: { key: string; value: string }[] };
  return new Map(entries.map(({ key, value }) => [key, value]));
}
