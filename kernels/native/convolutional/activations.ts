// Exporters spell some activations out in several nodes. This makes each of them one node again.
import type { GraphNode, ReadGraph } from '../../onnx/readGraph';

/** A constant that is written in f32 is within this of the number that it stands for. */
const ROUNDING = 1e-6;

/** Gives the graph with `Gelu` and `HardSwish` nodes, and without `Identity` nodes and those that nothing reads. */
export function withWholeActivations(graph: ReadGraph): ReadGraph {
  const aliases = new Map<string, string>();
  const resolve = (name: string): string => aliases.get(name) ?? name;
  const makers = new Map<string, GraphNode>();
  for (const node of graph.nodes) {
    const resolved = { ...node, inputs: node.inputs.map(resolve) };
    if (node.type === 'Identity') aliases.set(node.output, resolved.inputs[0]);
    else makers.set(node.output, activationEndingIn(resolved, makers, graph.constants) ?? resolved);
  }
  const output = resolve(graph.output);
  const needed = new Set([output]);
  for (const node of [...makers.values()].reverse())
    if (needed.has(node.output)) for (const name of node.inputs) needed.add(name);
  return { ...graph, output, nodes: [...makers.values()].filter((node) => needed.has(node.output)) };
}

function activationEndingIn(
  { type, inputs, output }: GraphNode,
  makers: ReadonlyMap<string, GraphNode>,
  constants: ReadGraph['constants'],
): GraphNode | undefined {
  if (type !== 'Mul') return undefined;
  const inputsOf = (name: string, wanted: string): string[] =>
    makers.get(name)?.type === wanted ? makers.get(name)!.inputs : [];
  const isNumber = (name: string, value: number): boolean => {
    const data = constants.get(name)?.data;
    return data?.length === 1 && Math.abs(data[0] - value) < ROUNDING;
  };
  if (inputsOf(inputs[0], 'HardSigmoid')[0] === inputs[1])
    return { ...makers.get(inputs[0])!, type: 'HardSwish', output };

  // GELU is x * (erf(x / √2) + 1) * 0.5.
  const [x, sum] = inputsOf(inputs[0], 'Mul');
  const [erf, one] = inputsOf(sum, 'Add');
  const [divided, root] = inputsOf(inputsOf(erf, 'Erf')[0], 'Div');
  const isGelu = divided === x && isNumber(root, Math.SQRT2) && isNumber(one, 1) && isNumber(inputs[1], 1 / 2);
  return isGelu ? { type: 'Gelu', inputs: [x], output, attributes: {} } : undefined;
}
