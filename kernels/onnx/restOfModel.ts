// Cuts a model in two, so that something else can run its first part.
import { ATTRIBUTE_TYPES, ELEMENT_TYPES, messageType } from './schema';

interface RawGraph {
  node: Uint8Array[];
  initializer: Uint8Array[];
  input: { name: string; type: object }[];
}

/** ONNX orders a picture's axes as the batch, the channels, the height and the width. */
const CHANNELS_FIRST = [0, 3, 1, 2];

/**
 * Gives the model that computes the outputs from the picture `cut`, which it takes with its channels last.
 * It gives nothing if an output depends on the model's input in some other way.
 */
export function restOfModel(model: Uint8Array, cut: string): Uint8Array | undefined {
  const [modelType, nodeType] = [messageType('RawModel'), messageType('Node')];
  const decoded = modelType.decode(model) as unknown as { graph: RawGraph & { output: Uint8Array[] } };
  const { graph } = decoded;
  const nameOf = (type: string, bytes: Uint8Array): string =>
    (messageType(type).decode(bytes) as unknown as { name: string }).name;

  const needed = new Set(graph.output.map((bytes) => nameOf('Value', bytes)));
  const kept = graph.node.toReversed().filter((bytes) => {
    const { input, output } = nodeType.decode(bytes) as unknown as Record<'input' | 'output', string[]>;
    const isNeeded = !output.includes(cut) && output.some((name) => needed.has(name));
    if (isNeeded) for (const name of input) needed.add(name);
    return isNeeded;
  });
  if (graph.input.some(({ name }) => needed.has(name))) return undefined;
  const name = `${cut}.channelsLast`;
  const attribute = [{ name: 'perm', type: ATTRIBUTE_TYPES.ints, ints: CHANNELS_FIRST }];
  const turning = nodeType.encode({ opType: 'Transpose', input: [name], output: [cut], attribute }).finish();
  graph.node = [turning, ...kept.reverse()];
  graph.initializer = graph.initializer.filter((bytes) => needed.has(nameOf('Tensor', bytes)));
  graph.input = [{ name, type: { tensorType: { elemType: ELEMENT_TYPES.float32 } } }];
  return modelType.encode(decoded).finish();
}
